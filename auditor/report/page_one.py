"""What page 1 says. It must stand alone, and be true for every result."""

from auditor import words
from auditor.report import basis, group_gaps, harms, lead, phrases, selection, sentences
from auditor.results import Result
from auditor.results.basics import METRIC_NAMES, Finding, Metric
from auditor.results.groups import Attribute
from auditor.results.model import Point

_TELLING_ROC_AUC = 0.6


def title(result: Result) -> str:
    """It says what kind of review this is."""
    if result.review.title:
        return words.short(result.review.title, 120)
    if result.subject == "data_only":
        return "Data quality check"
    if basis.selection_leads(result):
        return "Selection audit"
    if result.versus:
        return "Model comparison and audit"
    return "Data quality and fairness audit" if result.subject == "reference_model" else "Model and fairness audit"


def date(result: Result) -> str:
    return f"{result.provenance.created.day} {result.provenance.created:%B %Y}"


def for_house_style(result: Result) -> dict[str, str]:
    own = {name: getattr(result.review, name) for name in ("model_name", "model_version", "owner", "purpose", "logo")}
    own |= {"title": title(result), "verdict": sentences.VERDICTS[result.verdict], "date": date(result)}
    own |= {"data": result.data.name, "digest": result.digest}
    return {name: words.printable(text or "") for name, text in own.items()}


def subject(result: Result) -> str:
    options = result.provenance.options
    score, decisions = (words.quoted(str(options.get(name))) for name in ("score", "prediction"))
    if fitted := result.provenance.file("model"):
        made = f", and the decisions in {decisions}" if options.get("prediction") else ""
        return f"Audited: your own fitted model, {words.quoted(fitted.name)}{made}."
    trained_on = words.quoted(train.name) if (train := result.provenance.file("train")) else "this data"
    return {
        "reference_model": f"Audited: a reference model trained on {trained_on}. It is not your production model.",
        "supplied_scores": f"Audited: your own model, from its scores in {score}.",
        "supplied_predictions": f"Audited: your own model, from its decisions in {decisions}"
        + (f" and its scores in {score}." if options.get("score") else "."),
        "data_only": "Checked: the data alone. No model was trained or audited.",
    }[result.subject]


def definitions(result: Result) -> list[str]:
    """What is needed to read the figures at all."""
    data, said = result.data, []
    is_defined = not result.selection and selection.meaning(result)
    if data.target and result.imbalance and not is_defined:
        values = words.listing(map(words.quoted, data.positive_values), 4, "or")
        said.append(f"A positive is a row where {words.quoted(data.target)} is {values}.")
    if basis.selection_leads(result) or lead.has_impacts(result):
        said.append(selection.meaning(result))
    return list(filter(None, [*said, basis.rows_or_people(result), basis.exclusions(result), basis.weighting(result)]))


def scope(result: Result) -> str:
    """For the verdict's own line: a pass without groups says nothing of fairness."""
    if result.named_columns:
        return ""
    return "with no groups named" if result.fairness else "with no groups compared"


def headline(result: Result) -> list[str]:
    """It opens with what set the verdict."""
    first, said = lead.finding(result), _overview(result)
    is_said = first and lead.speaks_of_selection(result) and lead.gap_behind(result, first)
    if first is None or is_said or first.code == "selective-labels":
        return said
    if first.code in lead.SELECTION_CODES and lead.speaks_of_selection(result):
        said = [sentence for sentence in said if sentence != selection.by_group(result)]
    if lead.is_of_a_ratio(result, first):  # the gaps in error rates come with it, and are listed below
        said = [sentence for sentence in said if sentence != group_gaps.groups(result)]
    needed = ""
    if behind := lead.gap_behind(result, first):
        opening, needed = group_gaps.groups(result), harms.still_needed(behind[1], 3)
    elif first.code == "no-skill" and first.status == "fail" and result.ranking and not result.ranking.skill:
        opening = sentences.no_skill(result)
    elif (
        first.status == "inconclusive"
        or first.attribute
        or first.section in ("groups", "segments", "subgroups", "versus", "stability")
    ):
        opening = f"{first.title} {sentences.evidence(first)}"
    else:
        opening = first.title
    repeated = {opening, sentences.no_skill(result) if first.code == "no-skill" else ""}
    return [f"{opening} {needed}".strip(), *(sentence for sentence in said if sentence not in repeated)]


