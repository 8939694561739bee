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
]
SCALE = [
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


def measure(command, folder):
    """Seconds, the peak memory of the process and its children together in MiB, and what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode:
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


def time_jobs(jobs, arguments, with_python):
    print(
        "\n| Job | Command line "
        f"|{' Python | Against | We are faster by (goal) |' * with_python}\n|---|---|{'---|' * 3 * with_python}"
    )
    for job in (job for job in jobs if re.search(arguments.only, job.name)):
        path, target, positive, group = data_for(job, arguments)
        options = {"target": target, "positive": positive, "group": group, "out": "out"} | job.options
        if path.name == "compas.csv":
            options["prediction"] = "score"
        flags = [f"--{name}={value}" for name, value in options.items()]
        timer = best if job.against else measure
        ours = timer([sys.executable, "-m", "auditor", job.command, path, *flags], arguments.folder)
        row = [job.name, cell(ours)]
        if with_python:
            row.append(
                cell(
                    timer(
                        [sys.executable, "-c", f"import auditor; auditor.{job.command}({str(path)!r}, **{options!r})"],
                        arguments.folder,
                    )
                )
            )
            columns = [target, positive, group, options.get("prediction", "")]
            theirs = {
                name: best([python_for(name, arguments.folder), BASELINES, name, path, *columns], arguments.folder)
                for name in job.against
                if name not in arguments.skip
            }
            row.append("; ".join(f"{name} {cell(run)}" for name, run in theirs.items()))
            row.append("; ".join(f"{run[0] / ours[0]:.3g}× ({job.against[name]}×)" for name, run in theirs.items()))
            if "by-hand" in theirs:
                report = max((arguments.folder / "out").glob("*.json"), key=lambda file: file.stat().st_mtime)
                area = json.loads(report.read_text())["operating_point"]["auc_pr"]["value"]
                row[-1] += f"; {theirs['by-hand'][2].splitlines()[-1]} theirs, {area:.3f} ours"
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
        time_jobs(TARGETS, arguments, with_python=True)
    if "scale" in arguments.parts:
        time_jobs(SCALE, arguments, with_python=False)
    if "features" in arguments.parts:
        time_jobs(FEATURES, arguments, with_python=False)
        time_commands(arguments.folder)


if __name__ == "__main__":
    main()
