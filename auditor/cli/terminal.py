"""The progress bar, and a summary that fits one screen."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from auditor import words
from auditor.report import (
    alternatives,
    basis,
    comparisons,
    layout,
    lead,
    page_one,
    phrases,
    posting,
    profile,
    screening,
    segments,
    selection,
    sentences,
)
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Estimate, Metric
from auditor.results.followups import Comparison, Verification

_STYLES = {"pass": "bold green", "inconclusive": "bold yellow", "review": "bold yellow", "fail": "bold red"}
_MOST_COLUMNS = 10
_MOST_GROUPS = 4
_MOST_FINDINGS = 3


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader that stops early must not change the exit code, which a pipeline takes for the verdict."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(text: str) -> None:
    console().print(text, soft_wrap=True)


def console() -> Console:
    plain = not sys.stdout.isatty() or bool(os.environ.get("NO_COLOR"))
    return _Console(
        markup=False,
        highlight=False,
        emoji=False,
        soft_wrap=not sys.stdout.isatty(),
        color_system=None if plain else "auto",
    )


def line(status: str, text: str, label: str | None = None) -> Text:
    return Text.assemble((f"{(label or status).upper():<12}", _STYLES.get(status, "dim")), " ", words.printable(text))


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Callable[[str, float], None]]:
    if quiet or not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description:<21}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=max(done, bar.tasks[0].completed))


def print_summary(result: Result, written: list[Path]) -> None:
    out = console()
    out.print(
        Text.assemble(
            (f"{sentences.VERDICTS[result.verdict].upper()} {page_one.scope(result)}".strip(), _STYLES[result.verdict]),
            "  ",
            words.printable(page_one.subject(result)),
        )
    )
    notes = (
        page_one.looser_policy(result),
        basis.exclusions(result),
        basis.sampled_checks(result),
        basis.weighting(result),
        basis.denominators(result),
        screening.summary(result),
    )
    for note in filter(None, notes):
        out.print(words.printable(note))
    if lead.speaks_of_selection(result):
        out.print(words.printable(" ".join([selection.meaning(result), *selection.headline(result)]).strip()))
    elif result.operating_point:
        for step in result.checklist:
            out.print(line(step.status, f"{step.number} {step.name:<26}{step.figure}", sentences.step_status(step)))
    else:
        out.print(words.printable(sentences.data(result)))
    if rates := _impact_lines(result) or _group_lines(result):
        out.print("\n" + words.printable("\n".join(rates)))
    elif result.subject == "data_only":
        out.print("\n" + words.printable("\n".join(_column_lines(result))))
    if findings := layout.attention(result, _MOST_FINDINGS if result.operating_point or result.selection else 8):
        out.print()
        for finding in findings:
            out.print(line(finding.status, finding.title, "accepted" if finding.accepted else None))
        if more := len(result.open_findings) - sum(finding.is_open for finding in findings):
            out.print(f"{'':13}and {more} more in the report")
    if line_of_checks := layout.also_checked_line(result):
        out.print("\n" + words.printable(line_of_checks))
    if result.alternatives:
        out.print("\n" + words.printable(alternatives.conclusion(result)))
    if result.posting and result.posting.lacks:
        out.print("\nThe summary is not ready to post. Still to supply:")
        out.print("\n".join(f"  {posting.LACKS[lack]}" for lack in result.posting.lacks))
    _print_written(out, written)


def _impact_lines(result: Result) -> list[str]:
    shown = lead.exhibit(result).kind == "selection" or lead.speaks_of_selection(result)
    if not (shown and (leading := lead.selection(result)) and (table := lead.impact_table(result, leading[0]))):
        return []
    attribute, place = leading[0], ""
    if (behind := segments.behind(result)) and behind.table:
        attribute, table, place = behind.attribute, behind.table, f" in {words.short(behind.segment)}"
    names = [group.name for group in layout.shown_groups(attribute, _MOST_GROUPS, with_ratios=True)]
    width = max(len(words.short(name, 26)) for name in names)
    title = f"{selection.term(result, table).capitalize()} by {words.short(attribute.attribute)}{place}"
    lines = [f"{title} (95% interval), and ratio"]
    for impact in (each for each in table.impacts if each.group in names):
        ratio = phrases.impact_ratio(impact.ratio.value, table.least_ratio) if impact.ratio else "not known"
        ratio = "reference" if impact.group == table.reference_group else ratio
        lines.append(f"  {words.short(impact.group, 26):<{width}}{_rate_cell(impact.rate)}  {ratio}")
    return lines


def _group_lines(result: Result) -> list[str]:
    """The rate that page 1 charts, after recall if that can be relied on."""
    if not (chart := lead.rates(result)):
        return []
    attribute, leading = chart
    only_selection = basis.selection_leads(result)
    metrics: list[Metric] = [leading] if leading else []
    if leading not in (None, "recall") and not only_selection:
        metrics.insert(0, "recall")
    groups = layout.shown_groups(attribute, _MOST_GROUPS, only_selection)
    names = " and ".join(METRIC_NAMES[metric] for metric in metrics) or "outcome rate"
    details = "95% interval"
    if leading and (gap := attribute.gap(leading)) and gap.verdict:
        details += f"; tolerance {phrases.points(gap.tolerance)}"
    if len(groups) < len(attribute.groups):
        details += f"; {len(groups)} of {len(attribute.groups):,} groups"
    lines = [f"{names.capitalize()} by {words.short(attribute.attribute)} ({details})"]
    width = max(len(words.short(group.name, 26)) for group in groups)
    for group in groups:
        rates = [group.rate(metric) for metric in metrics] or [group.outcome_rate]
        lines.append(f"  {words.short(group.name, 26):<{width}}{''.join(map(_rate_cell, rates))}".rstrip())
    return lines


def _column_lines(result: Result) -> list[str]:
    columns = profile.worst_first(result)
    width = max(len(words.short(column.name, 22)) for column in columns[:_MOST_COLUMNS])
    lines = [f"{'Column':<{width + 2}}{'Missing':>8}  Holds"]
    for column in columns[:_MOST_COLUMNS]:
        role = result.data.left_out.get(column.name, "")
        holds = profile.holds(column, 60 - width) or sentences.ROLES.get(role, role)
        missing = phrases.percent(share) if (share := profile.absent_share(column)) else ""
        lines.append(f"  {words.short(column.name, 22):<{width}}{missing:>8}  {holds}".rstrip())
    return lines + [f"  and {len(columns) - _MOST_COLUMNS:,} more in the report"] * (len(columns) > _MOST_COLUMNS)


def _rate_cell(rate: Estimate | None) -> str:
    interval = f"({phrases.percent(rate.low)} to {phrases.percent(rate.high)})" if rate else ""
    return f"  {phrases.percent(rate.value if rate else None):>5}  {interval:<16}"


def print_verification(verification: Verification) -> None:
    out = console()
    for check in verification.checks:
        style = {"ok": "bold green", "mismatch": "bold red"}.get(check.outcome, "dim")
        out.print(
            Text.assemble((f"{check.outcome.upper():<12}", style), words.printable(f"{check.subject}: {check.detail}"))
        )
    if (form := verification.sign_off) is None:
        return
    entries = [("Decision", form.decision or ""), ("Conditions", form.conditions or "")]
    for signer in form.signers:
        typed = ", ".join(filter(None, (signer.name, signer.date)))
        state = "has a signature" if signer.signed else "no signature"
        entries.append(("Signer", f"{signer.role} ({state}): {typed or 'no name'}" if typed or signer.signed else ""))
    if any(text for _, text in entries):
        out.print("\nThe form says:" if verification.ok else "\nThe form says this, but the report does not verify:")
        table = Table.grid()  # keeps typed text in its column, where it cannot pass for a check
        table.add_column(width=12, style="bold")
        table.add_column(overflow="fold")
        for label, text in entries:
            if text or label == "Decision":
                table.add_row(label, Text("\n".join(map(words.printable, text.splitlines())) or "None chosen"))
        out.print(table)


def print_comparison(comparison: Comparison, written: list[Path]) -> None:
    out = console()
    label = "REGRESSION" if comparison.regressions else "NO REGRESSION"
    out.print(
        Text.assemble((label, _STYLES[comparison.verdict]), "  ", words.printable(comparisons.comparison(comparison)))
    )
    changes = [change for change in comparison.changes if change.reading != "same"]
    shown = comparisons.shown_changes(changes, 18)
    for change in shown:
        status = change.severity if change.reading == "worse" else "pass" if change.reading == "better" else "note"
        out.print(line(status, f"{change.name.rstrip('.')}: {change.old} -> {change.new}", change.reading))
    if len(changes) > len(shown):
        out.print(f"{'':13}and {len(changes) - len(shown)} more in the report")
    _print_written(out, written)


def _print_written(out: Console, written: list[Path]) -> None:
    out.print(words.printable(f"\nWrote {', '.join(map(str, written))}"), soft_wrap=True)
