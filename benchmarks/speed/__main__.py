"""Times whole processes side by side: auditor's command line, its Python API, and what people run today."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import psutil

from benchmarks import inputs

BASELINES = Path(__file__).with_name("baselines.py")
# Each needs an environment of its own.
PEERS = {"aequitas": ["aequitas", "pandas<3"], "evidently": ["evidently", "pandas<3"], "skrub": ["skrub"]}
# With --real: the public file that takes a generated one's place, with its target, positive value and group.
REAL = {
    "small-mixed.csv": ("telco.csv", "Churn", "Yes", "gender"),
    "large-mixed.csv": ("diabetes.csv.gz", "readmitted", "<30", "payer_code"),
    "small-scored.csv": ("compas.csv", "label_value", "1", "race"),
}
TABLES = {
    "small-mixed": lambda seed: inputs.mixed(seed, 7_043, 20, 0.265),
    "large-mixed": lambda seed: inputs.mixed(seed, 101_766, 48, 0.11),
    "20k": lambda seed: inputs.numeric(seed, 20_000, 20, 0.082),
    "rare": lambda seed: inputs.numeric(seed, 100_000, 25, 0.004),
    "10k": lambda seed: inputs.numeric(seed, 10_000, 50, 0.05),
    "100k": lambda seed: inputs.numeric(seed, 100_000, 50, 0.05),
    "1m": lambda seed: inputs.numeric(seed, 1_000_000, 50, 0.05),
    "small-scored": lambda seed: inputs.scored(seed, 7_214).drop(columns="score"),
    "1m-scored": lambda seed: inputs.scored(seed, 10**6).drop(columns="score"),
    "10m-scored": lambda seed: inputs.scored(seed, 10**7).drop(columns="score"),
    "100m-scored": lambda seed: inputs.scored(seed, 10**8),
    **{shape: lambda seed, shape=shape: inputs.awkward(seed, shape) for shape in ("wide", "codes", "groups")},
}
DECISIONS = {"prediction": "flag", "format": "json"}


@dataclass
class Job:
    name: str
    file: str
    options: dict = field(default_factory=dict)
    against: dict = field(default_factory=dict)  # each baseline, and how many times faster we mean to be
    command: str = "audit"


TARGETS = [
    Job("Full audit, 7,043 mixed rows", "small-mixed.csv", against={"by-hand": 1.5, "notebook": 14}),
    Job("Full audit, 20,000 × 20", "20k.csv", against={"by-hand": 2.5, "notebook": 14}),
    Job("Full audit, 101,766 mixed rows", "large-mixed.csv", against={"by-hand": 12}),
    Job("Full audit, 100,000 × 25, 0.4% positive", "rare.csv", against={"by-hand": 15}),
    Job("Decisions, 7,214 rows, JSON", "small-scored.csv", DECISIONS, {"fairlearn-intervals": 30}),
    Job("Decisions, 1 million rows, JSON", "1m-scored.csv", DECISIONS, {"fairlearn": 3}),
    Job("Decisions, 10 million rows, JSON", "10m-scored.csv", DECISIONS, {"aequitas": 1.5}),
    Job(
        "Check, 101,766 mixed rows, HTML", "large-mixed.csv", {"format": "html"}, {"evidently": 3, "skrub": 1}, "check"
    ),
    Job("Scores, 100 million rows, Parquet", "100m-scored.parquet", {"score": "score"}, {"duckdb": 0.1}),
    Job("Scores, 100 million rows, CSV", "100m-scored.csv", {"score": "score"}, {"duckdb": 0.1}),
]
SCALE = [
    Job("10,000 × 50", "10k.csv"),
    Job("100,000 × 50", "100k.csv"),
    Job("1 million × 50", "1m.csv"),
    Job("5,000 × 2,000", "wide.csv"),
    Job("300,000 rows, a text column with 100,000 values", "codes.csv"),
    Job("100,000 rows, 500 groups", "groups.csv"),
]
SIZES = {"7,043 rows": "small-mixed", "100,000 rows": "rare"}
FEATURES = [
    *(
        Job(
            f"Learner {learner}, plain, {size}, JSON",
            f"{table}.csv",
            {"learner": learner, "strategy": "plain", "format": "json"},
        )
        for learner in ("xgboost", "forest", "boosting", "logistic")
        for size, table in SIZES.items()
    ),
    *(
        Job(f"Check {kind}, {size}, JSON", f"{table}.{kind}", {"format": "json"}, command="check")
        for kind in ("csv", "csv.gz", "parquet", "jsonl", "xlsx")
        for size, table in SIZES.items()
    ),
]


def measure(command, folder, exit_code=0):
    """Seconds, the peak memory of the process and its children together in MiB, and what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode != exit_code:
            sys.exit(f"{command} failed:\n{output.read()}")
        return seconds, peak / 2**20, output.read()


