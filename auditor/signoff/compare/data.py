"""Changes in the data and the options."""

from collections.abc import Iterator

from auditor.results import Result
from auditor.results.facts.changes import ChangeKind, RawChange
from auditor.signoff.compare.shifts import Shift, asked, positive_rates, reading_of, share_shift


def data_changes(old: Result, new: Result) -> Iterator[RawChange]:
    def facts(result: Result) -> dict[ChangeKind, object]:
        data = result.data
        return {
            "data": (data.name, data.sha256),
            "subject": result.subject,
            "positive": (data.target, data.positive_values),
            "rows": data.rows_audited,
            "looser_policy": result.looser_policy,
        }

    for (kind, before), after in zip(facts(old).items(), facts(new).values(), strict=True):
        yield RawChange("data", kind, before, after, "same" if before == after else "changed")
    if old.data.weighting or new.data.weighting:
        before, after = ((w.kind, w.column) if (w := result.data.weighting) else None for result in (old, new))
        yield RawChange("data", "weighting", before, after, "same" if before == after else "changed")
    if rates := positive_rates(old, new):
        reading = "worse" if _same_scores_other_risk(old, new, rates) else reading_of(rates.direction(0.01), 0)
        yield RawChange("data", "positive_rate", *rates.values, reading, when_worse="review")
    before_columns, after_columns = ({column.name: column for column in result.data.columns} for result in (old, new))
    for name in before_columns | after_columns:
        first, second = before_columns.get(name), after_columns.get(name)
        was, now = ((c.kind, r.data.left_out.get(name)) if c else None for c, r in ((first, old), (second, new)))
        if was != now:
            yield RawChange("data", "column", was, now, "changed", name)
        elif first and second and abs(first.missing_share - second.missing_share) >= 0.02:
            missing = share_shift(old, new, (first.missing_share, second.missing_share))
            if missing.direction(0.01 / len(after_columns)):
                yield RawChange("data", "missing", *missing.values, "changed", name)
    earlier = asked(old)
    for name, value in asked(new).items():
        if earlier.get(name) != value:
            yield RawChange("data", "option", earlier.get(name), value, "changed", name)


def _same_scores_other_risk(old: Result, new: Result, rates: Shift) -> bool:
    """The same threshold flags about as many, and yet there are far more outcomes or far fewer."""
    before, after = old.selection, new.selection
    if not (before and after and before.threshold == after.threshold and old.subject != "reference_model"):
        return False
    first, second = (min(rate, 1 - rate) for rate in rates.values)
    flags_alike = not Shift(before.rate, after.rate).direction(0.001)
    return flags_alike and not first / 1.5 <= second <= 1.5 * first and bool(rates.direction(0.001))
