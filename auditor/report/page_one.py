"""What page 1 says. It must stand alone, and be true for every result."""

from typing import NamedTuple

from auditor import words
from auditor.report import phrases, sentences
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Finding, Metric
from auditor.results.codes import GAP_CODES
from auditor.results.groups import Attribute
from auditor.results.model import Point


class KeyFigure(NamedTuple):
    value: str
    label: str
    note: str


def subject(result: Result) -> str:
    options = result.provenance.options
    score, decisions = (words.quoted(str(options.get(name))) for name in ("score", "prediction"))
    return {
        "reference_model": "Audited: a reference model trained on this data. It is not your production model.",
        "supplied_scores": f"Audited: your own model, from its scores in {score}.",
        "supplied_predictions": f"Audited: your own model, from its decisions in {decisions}"
        + (f" and its scores in {score}." if options.get("score") else "."),
        "data_only": "Checked: the data alone. No model was trained or audited.",
    }[result.subject]


def positives(result: Result) -> str:
    values = words.listing(map(words.quoted, result.data.positive_values), 4, "or")
    return f"A positive is a row where {words.quoted(result.data.target)} is {values}." if result.data.target else ""


def headline(result: Result) -> list[str]:
    point, ranking = result.operating_point, result.ranking
    if point is None or ranking is None:
        return [sentences.data(result)]
    if not ranking.skill:
        return [
            sentences.no_skill(result),
            *_one_answer(ranking.beside_dummy(point)),
            "Its threshold, costs and rates by group should not be relied on.",
        ]
    outcome = result.review.outcome
    if point.selection in (0, 1):
        found = (
            f"flags {'every row' if point.selection else 'no row'}, so it finds "
            f"{'all' if point.selection else 'none'} of the {outcome}"
        )
    else:
        found = (
            f"finds {phrases.percent(point.recall)} of {outcome} (recall), and {phrases.percent(point.precision)} of "
            "its flags are right"
        )
        if ranking.chance > 0.5:  # most flags would be right whatever the model did
            found += (
                f" (guessing gives {phrases.percent(ranking.chance)}). It clears {phrases.percent(point.specificity)} "
                "of negatives"
            )
    return [f"{sentences.operating_point(result)} the model {found}.", sentences.groups(result)]


def _one_answer(point: Point) -> list[str]:
    if (share := max(point.selection, 1 - point.selection)) < 0.8:
        return []
    answer = "positive" if point.selection > 0.5 else "negative"
    at = "" if point.threshold is None else f" at threshold {words.exact(point.threshold)}"
    return [
        (
            f"Its accuracy of {phrases.percent(point.accuracy)}{at} comes from calling {phrases.percent(share)} of "
            f"rows {answer}."
        )
    ]


def caveats(result: Result) -> list[str]:
    """What a reader of page 1 alone must not miss."""
    notes = [result.review.data_note] if result.review.data_note else []
    if result.costs and result.costs.assumed:
        ratio = phrases.dearer(result.costs.fn / result.costs.fp)
        notes.append(f"Costs are an assumption: none were given, so the audit takes it that {ratio}.")
    if (
        (validation := result.validation)
        and validation.rows_judged < result.data.rows_audited
        and validation.time_column
    ):
        notes.append(
            f"The model's figures are for the {validation.rows_judged:,} latest rows; the earlier ones "
            f"{'trained it' if validation.learner else 'chose the threshold'}."
        )
    economics = result.economics
    if economics and economics.saving and economics.cheapest_saving and economics.cheapest_saving.low > 0:
        notes.append(sentences.cheapest_threshold(result))
    if result.data.sample_rows:
        notes.append(sentences.sample(result))
    if left_out := sum(result.data.rows_left_out.values()):
        notes.append(
            f"{words.counted(left_out, 'row')} of {result.data.rows:,} {words.agree(left_out, 'was', 'were')} left out."
        )
    unassessed = [
        f"{words.names(names, 4)} ({words.short(attribute.attribute)})"
        for attribute in result.fairness
        if len(attribute.columns) == 1 and (names := _unassessed(attribute))
    ]
    if unassessed:
        notes.append(f"Too small to assess in full: {'; '.join(unassessed)}.")
    return notes


def _unassessed(attribute: Attribute) -> list[str]:
    named = {name for gap in attribute.gaps for name in gap.not_assessed}
    return [g.name for g in attribute.groups if attribute.gaps and (g.name in named or g.positives is None)]


