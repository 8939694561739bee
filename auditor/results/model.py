"""How the model ranks, what its decisions cost, and how the strategies compare."""

from typing import Literal

from pydantic import Field, JsonValue

from auditor.results.basics import Estimate, Metric, Record, Withholdable, Wording
from auditor.results.performance import NetBenefit, Performance

Rule = Literal["lowest_cost", "best_f1", "target_recall", "capacity", "threshold", "decisions", "above_median"]


class Costs(Record):
    fn: float = Field(description="Cost of a miss; the mean when it comes from a column.")
    fp: float = Field(description="Cost of a false alarm; the mean when it comes from a column.")
    assumed: bool
    break_even_precision: float
    fn_column: str | None = None
    fp_column: str | None = None
    first_move: Wording


class Validation(Record):
    """How rows were kept away from the model and the threshold that judge them."""

    scheme: Literal["shuffled", "forward", "split"]
    folds: int
    rows_judged: Withholdable[int]
    positives_judged: Withholdable[int]
    weight_judged: float | None = Field(default=None, description="With weights: what those rows stand for.")
    id_column: str | None = None
    unit: Literal["row", "person"] | None = Field(default=None, description="Where people repeat: what is counted.")
    roc_auc_of_rows: float | None = Field(default=None, description="With --per-id: that of the number of rows alone.")
    time_column: str | None = None
    test_from: str | None = None
    train_rows: int | None = Field(
        default=None, description="Rows before `test_from`, or those that --train gave a reference model."
    )
    train_positives: int | None = None
    learner: str | None = None
    learner_settings: dict[str, JsonValue] = {}
    comparison_rows: int | None = Field(default=None, description="Training rows a fold, when strategies got a sample.")


class Selection(Record):
    """Who is flagged, among every row that has a decision."""

    rule: Rule
    rule_value: float | None = None
    threshold: float | None
    lower_is_positive: bool
    flagged_values: list[str] = Field(description="Without outcomes: the decisions that count as flagged.")
    rows: Withholdable[int]
    flagged: Withholdable[int]
    rate: Withholdable[Estimate]
    unlabelled_if_flagged: Estimate | None = Field(description="The share of flagged rows that have no outcome.")
    unlabelled_if_not: Estimate | None
    selective_labels: bool = Field(description="Having an outcome depends on the decision, so error rates mislead.")


class Point(Record):
    """The decisions at one threshold."""

    name: Wording
    threshold: float | None
    tp: Withholdable[int]
    fp: Withholdable[int]
    fn: Withholdable[int]
    tn: Withholdable[int]
    cost: Withholdable[float]
    recall: Withholdable[float]
    specificity: Withholdable[float] = Field(description="Recall of the other class.")
    fpr: Withholdable[float]
    precision: float | None
    selection: Withholdable[float] = Field(description="Share of rows flagged.")
    f1: Withholdable[float]
    accuracy: Withholdable[float]
    recall_gap: float | None = Field(description="Widest gap between groups with 20 positives or more.")


class OperatingPoint(Point):
    strategy: str
    rule: Rule
    rule_value: float | None = None
    lower_is_positive: bool = False
    intervals: dict[Metric, Estimate]
    auc_pr: Estimate | None = Field(description="Null when only decisions were supplied.")


class Calibration(Record):
    brier: float
    brier_without_model: float
    slope: float | None
    slope_error: float | None = Field(default=None, description="Its standard error.")
    mean_score: float
    outcome_rate: float
    assessment: Literal["close", "unclear", "too_high", "too_low", "too_extreme", "too_timid"]
    bin_scores: list[float] = []
    bin_rates: list[Estimate] = []