def _overview(result: Result) -> list[str]:
    point, ranking = result.operating_point, result.ranking
    if lead.speaks_of_selection(result):
        return selection.headline(result)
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
    known = ", where the outcome is known" if basis.partly_labelled(result) and 0 < point.selection < 1 else ""
    return [f"{sentences.operating_point(result)} the model {found}{known}.", group_gaps.groups(result)]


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
    point = result.operating_point
    uses_costs = not result.selective_labels or (point and point.rule == "lowest_cost")
    if result.costs and result.costs.assumed and uses_costs:
        ratio = phrases.dearer(result.costs.fn / result.costs.fp)
        notes.append(f"Costs are an assumption: none were given, so the audit takes it that {ratio}.")
    if (
        (validation := result.validation)
        and validation.rows_judged < result.data.rows_audited
        and validation.time_column
    ):
        latest = result.selection.rows if result.selection and basis.partly_labelled(result) else validation.rows_judged
        notes.append(
            f"The model's figures are for the {latest:,} latest rows; the earlier ones "
            f"{'trained it' if validation.learner else 'chose the threshold'}."
        )
    if validation and (validation.roc_auc_of_rows or 0) >= _TELLING_ROC_AUC:
        notes.append(
            f"The number of a person's rows alone has a ROC AUC of {validation.roc_auc_of_rows:.2f}. More rows give a "
            "higher top score, so these figures flatter the model."
        )
    economics = result.economics
    if economics and economics.saving and economics.cheapest_saving and economics.cheapest_saving.low > 0:
        notes.append(sentences.cheapest_threshold(result))
    notes += [basis.sample(result), basis.left_out(result)]
    unassessed = [
        f"{words.names(names, 4)} ({words.short(attribute.attribute)})"
        for attribute in result.named_columns
        if (names := _unassessed(result, attribute))
    ]
    if unassessed:
        notes.append(f"Too small to assess in full: {'; '.join(unassessed)}.")
    return list(filter(None, notes))


def _unassessed(result: Result, attribute: Attribute) -> list[str]:
    named = {name for gap in attribute.gaps for name in gap.not_assessed}
    named |= {g.name for g in attribute.groups if (g.positives if result.imbalance else g.selection) is None}
    return [g.name for g in attribute.groups if attribute.gaps and g.name in named]


def leaned_on(result: Result) -> str:
    """The one question about a model that no check can answer."""
    if not (result.ranking and result.ranking.skill and result.ranking.reliance):
        return ""
    leading = list(result.ranking.reliance)[:3]
    return (
        f"The model leans most on {words.names(leading)}. Is {words.agree(len(leading), 'it', 'each')} known at the "
        "moment of decision? If not, these figures are too good."
    )


def rates_behind(result: Result, finding: Finding) -> str:
    """For a detected gap, its two rates in the order of the finding's title."""
    if not (behind := lead.gap_behind(result, finding)) or not behind[1].is_detected:
        return ""
    attribute, gap = harms.as_told(*behind)
    pair = attribute.pair_of(gap)[:: -1 if gap.metric == "fpr" else 1]
    rates = (gap.harm.rate, gap.harm.other_rate) if gap.harm else pair
    among = ", in rows with an outcome" if result.selective_labels and gap.metric != "selection" else ""
    return " against ".join(map(phrases.percent, rates)) + f"{group_gaps.ratio_behind(gap)}{among}. "


def action(shown: list[Finding], finding: Finding) -> str:
    """Only the first gap says how to search for a fairer model."""
    own, search, rest = (finding.action or "").partition(" --alternatives")
    is_said = any(search in (earlier.action or "") for earlier in shown[: shown.index(finding)])
    return own if is_said else own + search + rest


def looser_policy(result: Result) -> str:
    more = len(result.looser_policy) - 4
    ways = "; ".join(result.looser_policy[:4] + [f"and {more} more"] * (more > 0))
    return f"The policy is looser than the default: {ways}." if result.looser_policy else ""


def group_chart(attribute: Attribute, metric: Metric | None) -> str:
    column, gap = words.short(attribute.attribute), attribute.gap(metric) if metric else None
    if metric is None:
        return f"Outcome rate by {column}"
    if gap and gap.is_detected:
        name, direction = (gap.higher_group, "higher") if metric == "fpr" else (gap.lower_group, "lower")
        if gap.harm:
            name, direction = gap.harm.group, "higher" if gap.harm.rate > gap.harm.other_rate else "lower"
        return f"{METRIC_NAMES[metric].capitalize()} by {column} is {direction} for {words.quoted(str(name))}"
    return f"{METRIC_NAMES[metric].capitalize()} by {column}" + (
        f": {'cannot be judged' if gap.obstacle else group_gaps.GAP_VERDICTS[gap.verdict]}"
        if gap and gap.verdict
        else ""
    )