def leaned_on(result: Result) -> str:
    """The one question about a reference model that no check can answer."""
    if not (result.ranking and result.ranking.skill and result.ranking.reliance):
        return ""
    leading = list(result.ranking.reliance)[:3]
    return (
        f"The model leans most on {words.names(leading)}. Is {words.agree(len(leading), 'it', 'each')} known at the "
        "moment of decision? If not, these figures are too good."
    )


def rates_behind(result: Result, finding: Finding) -> str:
    """For a detected gap, its two rates in the order of the finding's title."""
    for attribute in result.fairness:
        for gap in attribute.gaps:
            if (finding.code, finding.columns) == (GAP_CODES[gap.metric], attribute.columns) and gap.is_detected:
                rates = attribute.pair_of(gap)[:: -1 if gap.metric == "fpr" else 1]
                return " against ".join(map(phrases.percent, rates)) + f"{sentences.ratio_behind(gap)}. "
    return ""


def looser_policy(result: Result) -> str:
    more = len(result.looser_policy) - 4
    ways = "; ".join(result.looser_policy[:4] + [f"and {more} more"] * (more > 0))
    return f"The policy is looser than the default: {ways}." if result.looser_policy else ""


def key_figures(result: Result) -> list[KeyFigure]:
    data, imbalance, point = result.data, result.imbalance, result.operating_point
    width = (
        words.counted(len(data.features), "feature")
        if result.subject == "reference_model"
        else words.counted(len(data.columns), "column")
    )
    figures = [KeyFigure(words.count(data.rows_audited), "rows", width)]
    if imbalance:
        figures.append(
            KeyFigure(
                phrases.percent(imbalance.positive_rate),
                "positive",
                f"{phrases.ratio(imbalance.ratio)}, {imbalance.severity}",
            )
        )
    if not (point and result.ranking and result.economics and result.costs):
        counted = [sum(f.status == status for f in result.findings) for status in ("note", "pass")]
        return [
            *figures,
            KeyFigure(words.count(len(result.open_findings)), "open findings", words.counted(counted[0], "note")),
            KeyFigure(words.count(counted[1]), "checks passed", "listed under Data"),
        ]
    if point.auc_pr:
        figures.append(
            KeyFigure(phrases.figure(point.auc_pr.value), "AUC-PR", f"chance: {phrases.figure(result.ranking.chance)}")
        )
    else:
        figures.append(
            KeyFigure(phrases.percent(point.recall), "recall", f"false alarms: {phrases.percent(point.fpr)}")
        )
    if point.threshold is not None:
        costs = "costs assumed" if result.costs.assumed else f"costs {phrases.ratio(result.costs.fn / result.costs.fp)}"
        figures.append(KeyFigure("≤ " * point.lower_is_positive + words.exact(point.threshold), "threshold", costs))
    rows = point.tp + point.fp + point.fn + point.tn
    base = next((base for base in (100, 1_000) if base * point.tp >= 3 * rows or not point.tp), 10_000)
    figures.append(
        KeyFigure(
            f"{base * point.selection:,.0f}", f"flags in {base:,}", f"{base * point.tp / rows:,.0f} of them right"
        )
    )
    if (saving := result.economics.stated_saving) and result.ranking.skill:
        figures.append(
            KeyFigure(
                phrases.rounded(abs(saving.value), sentences.currency(result)),
                "saved" if saving.value >= 0 else "lost",
                "against random flags" if result.economics.saving_within_capacity else "against no model",
            )
        )
    return figures


def group_chart(attribute: Attribute, metric: Metric | None) -> str:
    column, gap = words.short(attribute.attribute), attribute.gap(metric) if metric else None
    if metric is None:
        return f"Outcome rate by {column}"
    if gap and gap.is_detected:
        name, direction = (gap.higher_group, "higher") if metric == "fpr" else (gap.lower_group, "lower")
        return f"{METRIC_NAMES[metric].capitalize()} by {column} is {direction} for {words.quoted(str(name))}"
    return f"{METRIC_NAMES[metric].capitalize()} by {column}" + (
        f": {'cannot be judged' if gap.obstacle else sentences.GAP_VERDICTS[gap.verdict]}"
        if gap and gap.verdict
        else ""
    )
