"""From a raw finding to the stored one, by its code."""

from auditor import words
from auditor.report.wording import (
    costs,
    data_columns,
    data_groups,
    data_outcome,
    data_rows,
    gaps,
    ranking,
    ratios,
    rivals,
    stability,
    within,
)
from auditor.report.wording.family import Entry, Text
from auditor.results import Result
from auditor.results.basics import Finding, Metric
from auditor.results.codes import CODES, GAP_CODES
from auditor.results.facts import Lapse, RawFinding, Skipped
from auditor.results.facts.model import GapWithin, JudgedGap, LowRatio, WithinGroups

ENTRIES: dict[str, Entry] = {
    code: entry
    for module in (
        ranking,
        costs,
        gaps,
        ratios,
        within,
        rivals,
        stability,
        data_outcome,
        data_rows,
        data_columns,
        data_groups,
    )
    for code, entry in module.FAMILY.entries.items()
}
_GAPS = {*GAP_CODES.values(), "four-fifths", "unnamed-group", "gap-within", "withheld-gap"}
_LACKS = {
    "target": "needs --target",
    "groups": "needs --group",
    "segments": "needs --by",
    "time": "needs --time",
    "past": "needs --time",
    "search": "needs --alternatives",
    "rivals": "needs --versus",
    "expectations": "needs [expect] in audit.toml",
    "features": "no column is a feature",
    "outcomes": "no row has an outcome",
    "model": "needs a model",
    "scores": "needs --score",
    "training": "nothing was trained",
}


def word_finding(raw: RawFinding, result: Result | None = None) -> Finding:
    text = _with_remedy(_text(raw), raw, result) if result else _text(raw)
    return Finding(
        code=raw.code,
        status=raw.status,
        columns=raw.columns,
        attribute=raw.facts.attribute.attribute if isinstance(raw.facts, JudgedGap | LowRatio | WithinGroups) else None,
        metric=_metric(raw.facts),
        **(_reopened(text, raw.lapse) if raw.lapse else text)._asdict(),
        section=CODES[raw.code].section,
        unsettled=raw.unsettled,
        sampled=raw.sampled,
        default_status=raw.default_status,
        size=raw.size,
        accepted=raw.accepted,
    )


def _with_remedy(text: Text, raw: RawFinding, result: Result) -> Text:
    """A gap in a model says how to search for one without it."""
    if raw.code not in _GAPS or raw.status not in ("review", "fail") or result.alternatives or not result.selection:
        return text
    needs = "" if result.operating_point else ", once there are outcomes for --target"
    return text._replace(action=f"{text.action} --alternatives searches for a fairer model{needs}.")


def _metric(facts: object) -> Metric | None:
    if isinstance(facts, GapWithin):
        return facts.metric
    return facts.gap.metric if isinstance(facts, JudgedGap) else None


def _reopened(text: Text, lapse: Lapse) -> Text:
    earlier = lapse.acceptance
    reasons = [f"ended on {earlier.until}"] * bool(lapse.until)
    if lapse.up_to:
        reasons.append(f"covers only up to {words.exact(earlier.up_to)}" if earlier.up_to else "states no size")
    lines = [f"{key} = {value}" for key, value in (("up_to", lapse.up_to), ("until", lapse.until)) if value]
    said = (
        f"The acceptance by {words.short(earlier.by)} {' and '.join(reasons)}. To accept this, put in its "
        f"[[policy.accept]]: {', and '.join(lines)}"
    )
    return Text(text.title, f"{text.message} {said}", said)


def _text(raw: RawFinding) -> Text:
    entry = ENTRIES[raw.code]
    if entry.subject and isinstance(raw.facts, Skipped):
        line = f"Not checked: {entry.subject} ({_LACKS[raw.facts.lacks]})."
        return Text(line, line)
    if entry.all_clear and raw.status == "pass":
        line = entry.all_clear.removesuffix(".") + (", in the sample." if raw.sampled else ".")
        return Text(line, line)
    text = entry.say(raw.facts)
    if raw.mix:
        why = ratios.why_overall(raw.mix)
        text = Text(text.title, f"{text.message} {why}", f"{why} Ask why they are spread so.")
    return text._replace(message=f"{text.message} That is in the sample.") if raw.sampled else text
