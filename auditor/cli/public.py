"""The summary of a run with --public. Logs get published too, so it says no more than the public report."""

from pathlib import Path

from auditor import words
from auditor.cli import terminal
from auditor.report import sentences
from auditor.report.public import subject
from auditor.results import Result

_MOST_FINDINGS = 8


def print_summary(result: Result, written: list[Path], public: list[Path]) -> None:
    out = terminal.console()
    out.print(terminal.line(result.verdict, subject(result), sentences.VERDICTS[result.verdict]))
    if findings := [finding for finding in result.findings if finding.is_open or finding.accepted]:
        out.print()
    for finding in findings[:_MOST_FINDINGS]:
        out.print(terminal.line(finding.status, finding.title, "accepted" if finding.accepted else None))
    if len(findings) > _MOST_FINDINGS:
        out.print(f"{'':13}and {len(findings) - _MOST_FINDINGS} more in the report")
    terminal.say(words.printable(f"\nFor publication: {', '.join(map(str, public))}"))
    terminal.say(words.printable(f"Not for publication: {', '.join(str(p) for p in written if p not in public)}"))