def _memory(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children()))
    except psutil.NoSuchProcess:  # it ended between two looks
        return 0


def best(command, folder):
    """A short run is noisy, so it is the best of three."""
    runs = [measure(command, folder)]
    while len(runs) < 3 and runs[0][0] < 12:
        runs.append(measure(command, folder))
    return min(runs)


def data_for(job, arguments):
    """The path, target, positive value and group column."""
    if arguments.real and job.file in REAL and job.against:
        name, *columns = REAL[job.file]
        return (arguments.real / name).resolve(), *columns
    name, _, kind = job.file.partition(".")
    path = arguments.folder / f"{arguments.seed}-{job.file}"
    if not path.exists():
        table = TABLES[name](arguments.seed)
        writers = {
            "parquet": table.to_parquet,
            "csv": lambda to, index: duckdb.from_df(table).to_csv(str(to)),  # ten times as fast as pandas
            "xlsx": table.to_excel,
            "jsonl": lambda to, index: table.to_json(to, orient="records", lines=True),
        }
        writers.get(kind, table.to_csv)(path, index=False)
    return path, "y", "1", "g"


def python_for(baseline, folder):
    if baseline not in PEERS:
        return sys.executable
    python = folder / f"peer-{baseline}" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[baseline]], check=True)
    return python


def cell(run):
    return f"{run[0]:.1f} s, {run[1]:,.0f} MiB"


def asked(job, arguments):
    """The data's path and the options."""
    path, target, positive, group = data_for(job, arguments)
    options = {"target": target, "positive": positive, "group": group, "out": "out"} | job.options
    return path, options | ({"prediction": "score"} if path.name == "compas.csv" else {})


def our_commands(job, path, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    call = f"import auditor; auditor.{job.command}({str(path)!r}, **{options!r})"
    return [sys.executable, "-m", "auditor", job.command, path, *flags], [sys.executable, "-c", call]


def time_against(job, arguments):
    """A row for each baseline."""
    folder, (path, options) = arguments.folder, asked(job, arguments)
    ours = [best(command, folder) for command in our_commands(job, path, options)]
    columns = [options.get(name, "") for name in ("target", "positive", "group", "prediction")]
    for name in (name for name in job.against if name not in arguments.skip):
        theirs = best([python_for(name, folder), BASELINES, name, path, *columns], folder)
        ratios = " and ".join(f"{theirs[0] / run[0]:.3g}×" for run in ours)
        against = f"{name}: {cell(theirs)}"
        if name == "by-hand":
            report = max((folder / "out").glob("*.json"), key=lambda file: file.stat().st_mtime)
            area = json.loads(report.read_text())["operating_point"]["auc_pr"]["value"]
            against += f"; {theirs[2].splitlines()[-1]}, ours {area:.3f}"
        yield [job.name, *map(cell, ours), against, ratios, f"{job.against[name]}×"]


def time_alone(job, arguments):
    command, _ = our_commands(job, *asked(job, arguments))
    yield [job.name, cell(measure(command, arguments.folder))]


def print_table(heads, jobs, timer, arguments):
    print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for job in (job for job in jobs if re.search(arguments.only, job.name)):
        for row in timer(job, arguments):
            print(f"| {' | '.join(row)} |", flush=True)


def time_commands(folder):
    report = "scenarios/{}-audit.pdf".format
    commands = [
        ["--help"],
        *(["scenario", name, "--out", "scenarios"] for name in ("readmission", "churn", "manufacturing", "market")),
    ]
    for name in ("readmission", "manufacturing"):
        data = f"scenarios/{name}.csv"
        commands += [
            ["verify", report(name), data],
            ["verify", report(name), data, "--rerun"],
            ["compare", report(name), report(name)],
        ]
    print("\n| Command | Time |\n|---|---|")
    for command in commands:
        print(
            f"| `{' '.join(command)}` | {cell(measure([sys.executable, '-m', 'auditor', *command], folder))} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["targets", "scale", "features"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--real", type=Path, help="a folder with telco.csv, diabetes.csv.gz and compas.csv")
    parser.add_argument("--folder", type=Path, default=Path("out/speed"), help="keeps inputs and peers between runs")
    parser.add_argument("--skip", action="append", default=[], help="a baseline not to run")
    parser.add_argument("--only", default="", help="a pattern that the names of the jobs must match")
    arguments = parser.parse_args()
    arguments.folder = arguments.folder.resolve()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if "targets" in arguments.parts:
        heads = ["Job", "Command line", "Python", "Against", "We are faster by", "Goal"]
        print_table(heads, TARGETS, time_against, arguments)
    if "scale" in arguments.parts:
        print_table(["Table", "Full audit"], SCALE, time_alone, arguments)
    if "features" in arguments.parts:
        print_table(["Job", "Command line"], FEATURES, time_alone, arguments)
        time_commands(arguments.folder)


if __name__ == "__main__":
    main()
