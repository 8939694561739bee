"""The audited rows against those that the model was built on, and against each other over time."""

from pydantic import Field

from auditor.results.basics import Estimate, Metric, Record
from auditor.results.groups import Joined, Side

NOTED_PSI, HIGH_PSI = 0.10, 0.25
LARGE_DROP = 0.05  # in ROC AUC


class Period(Record):
    name: str
    rows: int
    outcome_rate: Estimate | None = None
    selection: Estimate | None = None
    roc_auc: Estimate | None = None
    observed_over_expected: Estimate | None = Field(
        default=None, description="Over the mean score for probabilities, and else `against_baseline`."
    )
    against_baseline: Estimate | None = Field(
        default=None, description="Its outcome rate, over the baseline's at the same scores."
    )
    risk_has_changed: bool = Field(default=False, description="That is clearly outside 0.8 to 1.25.")
    score_psi: float | None = Field(default=None, description="The population stability index of the model's output.")
    has_shifted: bool = Field(default=False, description="That index is 0.10 or more, and beyond chance.")
    worst_gap: float | None = Field(default=None, description="Between groups with 20 rows or more behind the rate.")
    gap_metric: Metric | None = None
    gap_attribute: str | None = None
    lowest_ratio: float | None = None
    ratio_attribute: str | None = None


class Timeline(Record):
    """What the periods have in common."""

    column: str
    baseline: list[str] = Field(description="The periods on which the bins are frozen. Empty for the training rows.")
    risk_baseline: list[str] = Field(description="The same, for the risk at each score.")
    is_retrained: bool = Field(description="Each period has its own reference model, so no shift is judged.")
    favourable: Side
    first_breach: str | None = None
    pooled: Period | None = Field(
        default=None, description="The last third of them, if only together they show a shift."
    )
    moved: dict[str, float] = Field(default={}, description="The PSI of each column that had shifted by then.")
    joined: Joined | None = None


class Figures(Record):
    """Of one file."""

    rows: int
    outcome_rate: Estimate | None = None
    roc_auc: Estimate | None = None
    auc_pr: Estimate | None = None
    recall: Estimate | None = None
    fpr: Estimate | None = None


class ColumnShift(Record):
    column: str
    psi: float
    has_shifted: bool


class Overlap(Record):
    """Audited rows that the training file has too."""

    rows: int = Field(description="Those that were compared.")
    copies: int = Field(description="Alike in every shared feature, where chance does not explain that.")
    alike: int = Field(description="Alike in them, by chance or not.")
    id_column: str | None = None
    people: int | None = None
    their_rows: int | None = None
    lacks: str | None = Field(default=None, description="The column that marks people, if the training file lacks it.")


class TrainingData(Record):
    name: str
    train: Figures = Field(description="For a reference model, from scores out of fold.")
    audited: Figures
    roc_auc_drop: Estimate | None = None
    against_baseline: Estimate | None = Field(default=None, description="As for a period, over all audited rows.")
    risk_has_changed: bool = False
    score_psi: float | None = None
    has_shifted: bool = False
    weight_column: str | None = None
    unused_weights: list[str] = Field(default=[], description="Its columns that look like weights, and were not named.")
    columns: list[ColumnShift] = Field(default=[], description="The largest shift first.")
    overlap: Overlap

    @property
    def has_dropped(self) -> bool:
        drop = self.roc_auc_drop
        return bool(drop and drop.value > max(LARGE_DROP, 1.5 * (drop.value - drop.low)))
