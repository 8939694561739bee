"""What is timed, on which table, and against what."""

from dataclasses import dataclass, field

from benchmarks import inputs

RELEASE, RELEASE_COMMIT = "0.1.0", "f71e2f4"
# With --real: the public file that takes a generated one's place, with its target, positive value and group.
REAL = {
    "small-mixed.csv": ("telco.csv", "Churn", "Yes", "gender"),
    "middle-mixed.csv": ("adult.csv", "income-per-year", ">50K", "sex"),
    "large-mixed.csv": ("diabetes.csv.gz", "readmitted", "<30", "payer_code"),
}
TABLES = {
    "small-mixed": lambda seed: inputs.mixed(seed, 7_043, 20, 0.265),
    "middle-mixed": lambda seed: inputs.mixed(seed, 32_561, 11, 0.24),
    "large-mixed": lambda seed: inputs.mixed(seed, 101_766, 48, 0.11),
    "20k": lambda seed: inputs.numeric(seed, 20_000, 20, 0.082),
    "rare": lambda seed: inputs.numeric(seed, 100_000, 25, 0.004),
    "1m": lambda seed: inputs.numeric(seed, 1_000_000, 50, 0.05),
    "wide": lambda seed: inputs.numeric(seed, 5_000, 2_000, 0.1),
    "1m-decided": lambda seed: inputs.scored(seed, 10**6).drop(columns="score"),
    "10m-decided": lambda seed: inputs.scored(seed, 10**7).drop(columns="score"),
    "100m-scored": lambda seed: inputs.scored(seed, 10**8),
    "explained": lambda seed: inputs.explained(seed, 200_000, 24),
    "many-groups": lambda seed: inputs.grouped(seed, 100_000, 12, 40),
    "many-rows": lambda seed: inputs.grouped(seed, 2_000_000, 12, 4),
    "under": lambda seed: inputs.priced(seed, 1_990_000),
    "over": lambda seed: inputs.priced(seed, 2_010_000),
    "usual": lambda seed: inputs.reviewed(seed, 20_000),
    "tenfold": lambda seed: inputs.reviewed(seed, 200_000),
    "earlier": lambda seed: inputs.reviewed(seed + 1, 20_000),
}


@dataclass
class Job:
    name: str
    file: str | None
    options: dict = field(default_factory=dict)
    against: str = RELEASE
    goal: str = ""
    command: str = "audit"


JSON, SCORES = {"format": "json"}, {"score": "score"}
DECISIONS = JSON | {"prediction": "flag"}
TWELVE = SCORES | JSON | {"group": ["g", *(f"g{at}" for at in range(1, 12))]}
PER_ROW = SCORES | JSON | {"cost_fn": "loss", "cost_fp": 50}

AGAINST_PEERS = [
    Job("Full audit, 7,043 mixed rows", "small-mixed.csv", {}, "by-hand", "2×"),
    Job("Full audit, 20,000 × 20", "20k.csv", {}, "by-hand", "4×"),
    Job("Full audit, 101,766 mixed rows", "large-mixed.csv", {}, "by-hand", "25×"),
    Job("Full audit, 100,000 × 25, 0.4% positive", "rare.csv", {}, "by-hand", "35×"),
    Job("Decisions, 1 million rows, JSON", "1m-decided.csv", DECISIONS, "fairlearn", "6×"),
    Job("Decisions, 10 million rows, JSON", "10m-decided.csv", DECISIONS, "aequitas", "2×"),
    Job("`check`, 101,766 mixed rows, HTML", "large-mixed.csv", {"format": "html"}, "skrub", "2×", "check"),
    Job("Scores and subgroups, 200,000 × 24, JSON", "explained.csv", SCORES | JSON, "sliceline", "8×"),
    Job(
        "`--alternatives --strategy plain`, 32,561 mixed rows, JSON",
        "middle-mixed.csv",
        JSON | {"alternatives": True, "strategy": "plain", "cost_fn": 3, "cost_fp": 1},
        "reductions",
        "1.5×",
    ),
    Job("Scores, 100 million rows, Parquet", "100m-scored.parquet", SCORES, "duckdb", "0.25×, in 1 GiB"),
    Job("Scores, 100 million rows, CSV", "100m-scored.csv", SCORES, "duckdb", "0.25×, in 1 GiB"),
]
AGAINST_RELEASE = [
    Job("12 group columns of 40 values, 100,000 scored rows, JSON", "many-groups.csv", TWELVE, goal="20×"),
    Job("12 group columns of 4 values, 2 million rows, JSON", "many-rows.csv", TWELVE, goal="5×, in 1 GiB"),
    Job("Full audit, 5,000 × 2,000", "wide.csv", goal="4×"),
    Job("Full audit, 1 million × 50", "1m.csv", goal="2×"),
    Job(
        "`--learner forest --strategy plain`, 100,000 × 25, JSON",
        "rare.csv",
        JSON | {"learner": "forest", "strategy": "plain"},
        goal="4×",
    ),
    Job("`scenario market`", None, goal="2×", command="scenario market"),
    Job("Costs per row, 1.99 million rows, JSON", "under.csv", PER_ROW, goal="As long as the next"),
    Job("Costs per row, 2.01 million rows, JSON", "over.csv", PER_ROW),
]
BY_STAGE = AGAINST_PEERS[:-1] + [AGAINST_RELEASE[at] for at in (1, 6)]
# Each on the tables `usual` and `tenfold`.
OPTIONS = {
    "`--score`, for comparison": SCORES,
    "`--weight`": SCORES | {"weight": "size"},
    "`--count`": SCORES | {"count": "size"},
    "No `--target`, with `--favourable` and `--reference`": SCORES
    | {"target": None, "positive": None, "favourable": "negative", "reference": "g=b"},
    "`--exclude`": SCORES | {"exclude": "x0<-2"},
    "`--by`": SCORES | {"by": "site"},
    "`--versus`": SCORES | {"versus": "old"},
    "`--time` and `--period`": SCORES | {"time": "day", "period": "quarter"},
    "`--per-id`": SCORES | {"id": "person", "per_id": True},
    "`--train`": SCORES | {"train": "earlier.csv"},
    "`--model`": {"model": "model.json"},
    "`--strategy plain --save-model`": {"strategy": "plain", "save_model": "saved.model", "ignore": ["score", "old"]},
    "`--strategy plain --alternatives`": {"strategy": "plain", "alternatives": True, "ignore": ["score", "old"]},
    "`--format csv`": SCORES | {"format": "csv"},
    "`--format pdf`": SCORES | {"format": "pdf"},
    "`--format pdf --template`": SCORES | {"format": "pdf", "template": "house"},
    "`--format pdf --public`": SCORES | {"format": "pdf", "public": True},
}
ON_SPARK = list(OPTIONS)[:8]  # those that count rows in the engine
