"""What is said and shown of what changed between two audits."""

from auditor import words
from auditor.results import Result
from auditor.results.followups import Change, Comparison


def comparison(compared: Comparison) -> str:
    paired = " These seem to be two models on the same rows: one audit with --versus tells them apart far better."
    return _changes(compared) + paired * _two_models_on_one_table(compared.old, compared.new)


def _two_models_on_one_table(old: Result, new: Result) -> bool:
    """The file's hash changes with its scores, so the rows are known by their other columns."""

    def rows(result: Result) -> object:
        outputs = {
            name for r in (old, new) for name, why in r.data.left_out.items() if why in ("score", "prediction", "rival")
        }
        columns = {c.name: (c.distinct, c.missing_share, c.quartiles) for c in result.data.columns}
        shared = {c.name for c in old.data.columns} & {c.name for c in new.data.columns} - outputs
        return result.data.rows, result.data.positives, {name: columns[name] for name in shared}

    return bool(old.ranking and new.ranking and old.ranking.roc_auc != new.ranking.roc_auc and rows(old) == rows(new))


def _changes(compared: Comparison) -> str:
    worse = compared.regressions
    if not worse:
        better = sum(change.reading == "better" for change in compared.changes)
        return "Nothing got worse beyond noise" + (
            f", and {words.counted(better, 'thing')} got better." if better else "."
        )
    first = min(worse, key=lambda change: ("groups", "figures", "findings", "data").index(change.section))
    return (
        f"{words.counted(len(worse), 'thing')} got worse beyond noise. {first.name.rstrip('.')}: from {first.old} to "
        f"{first.new}."
    )


def shown_changes(changes: list[Change], most: int = 24) -> list[Change]:
    """Every regression, and as many of the rest as fit: the worse first, and the noise last."""
    order = ("worse", "better", "changed", "noise", "same")
    ranked = sorted(changes, key=lambda change: order.index(change.reading))
    return ranked[: max(most, sum(change.reading == "worse" for change in changes))]
