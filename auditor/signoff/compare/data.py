"""Changes in the data and the options."""

from collections.abc import Iterator

from auditor import words
from auditor.results import Result
from auditor.results.followups import Change
from auditor.signoff.compare.shifts import change_of, percents, positive_rates, reading_of, share_shift


def data_changes(old: Result, new: Result) -> Iterator[Change]:
    def facts(result: Result) -> dict[str, str]:
        data = result.data
        return {
            "Data": f"{data.name} ({data.sha256[:8]})",
            "Audited": result.subject.replace("_", " "),
            "Positive": f"{data.target} is {words.listing(data.positive_values, last='or')}"
            if data.target
            else words.UNDEFINED,
            "Rows audited": words.count(data.rows_audited),
            "Looser than the default": "; ".join(result.looser_policy) or "no",
        }

    for (name, before), after in zip(facts(old).items(), facts(new).values(), strict=True):
        yield change_of("data", name, before, after, "same" if before == after else "changed")
    if rates := positive_rates(old, new):
        yield change_of("data", "Positive rate", *percents(rates), reading_of(rates.direction(0.01), 0))
    before_columns, after_columns = ({column.name: column for column in result.data.columns} for result in (old, new))
    for name in before_columns | after_columns:
        first, second = before_columns.get(name), after_columns.get(name)
        uses = [
            f"{c.kind}, {r.data.left_out.get(name, 'in use')}" if c else "absent"
            for c, r in ((first, old), (second, new))
        ]
        if uses[0] != uses[1]:
            yield change_of("data", f"Column {words.short(name)}", uses[0], uses[1], "changed")
        elif first and second and abs(first.missing_share - second.missing_share) >= 0.02:
            missing = share_shift(old, new, (first.missing_share, second.missing_share))
            if missing.direction(0.01 / len(after_columns)):
                yield change_of("data", f"Missing in {words.short(name)}", *percents(missing), "changed")
    for name, value in new.provenance.options.items():
        if (earlier := old.provenance.options.get(name)) != value:
            was, now = (
                "not set" if option in (None, []) else words.short(str(option), 80) for option in (earlier, value)
            )
            yield change_of("data", f"Option {name}", was, now, "changed")