class Ranking(Record):
    roc_auc: Estimate
    chance: Withholdable[float] = Field(description="The AUC-PR of a model without skill: the positive rate.")
    skill: bool
    unskilled: Literal["scores", "decisions"] | None = Field(
        default=None, description="Where both were supplied and only one shows skill: the other."
    )
    ks: float | None = Field(default=None, description="The Kolmogorov-Smirnov statistic between the classes' scores.")
    decision_curve: list[NetBenefit] = Field(default=[], description="At every 0.01 it covers, or 0.001 if rare.")
    performance: Performance | None = None
    curve_recall: list[float] = []
    curve_precision: list[float] = []
    calibration: Calibration | None = None
    dummy: Withholdable[Point]
    plain_at_half: Point | None = None
    reliance: dict[str, float] = Field(
        default={}, description="Leading features, by their share of the scores' movement."
    )

    def beside_dummy(self, audited: Point) -> Point:
        """The decisions whose accuracy is set against the dummy's: the user's own, or those at 0.5."""
        return audited if audited.threshold is None else self.plain_at_half or audited


class Sensitivity(Record):
    cost_ratio: float
    audited: bool
    point: Point


class Economics(Record):
    cost_flag_nobody: float
    cost_flag_everybody: float
    expected_cost: Estimate = Field(description="For as many new rows, judged on rows that chose no threshold.")
    saving: Estimate | None = Field(description="Against the cheaper way to use no model. Null under assumed costs.")
    saving_within_capacity: Estimate | None = Field(
        default=None,
        description="Against filling the capacity at random. Set where only flagging everybody would cost less.",
    )
    cheapest_saving: Estimate | None = Field(default=None, description="What the cheapest threshold would save on top.")
    curve_flagged: list[float] = []
    curve_cost: list[float] = []
    alternatives: list[Point] = []
    top: list[Point] = []
    sensitivity: list[Sensitivity] = []

    @property
    def stated_saving(self) -> Estimate | None:
        return self.saving_within_capacity or self.saving

    @property
    def cost_without_model(self) -> float:
        return min(self.cost_flag_nobody, self.cost_flag_everybody)


class StrategyResult(Record):
    name: str
    status: Literal["ok", "not_applicable"]
    reason: Wording | None = None
    auc_pr: Estimate | None = None
    auc_pr_by_fold: list[float] = []
    roc_auc: Estimate | None = None
    at_half: Point | None = None
    tuned: Point | None = None
    expected_cost: Estimate | None = None
    calibration: Calibration | None = None


class Recommendation(Record):
    strategy: str
    reason: Wording
    smaller_gap: list[str] = Field(default=[], description="As cheap within noise, with a smaller recall gap.")
    rare_class_lift: float | None = Field(
        default=None, description="The plain model's AUC-PR over chance, for the rarer class."
    )
    cheaper_beyond_noise: list[str] = []
    recipe: str | None = Field(
        default=None, description="Only in a report of format version 1: Python that trains a like model."
    )


GroupRates = list[tuple[float, float, float] | None]
# The key under which a stop holds each rate.
STOP_RATES: dict[Metric, str] = {
    "recall": "recalls",
    "fpr": "fprs",
    "precision": "precisions",
    "selection": "selections",
}


class Stop(Record):
    """One threshold of the explorer."""

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    flags_per_thousand: float
    costs: list[float] = Field(description="One for each of the explorer's cost ratios.")
    recalls: GroupRates = Field(description="Value, low and high, for each of its groups.")
    fprs: GroupRates = Field(default=[], description="Likewise, the false-positive rates.")
    precisions: GroupRates = Field(default=[], description="Likewise, where precision is judged.")
    selections: GroupRates = Field(default=[], description="Likewise, where the selection rate is judged.")

    def rates(self, metric: Metric) -> list[Estimate | None]:
        stored: GroupRates = getattr(self, STOP_RATES[metric])
        return [Estimate(value=rate[0], low=rate[1], high=rate[2]) if rate else None for rate in stored]


class CostRatio(Record):
    ratio: float
    cost_fn: float
    cheapest_stop: int = Field(description="The nearest to the low point of the smoothed cost curve.")


class Explorer(Record):
    """Every state that the HTML report's sliders can show."""

    groups: list[tuple[str, str]] = Field(description="Attribute and group name.")
    stops: list[Stop]
    ratios: list[CostRatio]
    audited_stop: int | None = Field(description="Null when the audit is of the user's own decisions.")
    audited_ratio: int
    approximate_intervals: bool | None = Field(
        default=None, description="True where rows repeat: every stop then takes the audited point's design effect."
    )

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in STOP_RATES if self.stops[0].rates(metric)]
