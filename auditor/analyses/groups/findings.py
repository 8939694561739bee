"""Each gap's verdict, in words."""

from auditor import words
from auditor.results.basics import FOUR_FIFTHS, METRIC_NAMES, Finding, Metric, Status
from auditor.results.groups import Attribute, Gap

_DENOMINATORS: dict[Metric, str] = {
    "recall": "positives",
    "fpr": "negatives",
    "precision": "flagged rows",
    "selection": "rows",
}


def gap_findings(attributes: list[Attribute], may_fail: bool) -> list[Finding]:
    """`may_fail` is true only for the user's own model, at an operating point that the user set."""
    if not attributes:
        message = "No group column was named, so nothing was compared between groups."
        return [
            Finding(
                code="recall-gap",
                status="skipped",
                title="Groups were not compared.",
                message=message,
                action="Name one with --group.",
                section="groups",
            )
        ]
    return [_finding(attribute, gap, may_fail) for attribute in attributes for gap in attribute.gaps if gap.verdict]


def unjudged_ratio_findings(attributes: list[Attribute]) -> list[Finding]:
    """Selection gets a verdict only on request, but a ratio under four-fifths must not pass unseen."""
    return [
        Finding(
            code="four-fifths",
            status="note",
            columns=attribute.columns,
            title=(
                title := f"{words.quoted(table.lowest_group)} gets the favourable decision {table.lowest_ratio:.2f} "
                f"times as often as {words.quoted(table.reference_group)} ({words.short(attribute.attribute)})."
            ),
            message=f"{title} That is under four-fifths. Selection rates were not judged, so it does not count.",
            action="That is under four-fifths, and was not judged. For a verdict, add --metric selection.",
            section="groups",
        )
        for attribute in attributes
        if len(attribute.columns) == 1
        and (gap := attribute.gap("selection"))
        and not gap.verdict
        and (gap.low or 0) > 0
        for table in attribute.four_fifths
        if table.basis == "decisions" and table.lowest_ratio < FOUR_FIFTHS
    ]


def _finding(attribute: Attribute, gap: Gap, may_fail: bool) -> Finding:
    status: Status
    action = None
    if gap.is_detected:
        status = "fail" if gap.verdict == "fail" and may_fail else "review"
        title, message = _detected(attribute, gap)
        price = " and at what closing the gap would cost" if attribute.what_ifs else ""
        action = f"Look at the likely causes{price}; then fix it or record why it is acceptable."
        if len(attribute.columns) > 1:
            action = "Check whether the single columns already explain it, or this combination is treated differently."
    elif gap.verdict == "pass":
        status = "pass"
        title, message = _passed(attribute, gap)
    else:
        # Crossing two columns nearly always leaves some cell too small; that alone should not hold up a review.
        status = "review" if len(attribute.columns) == 1 else "note"
        title, message, action = _unsettled(attribute, gap)
    if gap.not_assessed:
        message += f" Too small to assess: {words.names(gap.not_assessed)}."
    return Finding(
        code=f"{gap.metric}-gap",
        status=status,
        columns=attribute.columns,
        title=title,
        message=message,
        action=action,
        section="groups",
        unsettled=gap.verdict == "too_little_data",
    )


def _pair(attribute: Attribute, gap: Gap) -> str:
    lower, higher = attribute.pair_of(gap)
    return (
        f"{words.percent(lower)} for {words.quoted(str(gap.lower_group))} and "
        f"{words.percent(higher)} for {words.quoted(str(gap.higher_group))}"
    )


def _detected(attribute: Attribute, gap: Gap) -> tuple[str, str]:
    metric, column = METRIC_NAMES[gap.metric].capitalize(), words.short(attribute.attribute)
    lower, higher = words.quoted(str(gap.lower_group)), words.quoted(str(gap.higher_group))
    title = (
        f"{metric} is higher for {higher} than for {lower}"
        if gap.metric == "fpr"
        else f"{metric} is lower for {lower} than for {higher}"
    )
    tolerance = f"the tolerance of {words.points(gap.tolerance)}"
    if gap.ratio and gap.metric == "fpr":
        judgement = f"One rate is at least {gap.ratio.low:.1f} times the other, which counts as a gap at any size."
    elif gap.ratio:
        side = "flagged" if gap.ratio_side == "positive" else "not flagged"
        certainty = "clearly under" if gap.verdict == "fail" else "under"
        judgement = f"For being {side}, the ratio of the two is {1 / gap.ratio.value:.2f}, {certainty} four-fifths."
    elif gap.verdict == "fail":
        judgement = f"The whole interval is beyond {tolerance}."
    else:
        judgement = f"The gap is more than chance, and its estimate is beyond {tolerance}."
    size = words.gap(gap.value, gap.low, gap.high, gap.tolerance)
    return f"{title} ({column}).", f"{metric} by {column} is {_pair(attribute, gap)}: {size}. {judgement}"


def _passed(attribute: Attribute, gap: Gap) -> tuple[str, str]:
    metric, column = METRIC_NAMES[gap.metric].capitalize(), words.short(attribute.attribute)
    return (
        f"{metric} by {column} is within the tolerance.",
        f"{metric} by {column} is within the tolerance of {words.points(gap.tolerance)}: the widest gap is "
        f"{words.points(gap.value)}, and one over {words.points(gap.largest_not_ruled_out, gap.tolerance)} is ruled "
        "out.",
    )


def _unsettled(attribute: Attribute, gap: Gap) -> tuple[str, str, str]:
    metric, column = METRIC_NAMES[gap.metric], words.short(attribute.attribute)
    if gap.obstacle:
        action = (
            "Name a column with two or more groups of some size."
            if gap.value is None
            else "Choose an operating point that flags some rows and not others, or check the costs."
        )
        return (
            f"{metric.capitalize()} by {column} cannot be judged.",
            f"{metric.capitalize()} by {column} cannot be judged. {gap.obstacle}",
            action,
        )
    message = (
        f"There is too little data to tell whether {metric} by {column} is within the tolerance of "
        f"{words.points(gap.tolerance)}. "
        f"It is {_pair(attribute, gap)}, and a gap of up to {words.points(gap.largest_not_ruled_out, gap.tolerance)} "
        "is not ruled out."
    )
    if gap.within_tolerance:
        message += f" Shown to be within the tolerance of each other: {words.names(gap.within_tolerance)}."
    unit = _DENOMINATORS[gap.metric]
    needs = [f"{words.count(rows)} for {words.quoted(name)}" for name, rows in gap.still_needed.items() if rows]
    if needs:
        message += f" More {unit} needed, if the groups are in truth alike: about {words.listing(needs, 4)}."
    if close := [name for name, rows in gap.still_needed.items() if not rows]:
        message += f" For {words.names(close, 3)} the gap lies too near the tolerance to say how many would settle it."
    short_of = words.names(gap.still_needed, 3) or "the smaller groups"
    return (
        f"Too little data to judge {metric} by {column}.",
        message,
        f"Collect more {unit} for {short_of}, or accept that a gap of up to "
        f"{words.points(gap.largest_not_ruled_out, gap.tolerance)} is not ruled out.",
    )
