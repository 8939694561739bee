"""What was asked: one model behind the flags, audit.toml and the keyword arguments."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, PrivateAttr, model_validator

from auditor.results.basics import Metric
from auditor.results.groups import Side
from auditor.results.model import Rule
from auditor.results.review import Review
from auditor.spec.expectations import Expectation
from auditor.spec.fields import Bins, Choices, Cost, Flag, Logo, Many, Names, References, Rivals, Share, Text
from auditor.spec.policy import Policy

Format = Literal["pdf", "html", "json", "md"]
Period = Literal["month", "quarter", "year"]
DEFAULT_METRICS: list[Metric] = ["recall", "fpr"]
RULE_OPTIONS: tuple[Rule, ...] = ("threshold", "target_recall", "capacity", "best_f1")

COLUMNS, OWN_MODEL, DECISION = "Columns", "Your own model", "Costs and operating point"
REVIEW = "Review"
TRAINING, GROUPS, READING, OUTPUT = "Reference model", "Groups", "Reading the file", "Output"


class Spec(Review):
    target: Annotated[Text | None, Flag(COLUMNS, "COL", "The column that holds the outcome.")] = None
    positive: Annotated[
        Many[Text],
        Flag(
            COLUMNS,
            "VALUE",
            "The outcome being predicted or, with no target, the decision that counts as flagged. Default: 1, true or "
            "yes; else the rarer value.",
            repeatable=True,
        ),
    ] = []
    groups: Annotated[
        Many[Text], Flag(COLUMNS, "COL", "Compare rates between this column's groups.", "--group", repeatable=True)
    ] = []
    id: Annotated[Text | None, Flag(COLUMNS, "COL", "Rows that share it are one person or machine.")] = None
    time: Annotated[
        Text | None, Flag(COLUMNS, "COL", "Show each period and its drift. A reference model trains on the past.")
    ] = None
    period: Annotated[
        Period | None,
        Flag(
            COLUMNS, "UNIT", "The periods for --time: month, quarter or year. Default: by the span.", needs_model=True
        ),
    ] = None
    weight: Annotated[Text | None, Flag(COLUMNS, "COL", "A sampling weight for each row.")] = None
    count: Annotated[Text | None, Flag(COLUMNS, "COL", "Each row stands for this many identical cases.")] = None
    exclude: Annotated[
        Many[Text], Flag(COLUMNS, "RULE", "Leave rows out, as in 'status=died,hospice' or 'age<18'.", repeatable=True)
    ] = []
    ignore: Annotated[Many[Text], Flag(COLUMNS, "COL", "Leave a column out of the model.", repeatable=True)] = []
    keep: Annotated[Many[Text], Flag(COLUMNS, "COL", "Put back a column that was left out.", repeatable=True)] = []

    score: Annotated[Text | None, Flag(OWN_MODEL, "COL", "Audit these scores; nothing is trained.")] = None
    prediction: Annotated[Text | None, Flag(OWN_MODEL, "COL", "Audit these decisions; nothing is trained.")] = None
    model: Annotated[
        Any, Flag(OWN_MODEL, "FILE", "Audit this fitted model: a skops, XGBoost JSON or joblib file.", needs_model=True)
    ] = None
    trust_model: Annotated[
        bool, Flag(OWN_MODEL, None, "Load a joblib file, which runs any code that it holds.", needs_model=True)
    ] = False
    versus: Annotated[
        Rivals,
        Flag(OWN_MODEL, "COL", "Another model's scores or decisions, or its file.", repeatable=True, needs_model=True),
    ] = []
    train: Annotated[
        Any, Flag(OWN_MODEL, "FILE", "The rows that the model was built on. A reference model is trained on them.")
    ] = None
    per_id: Annotated[
        bool, Flag(OWN_MODEL, None, "Judge each --id once, by its highest score and any positive.", needs_model=True)
    ] = False
    lower_is_positive: Annotated[
        bool, Flag(OWN_MODEL, None, "A low score means the outcome is likely, as with credit scores.", needs_model=True)
    ] = False

    cost_fn: Annotated[Cost | None, Flag(DECISION, "X", "Cost of a miss: a number or a column.")] = None
    cost_fp: Annotated[Cost | None, Flag(DECISION, "X", "Cost of a false alarm: a number or a column.")] = None
    threshold: Annotated[
        float | None, Flag(DECISION, "T", "Flag rows that score this or more. Default: the cheapest.", needs_model=True)
    ] = None
    target_recall: Annotated[
        Share | None, Flag(DECISION, "R", "Flag just enough to find this share of positives.", needs_model=True)
    ] = None
    capacity: Annotated[Share | None, Flag(DECISION, "SHARE", "Flag at most this share of rows.", needs_model=True)] = (
        None
    )
    best_f1: Annotated[bool, Flag(DECISION, None, "Use the threshold with the best F1.", needs_model=True)] = False

    learner: Annotated[
        Any, Flag(TRAINING, "NAME", "xgboost (default), forest, boosting or logistic.", needs_model=True)
    ] = "xgboost"
    learner_settings: dict[str, JsonValue] = {}
    strategy: Annotated[
        Choices[str],
        Flag(TRAINING, "NAME", "A strategy to compare, or all. Default: nine.", repeatable=True, needs_model=True),
    ] = []
    test_from: Annotated[
        Text | None, Flag(TRAINING, "DATE", "With --time: judge only the rows from this date on.", needs_model=True)
    ] = None
    seed: Annotated[int, Field(ge=0, lt=2**31), Flag(TRAINING, "N", "Seed for all that is random. Default: 0.")] = 0
    jobs: Annotated[int | None, Flag(TRAINING, "N", "Cores to use. Default: all.")] = None

    metric: Annotated[
        Choices[Metric],
        Flag(
            GROUPS,
            "NAME",
            "Gaps to judge: recall, fpr (the defaults), precision, selection.",
            repeatable=True,
            needs_model=True,
        ),
    ] = DEFAULT_METRICS
    tolerance: Annotated[
        Share | None,
        Flag(GROUPS, "X", "The largest acceptable gap. Default: 0.10, and less at extreme rates.", needs_model=True),
    ] = None
    favourable: Annotated[
        Side | None, Flag(GROUPS, "SIDE", "The outcome a person would want: positive or negative.")
    ] = None
    reference: Annotated[
        References,
        Flag(GROUPS, "COL=GROUP", "The group that the others are set against. Default: the best off.", repeatable=True),
    ] = {}
    by: Annotated[Text | None, Flag(GROUPS, "COL", "Also judge within each site, job or grade.")] = None
    bins: Annotated[
        Bins, Flag(GROUPS, "COL=25,45", "Band edges for a numeric group column, or COL=none.", repeatable=True)
    ] = {}
    no_screen: Annotated[bool, Flag(GROUPS, None, "Do not compare protected columns that were not named.")] = False
    no_group_thresholds: Annotated[
        bool, Flag(GROUPS, None, "Leave out the what-if with a threshold for each group.", needs_model=True)
    ] = False
    alternatives: Annotated[
        bool, Flag(GROUPS, None, "Search for a model that is as good and has a smaller gap.", needs_model=True)
    ] = False
    allowance: Annotated[
        Share | None, Flag(GROUPS, "SHARE", "How much more an alternative may cost. Default: 3%.", needs_model=True)
    ] = None

    sheet: Annotated[Text | None, Flag(READING, "NAME", "The workbook sheet, or the file in a zip archive.")] = None
    encoding: Annotated[str | None, Flag(READING, "NAME", "Text encoding, if not UTF-8, UTF-16 or Windows-1252.")] = (
        None
    )
    columns: Annotated[Names, Flag(READING, "A,B,C", "Names for a file with no header, in order.")] = []
    missing: Annotated[
        Many[Text], Flag(READING, "TOKEN", "A value that means missing, in any column.", repeatable=True)
    ] = []
    decimal: Annotated[Literal[".", ","] | None, Flag(READING, "MARK", "The decimal mark: . or ,")] = None
    dayfirst: Annotated[
        bool | None, Flag(READING, None, "Whether 01/02/2024 is 1 February or January 2.", "--dayfirst/--monthfirst")
    ] = None

    out: Annotated[Path | None, Flag(OUTPUT, "DIR", "Folder for the report. Default: the current one.")] = None
    format: Annotated[
        Choices[Format],
        Field(min_length=1),
        Flag(OUTPUT, "LIST", "Any of pdf,html,json,md. Default: the first three.", repeatable=True),
    ] = ["pdf", "html", "json"]
    public: Annotated[bool, Flag(OUTPUT, None, "Write the report for publication, with no count from 1 to 10.")] = False
    template: Annotated[Path | None, Flag(OUTPUT, "DIR", "A folder with your own cover, footer and CSS.")] = None
    save_scores: Annotated[
        Path | None, Flag(OUTPUT, "FILE", "Write each row's label, score, decision and fold as CSV.", needs_model=True)
    ] = None
    save_model: Annotated[
        Path | None, Flag(OUTPUT, "FILE", "Write the reference model, refitted on all rows.", needs_model=True)
    ] = None
    save_alternative: Annotated[
        Path | None, Flag(OUTPUT, "FILE", "Search, and write the alternative if one is confirmed.", needs_model=True)
    ] = None
    fail_on: Annotated[
        Literal["fail", "review"] | None, Flag(OUTPUT, "VERDICT", "Exit 1 on this verdict or worse: fail or review.")
    ] = None
    allow_inconclusive: Annotated[bool, Flag(OUTPUT, None, "Let an inconclusive verdict through --fail-on review.")] = (
        False
    )
    quiet: Annotated[bool, Flag(OUTPUT, None, "Print no progress and no summary.")] = False

    framework: Annotated[
        Choices[str],
        Flag(
            REVIEW,
            "NAME",
            "Add an appendix on nist-ai-rmf, eu-ai-act, tripod-ai, cfr-92-210, sr-26-2, regulation-b, nyc-ll-144 or "
            "all. Given by name, nyc-ll-144 also writes a summary to post.",
            repeatable=True,
        ),
    ] = []
    expect: dict[str, Expectation] = {}
    policy: Policy = Policy()
    _config_path: Path | None = PrivateAttr(None)

    # As in a review, but taking what people type: 2.1 for a version, one limitation without brackets, "A4".
    model_version: Text | None = None
    audit_date: Text | None = None
    distribution_date: Text | None = None
    limitations: Many[str] = []
    signers: Many[str] = Review().signers
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(lambda name: str(name).lower())] = "a4"
    logo: Logo | None = None

    @model_validator(mode="after")
    def _options_fit_together(self) -> Self:
        rules = [flag_name(name) for name in self._rules_given]
        has_model = self.model is not None
        conflicts = {
            "Give both --cost-fn (a miss) and --cost-fp (a false alarm), or neither. Only their ratio moves "
            "the threshold, so 1 will do for one of them.": (self.cost_fn is None) != (self.cost_fp is None),
            f"{' and '.join(rules)} each fix the operating point. Give one of them.": len(rules) > 1,
            f"--prediction already fixes the decisions, so {' and '.join(rules)} cannot. Drop one of them.": (
                self.prediction and rules
            ),
            "--weight and --count cannot be given together. Use --count where a row stands for that many cases that "
            "were each observed, and --weight for a sample.": self.weight and self.count,
            "--test-from needs --time, the column that holds the dates.": self.test_from and not self.time,
            "--lower-is-positive needs --score, the column that it describes.": (
                self.lower_is_positive and not (self.score or has_model)
            ),
            "--model and --score each name the model to audit. Give one, and the other as --versus.": (
                has_model and self.score
            ),
            "--save-model writes a reference model, and with your own none is trained. Drop it.": (
                self.save_model and self.supplied
            ),
            "--allowance needs --alternatives, the search that it limits.": self.allowance and not self.alternatives,
            "--period needs --time, the column that holds the dates.": self.period and not self.time,
            "--train and --test-from each say which rows came first. Give one of them.": (
                self.train is not None and self.test_from
            ),
            "--per-id needs --id, the column that marks a person or a stay.": self.per_id and not self.id,
            "--per-id is for your own model. Name its --score, --prediction or --model.": (
                self.per_id and not self.supplied
            ),
            "--per-id judges people, and a row with --count stands for several. Drop one.": self.per_id and self.count,
            "--jobs must be 1 or more, or -1 for all cores.": self.jobs is not None
            and self.jobs < 1
            and self.jobs != -1,
        }
        if problems := [message for message, found in conflicts.items() if found]:
            raise ValueError("\n".join(problems))
        return self

    @classmethod
    def of(cls, options: dict[str, Any], config: Path | None) -> Self:
        spec = cls.model_validate(options)
        if config:
            spec._config_path = config.expanduser()
        return spec

    @property
    def config_name(self) -> str:
        """For the command that a report prints."""
        return self._config_path.name if self._config_path else "audit.toml"

    @property
    def config_path(self) -> Path | None:
        return self._config_path

    @property
    def _rules_given(self) -> list[Rule]:
        values = {name: getattr(self, name) for name in RULE_OPTIONS}
        return [name for name, value in values.items() if value is not None and value is not False]

    @property
    def rule(self) -> Rule:
        return "decisions" if self.prediction else next(iter(self._rules_given), "lowest_cost")

    @property
    def rule_value(self) -> float | None:
        return next((v for v in (self.threshold, self.target_recall, self.capacity) if v is not None), None)

    @property
    def supplied(self) -> bool:
        """Whether the model under audit is the user's own."""
        return bool(self.score or self.prediction) or self.model is not None

    @property
    def has_scores(self) -> bool:
        return bool(self.score or not self.prediction) or self.model is not None

    @property
    def score_sign(self) -> int:
        """The user's scores are this times ours, in which higher is always more positive."""
        return -1 if self.lower_is_positive else 1

    @property
    def cores(self) -> int:
        if self.jobs and self.jobs > 0:
            return self.jobs
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    @property
    def cost_columns(self) -> list[str]:
        return [cost for cost in (self.cost_fn, self.cost_fp) if isinstance(cost, str)]

    @property
    def named_columns(self) -> list[str]:
        """The columns that the header row must hold."""
        single = (self.target, self.score, self.prediction, self.id, self.time, self.weight, self.count)
        return [*filter(None, single), *self.dividing_columns, *self.cost_columns]

    @property
    def dividing_columns(self) -> list[str]:
        """The groups, and then any column of segments."""
        return [*self.groups, *filter(None, [self.by])]

    @property
    def other_inputs(self) -> list[Any]:
        """What may name a file beside the data."""
        return [each for each in (self.model, self.train, *self.versus) if each is not None]

    @property
    def wants_posting(self) -> bool:
        """It names small categories, so `all` does not ask for it."""
        return "nyc-ll-144" in self.framework

    @property
    def judged_metrics(self) -> list[Metric]:
        """A tolerance in the policy asks for a verdict too."""
        return list(dict.fromkeys([*self.metric, *self.policy.tolerance]))

    def tolerance_for(self, metric: Metric) -> float | None:
        """The user's own, if any."""
        return self.policy.tolerance.get(metric) or self.tolerance

    @property
    def review(self) -> Review:
        return Review(**{name: getattr(self, name) for name in Review.model_fields})


FLAGS = {
    name: marker for name, field in Spec.model_fields.items() for marker in field.metadata if isinstance(marker, Flag)
}


def flag_name(field: str) -> str:
    """How the user would type a field: its flag, or its key in audit.toml if it has none."""
    if field not in FLAGS:
        return field
    return FLAGS[field].name or "--" + field.replace("_", "-")
