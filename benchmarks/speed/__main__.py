"""Times whole processes side by side, and writes the tables of docs/performance.md."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks import tables
from benchmarks.speed import jobs, limits, stages
from benchmarks.speed.processes import best, measure

HERE = Path(__file__).parent
# Each needs an environment of its own.
PEERS = {
    "aequitas": ["aequitas", "pandas<3"],
    "skrub": ["skrub"],
    "sliceline": ["sliceline", "pandas"],
    jobs.RELEASE: [f"git+{HERE.parents[1].as_uri()}@{jobs.RELEASE_COMMIT}"],
}
PATIENCE = 180  # seconds, for the earlier release


def data_for(file, arguments):
    """The path, target, positive value and group column."""
    if arguments.real and file in jobs.REAL:
        name, *columns = jobs.REAL[file]
        return (arguments.real / name).resolve(), *columns
    path = arguments.folder / f"{arguments.seed}-{file}"
    if not path.exists():
        table = duckdb.from_df(jobs.TABLES[Path(file).stem](arguments.seed))
        (table.to_parquet if path.suffix == ".parquet" else table.to_csv)(str(path))
    return path, "y", "1", "g"


def python_for(baseline, folder):
    if baseline not in PEERS:
        return sys.executable
    python = folder / f"peer-{baseline}" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[baseline]], check=True)
    return python


def asked(job, arguments):
    """The data's path, if any, and the options."""
    if not job.file:
        return None, {"out": "out"}
    path, target, positive, group = data_for(job.file, arguments)
    options = {"target": target, "positive": positive, "group": group, "out": "out"} | job.options
    return path, {name: value for name, value in options.items() if value}


def command_line(job, path, options, python=sys.executable):
    flags = [
        f"--{name.replace('_', '-')}" + (f"={each}" if each is not True else "")
        for name, value in options.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    return [python, "-m", "auditor", *job.command.split(), *filter(None, [path]), *flags]


def auc_pr(job, folder):
    """Of the reference model in the report that was written last."""
    if job.command == "check" or {"score", "prediction", "alternatives"} & job.options.keys():
        return None
    report = max((folder / "out").glob("*.json"), key=lambda file: file.stat().st_mtime)
    return f"{json.loads(report.read_text())['operating_point']['auc_pr']['value']:.3f}"


def side_by_side(job, arguments):
    folder, (path, options) = arguments.folder, asked(job, arguments)
    call = f"import auditor; auditor.{job.command}({str(path)!r}, **{options!r})"
    commands = [command_line(job, path, options), [sys.executable, "-c", call]][: 1 + bool(path)]
    ours, area = [best(command, folder) for command in commands], auc_pr(job, folder)
    python = python_for(job.against, folder)
    if job.against == jobs.RELEASE:
        theirs = best(command_line(job, path, options, python), folder, PATIENCE)
        their_area = None if theirs.was_stopped else auc_pr(job, folder)
    else:
        columns = [options[name] for name in ("target", "positive", "group")]
        theirs = best([python, HERE / "baselines.py", job.against, path, *columns], folder)
        their_area = area and theirs.output.split()[-1]
    ratios = "over " * theirs.was_stopped + " and ".join(f"{theirs.seconds / run.seconds:.3g}×" for run in ours)
    areas = f"{area} and {their_area}" if their_area else ""
    return [*map(str, ours), *[""] * (not path), f"{job.against}: {theirs}", ratios, job.goal, areas]


def with_option(name, arguments):
    folder, options = arguments.folder, jobs.JSON | jobs.OPTIONS[name]
    if "train" in options:
        options["train"] = str(data_for(options["train"], arguments)[0])
    if "model" in options:
        from xgboost import XGBClassifier

        rows = pd.read_csv(data_for("earlier.csv", arguments)[0])
        XGBClassifier().fit(rows.filter(regex=r"^x\d"), rows.y).save_model(folder / options["model"])
    if "template" in options:
        (folder / options["template"]).mkdir(exist_ok=True)
        (folder / options["template"] / "cover.html").write_text("<h1>{{ title }}</h1>")
    sized = [jobs.Job(name, f"{size}.csv", options) for size in ("usual", "tenfold")]
    return [str(measure(command_line(job, *asked(job, arguments)), folder)) for job in sized]


def on_spark(name, arguments):
    """In this process, whose session has started and run an audit by then."""
    from benchmarks.speed.spark import seconds

    sized = [jobs.Job(name, f"{size}.parquet", jobs.JSON | jobs.OPTIONS[name]) for size in ("usual", "tenfold")]
    return [f"{seconds(*asked(job, arguments)):.1f} s" for job in sized]


def by_stage(job, arguments):
    path, options = asked(job, arguments)
    run = measure([sys.executable, HERE / "stages.py", job.command, path, json.dumps(options)], arguments.folder)
    return json.loads(run.output.splitlines()[-1])


def headline(small, large, largest):
    """From three rows of the table against the peers."""
    seconds, ratios = ([row[at].replace(",", " ").split()[0] for row in (small, large)] for at in (0, 3))
    return (
        f"On two cores, a full audit takes {seconds[0]} seconds for 7,043 rows and {seconds[1]} for 101,766: "
        f"{ratios[0]} and {ratios[1]} as fast as a hand-written script.\n"
        f"A report on 100 million scored rows of Parquet takes {largest[0]}."
    )


BESIDE = ["Job", "Command line", "Python", "Against", "We are faster by", "Goal", "AUC-PR, ours and theirs"]
SIZES = ["Option", "20,000 rows", "200,000 rows"]
PARTS = {
    "peers": (BESIDE, {job.name: job for job in jobs.AGAINST_PEERS}, side_by_side),
    "release": (BESIDE, {job.name: job for job in jobs.AGAINST_RELEASE}, side_by_side),
    "options": (SIZES, {name: name for name in jobs.OPTIONS}, with_option),
    "spark": (SIZES, {name: name for name in jobs.ON_SPARK}, on_spark),
    "stages": (["Job", *stages.STAGES], {job.name: job for job in jobs.BY_STAGE}, by_stage),
    "limits": (["File", "`check`"], limits.CASES, lambda case, _: [str(limits.checked(*case))]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--real", type=Path, help="a folder with telco.csv, adult.csv and diabetes.csv.gz")
    parser.add_argument("--folder", type=Path, default=Path("out/speed"), help="keeps inputs, peers and results")
    parser.add_argument("--only", default="", help="a pattern for the jobs' names; the others keep their last result")
    arguments = parser.parse_args()
    arguments.folder = arguments.folder.resolve()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts:
        header, cases, timer = PARTS[part]
        kept = arguments.folder / f"{part}.json"
        rows = json.loads(kept.read_text()) if kept.exists() else {}
        for name in (name for name in cases if re.search(arguments.only, name)):
            rows[name] = timer(cases[name], arguments)
            kept.write_text(json.dumps(rows))
            print(name, *rows[name], sep=" | ", flush=True)
        if rows.keys() >= cases.keys():
            tables.write("performance.md", part, tables.table(header, ([name, *rows[name]] for name in cases)))
            if part == "peers":
                tables.write(
                    "../README.md", "speed", headline(*(rows[jobs.AGAINST_PEERS[at].name] for at in (0, 2, -2)))
                )


if __name__ == "__main__":
    main()
