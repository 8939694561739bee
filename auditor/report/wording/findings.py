"""From a raw finding to the stored one, by its code."""

from auditor.report.wording import costs, data_columns, data_groups, data_outcome, data_rows, gaps, ranking
from auditor.report.wording.family import Entry, Text
from auditor.results.basics import Finding
from auditor.results.codes import CODES
from auditor.results.facts import RawFinding, Skipped

ENTRIES: dict[str, Entry] = {
    code: entry
    for module in (ranking, costs, gaps, data_outcome, data_rows, data_columns, data_groups)
    for code, entry in module.FAMILY.entries.items()
}
_LACKS = {
    "target": "needs --target",
    "groups": "needs --group",
    "time": "needs --time",
    "expectations": "needs [expect] in audit.toml",
    "outcomes": "no row has an outcome",
    "model": "needs a model",
    "scores": "needs --score",
    "training": "nothing was trained",
}


def word_finding(raw: RawFinding) -> Finding:
    return Finding(
        code=raw.code,
        status=raw.status,
        columns=raw.columns,
        **_text(raw)._asdict(),
        section=CODES[raw.code].section,
        unsettled=raw.unsettled,
        sampled=raw.sampled,
        default_status=raw.default_status,
        accepted=raw.accepted,
    )


def _text(raw: RawFinding) -> Text:
    entry = ENTRIES[raw.code]
    if entry.subject and isinstance(raw.facts, Skipped):
        line = f"Not checked: {entry.subject} ({_LACKS[raw.facts.lacks]})."
        return Text(line, line)
    if entry.all_clear and raw.status == "pass":
        line = entry.all_clear.removesuffix(".") + (", in the sample." if raw.sampled else ".")
        return Text(line, line)
    text = entry.say(raw.facts)
    return text._replace(message=f"{text.message} That is in the sample.") if raw.sampled else text
