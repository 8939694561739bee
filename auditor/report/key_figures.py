"""The row of large figures on page 1. No rate here comes from counts, which are unweighted."""

from typing import NamedTuple

from auditor import words
from auditor.report import basis, lead, phrases, segments, selection, sentences
from auditor.results import Result
from auditor.results.model import OperatingPoint


class KeyFigure(NamedTuple):
    value: str
    label: str
    note: str

    @property
    def width(self) -> float:
        """Roughly, in characters of the note."""
        return 4 + max(min(2.2 * len(self.value), 18), 1.1 * min(len(self.label), 16), min(len(self.note), 18), 10)


def key_figures(result: Result) -> list[KeyFigure]:
    if lead.speaks_of_selection(result):
        return [_rows(result), *_selection(result), _open_findings(result)]
    figures = [_rows(result)]
    if imbalance := result.imbalance:
        note = f"{phrases.ratio(imbalance.ratio)}, {imbalance.severity}"
        figures.append(KeyFigure(phrases.percent(imbalance.positive_rate), "positive", note))
    if result.operating_point:
        return figures + _model(result)
    passed = sum(finding.status == "pass" for finding in result.findings)
    return [*figures, _open_findings(result), KeyFigure(words.count(passed), "checks passed", "listed under Data")]


def _rows(result: Result) -> KeyFigure:
    data, rows = result.data, result.data.rows_audited
    if basis.partly_labelled(result):
        rows, note = rows + data.rows_left_out.get("no label", 0), f"{words.count(rows)} with an outcome"
    elif data.weighting and data.weighting.kind == "count":
        note = f"in {words.counted(data.weighting.lines, 'line')}"
    elif data.weighting:
        note = f"{words.count(data.weighting.effective_rows)} effective"
    elif result.subject == "reference_model":
        note = words.counted(len(data.features), "feature")
    else:
        note = words.counted(len(data.columns), "column")
    return KeyFigure(words.count(rows), f"{basis.unit(result)}s", note)


def _open_findings(result: Result) -> KeyFigure:
    notes = sum(finding.status == "note" for finding in result.findings)
    opened = len(result.open_findings)
    return KeyFigure(
        words.count(opened), words.agree(opened, "open finding", "open findings"), words.counted(notes, "note")
    )


def _selection(result: Result) -> list[KeyFigure]:
    rate, share, word = selection.overall(result)
    interval = f"interval {phrases.percent(rate.low)} to {phrases.percent(rate.high)}" if rate else "of all rows"
    figures = [KeyFigure(phrases.percent(share), word, interval)]
    if (leading := lead.selection(result)) and (table := leading[1]):
        by = f"by {words.short(leading[0].attribute, 24)}"
        if (behind := segments.behind(result)) and behind.table:
            table, by = behind.table, f"in {words.short(behind.segment, 24)}"
        figures.append(KeyFigure(phrases.impact_ratio(table.lowest_ratio, table.least_ratio), "lowest ratio", by))
    if (
        result.selection
        and (flagged := result.selection.unlabelled_if_flagged)
        and (others := result.selection.unlabelled_if_not)
    ):
        note = f"others: {phrases.percent(others.value)}"
        figures.append(KeyFigure(phrases.percent(flagged.value), "of flagged lack an outcome", note))
    return figures


def _model(result: Result) -> list[KeyFigure]:
    point, ranking, economics, costs = result.operating_point, result.ranking, result.economics, result.costs
    assert point and ranking and economics and costs
    figures = [
        KeyFigure(phrases.figure(point.auc_pr.value), "AUC-PR", f"chance: {phrases.figure(ranking.chance)}")
        if point.auc_pr
        else KeyFigure(phrases.percent(point.recall), "recall", f"false alarms: {phrases.percent(point.fpr)}")
    ]
    if point.auc_pr:
        rivals = [each.roc_auc.value for each in result.versus if each.has_scores]
        against = f"{'best ' * (len(rivals) > 1)}rival: {phrases.figure(max(rivals))}" if rivals else "chance: 0.50"
        figures.append(KeyFigure(phrases.figure(ranking.roc_auc.value), "ROC AUC", against))
    if point.threshold is not None:
        note = "costs assumed" if costs.assumed else f"costs {phrases.ratio(costs.fn / costs.fp)}"
        figures.append(KeyFigure("≤ " * point.lower_is_positive + words.exact(point.threshold), "threshold", note))
    figures.append(_flags(point, basis.partly_labelled(result)))
    if (saving := economics.stated_saving) and ranking.skill:
        figures.append(
            KeyFigure(
                phrases.rounded(abs(saving.value), sentences.currency(result)),
                "saved" if saving.value >= 0 else "lost",
                "against random flags" if economics.saving_within_capacity else "against no model",
            )
        )
    return figures


def _flags(point: OperatingPoint, partly_labelled: bool) -> KeyFigure:
    rarer = min(point.selection, 1 - point.selection)
    base = next((base for base in (100, 1_000) if base * rarer >= 3 - 1e-9 or not rarer), 10_000)
    # How many of all flags are right is unknown where some have no outcome.
    known = "right, where known" if partly_labelled else "of them right"
    note = "none is flagged" if point.precision is None else f"{phrases.percent(point.precision)} {known}"
    return KeyFigure(f"{base * point.selection:,.0f}", f"flags in {base:,}", note)
