"""The commands. Each imports what it needs only when it runs, so that --help is quick."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from auditor.cli.flags import OnceEach, as_typed, takes_options
from auditor.results.basics import Verdict
from auditor.spec import Spec, build_spec
from auditor.spec.options import READING

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
command = partial(app.command, cls=OnceEach)

Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA",
        help="CSV, Excel, Parquet, Feather, JSON Lines, SAS, SPSS or Stata; gzip or zip; - for standard input.",
        show_default=False,
    ),
]


def _examples(*commands: str) -> str:
    return "\n\n".join(["Examples:", *commands])


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"auditor {version('auditor')}")
        raise typer.Exit


@app.callback(epilog=_examples("auditor scenario readmission", "auditor audit data.csv --target y --group insurance"))
def _options(
    version: Annotated[
        bool, typer.Option("--version", metavar="", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Audit data quality, class imbalance and gaps between groups, in a report that can be signed."""


@command(
    epilog=_examples(
        "auditor audit data.csv --target y --group insurance",
        "auditor audit data.csv --target y --group sex --cost-fn 180 --cost-fp 5",
        "auditor audit scored.csv --target y --score risk --threshold 0.3 --group sex --fail-on fail",
        "auditor audit test.csv --target y --model model.skops --train train.csv --versus old_score --time date",
        "auditor audit applicants.csv --prediction hired --group sex --favourable positive",
    )
)
@takes_options(lambda name, flag: True)
def audit(data: Data, **options: Any) -> None:
    """Check the data, walk the eight-step checklist, and write the report."""
    _run(data, options, with_model=True)


@command(
    epilog=_examples(
        "auditor check data.csv", "auditor check data.csv --target hired --group sex --favourable positive"
    )
)
@takes_options(lambda name, flag: not flag.needs_model)
def check(data: Data, **options: Any) -> None:
    """Check the data's quality and its outcome rates by group. Trains nothing."""
    _run(data, options, with_model=False)


@command(epilog=_examples("auditor scenario readmission", "auditor scenario market --prices sp500.csv --out market"))
@takes_options(
    lambda name, flag: (
        flag.panel != READING
        and name
        not in ("target", "positive", "score", "prediction", "model", "trust_model", "lower_is_positive", "config")
    )
)
def scenario(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the scenarios are listed.", show_default=False)
    ] = None,
    prices: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For market: real daily prices, with Date and Close.")
    ] = None,
    **options: Any,
) -> None:
    """Build a worked example and audit it."""
    from auditor import scenarios
    from auditor.cli import terminal

    if name is None:
        typer.echo("\n".join(f"{known:<15}{summary}" for known, summary in scenarios.SCENARIOS.items()))
        return
    asked = build_spec({option: options[option] for option in ("out", "seed", "quiet")})
    with scenarios.written(name, asked.out or Path(), asked.seed, prices) as (data, config):
        options = {"config": config} | options
        if not asked.quiet:
            terminal.say(f"auditor audit {shlex.quote(str(data))} {as_typed(options)}\n")
        _run(str(data), options, with_model=True)


@command(epilog=_examples("auditor init data.csv", "auditor init data.csv --target y --group insurance"))
@takes_options(lambda name, flag: flag.panel == READING or name in ("target", "positive", "groups", "out"))
def init(data: Data, **options: Any) -> None:
    """Write a commented audit.toml from the file's columns."""
    from auditor.api.starter import write_starter

    path = write_starter(data, build_spec(options))
    first = "Run" if options["target"] else "Name the target in it, then run"
    typer.echo(f"Wrote {path}. {first}:\n{shlex.join(['auditor', 'audit', data, '--config', str(path)])}")


@command(epilog=_examples("auditor verify data-audit.pdf", "auditor verify data-audit.pdf data.csv --rerun"))
def verify(
    report: Annotated[Path, typer.Argument(metavar="REPORT", help="The PDF or JSON report.")],
    data: Annotated[Path | None, typer.Argument(metavar="[DATA]", help="The data that it should be about.")] = None,
    rerun: Annotated[
        bool, typer.Option("--rerun", metavar="", help="Also run the audit again and compare the figures.")
    ] = False,
    trust_model: Annotated[
        bool, typer.Option("--trust-model", metavar="", help="Let --rerun load a joblib file, which runs its code.")
    ] = False,
) -> None:
    """Is this report intact, and is this its data? Exits 1 on a mismatch."""
    from auditor.api import followups
    from auditor.cli import terminal

    verification = followups.verify(report, data, rerun, trust_model)
    terminal.print_verification(verification)
    raise typer.Exit(0 if verification.ok else 1)


@command(
    epilog=_examples("auditor compare old.pdf new.pdf", "auditor compare old.json new.json --format md --fail-on fail")
)
@takes_options(lambda name, flag: name in ("out", "format", "allow_inconclusive", "quiet"))
def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The earlier PDF or JSON report.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The later one.")],
    fail_on: Annotated[
        str | None,
        typer.Option(
            metavar="LEVEL",
            help="Exit 1 on a regression. fail: a worse figure or a new fail. review: also a new finding to review.",
        ),
    ] = None,
    **options: Any,
) -> None:
    """What changed between two reports, telling real change from noise."""
    from auditor.api import followups
    from auditor.cli import terminal

    spec = build_spec(options | {"fail_on": "review" if fail_on == "regression" else fail_on})
    comparison = followups.compare(old, new)
    written = followups.write_comparison(comparison, new, spec)
    if not spec.quiet:
        terminal.print_comparison(comparison, written)
    _gate(comparison.verdict, spec)


def _gate(verdict: Verdict, spec: Spec) -> None:
    tripping = {
        None: [],
        "fail": ["fail"],
        "review": ["fail", "review"] + ["inconclusive"] * (not spec.allow_inconclusive),
    }
    if verdict in tripping[spec.fail_on]:
        if not spec.quiet:
            from auditor.cli import terminal

            way_out = " To let an inconclusive verdict through, add --allow-inconclusive." * (verdict == "inconclusive")
            terminal.say(f"Exit 1, because of --fail-on {spec.fail_on}.{way_out}")
        raise typer.Exit(1)


def _run(data: str, options: dict[str, Any], with_model: bool) -> None:
    from auditor.api.running import run_and_write
    from auditor.cli import public, terminal

    spec = build_spec(options)
    with terminal.progress_bar(spec.quiet) as progress:
        result, written = run_and_write(data, spec, with_model, spec.out or Path(), progress)
    if spec.public and not spec.quiet:
        public.print_summary(result, written, written[: len(set(spec.format))])  # the public files come first
    elif not spec.quiet:
        terminal.print_summary(result, written)
    if with_model and spec.save_alternative and spec.save_alternative.expanduser() not in written:
        typer.echo(f"No alternative was confirmed, so {spec.save_alternative} was not written.", err=spec.quiet)
    _gate(result.verdict, spec)
