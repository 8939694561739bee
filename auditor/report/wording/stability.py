"""Findings about the training rows, and about time."""

from auditor import words
from auditor.report import phrases
from auditor.report.wording.evidence import each
from auditor.report.wording.family import Family, Text, titled
from auditor.results.facts.model import RiskDrift, ScoreDrift
from auditor.results.stability import HIGH_PSI, NOTED_PSI, Overlap, TrainingData

FAMILY = Family()


@FAMILY.finding("train-overlap")
def overlap(found: Overlap) -> Text:
    action = "Leave them out of the audited file, or split by person. Until then, the figures may be too good."
    copies = f"{words.counted(found.copies, 'audited row')} ({phrases.percent(found.copies / found.rows)})"
    column = words.quoted(str(found.id_column))
    if found.people and found.their_rows and found.their_rows > found.copies:
        return titled(
            f"The training file shares {words.counted(found.people, 'value')} of {column} with the audited one.",
            f"They have {phrases.percent(found.their_rows / found.rows)} of the audited rows, so the model has seen "
            "those people." + f" The file also holds copies of {copies}." * bool(found.copies),
            action,
        )
    if found.copies:
        verb = words.agree(found.copies, "is", "are")
        return titled(f"{copies} {verb} in the training file too.", "They match too closely for chance.", action)
    if found.id_column and not found.lacks:
        return titled(f"No audited row, and no value of {column}, is in the training file.", "")
    if 2 * found.alike > found.rows:
        return titled(
            "The features cannot tell whether the audited rows are in the training file.",
            f"{phrases.percent(found.alike / found.rows)} have a match there, but these features take so few values "
            "that different cases match too.",
            "Put a column that marks each case in both files, and name it with --id.",
        )
    return titled(
        "No audited row is a copy of a training row, but people were not compared.",
        f"The training file lacks {words.quoted(found.lacks)}."
        if found.lacks
        else "No column in both files marks them.",
        f"Add {words.quoted(found.lacks)} to the training file." if found.lacks else None,
    )


@FAMILY.finding("training-drop")
def training_drop(training: TrainingData) -> Text:
    before, after, drop = training.train.roc_auc, training.audited.roc_auc, training.roc_auc_drop
    assert before and after and drop
    areas = f"ROC AUC is {before.value:.2f} on the training rows and {after.value:.2f} on the audited ones."
    low, value, high = map(phrases.thousandths, (drop.low, drop.value, drop.high))
    interval = f"The drop is {value} (95% interval {low} to {high})."
    if not training.has_dropped:
        return titled(areas, interval)
    return titled(
        "The model does much worse than on its training rows.",
        f"{areas} {interval}",
        "It has overfitted, or the population has changed. Quote only the audited figures, and find out which.",
    )


@FAMILY.finding("calibration-drift")
def calibration_drift(drift: RiskDrift) -> Text:
    ratio, baseline = drift.ratio, phrases.baseline(drift.baseline)
    when = f", in {words.listing(drift.periods, 3)}" * bool(drift.periods)
    where = f"In {drift.periods[-1]} there" if drift.periods else "There"
    action = "Find out what changed, then recalibrate the scores and choose the threshold again."
    if not drift.baseline:
        weights = f"as {words.names(drift.unused_weights)} suggests, " * bool(drift.unused_weights)
        action = f"If the training rows were sampled down, {weights}name their --weight. Otherwise recalibrate."
    return titled(
        f"The same score means a {'higher' if ratio.value > 1 else 'lower'} risk than in {baseline}{when}.",
        f"{where} are {ratio.value:.2f} times as many positives as expected (95% interval {ratio.low:.2f} to "
        f"{ratio.high:.2f})." + " The latest periods with outcomes do not show it." * (not drift.lasts),
        action,
    )


@FAMILY.finding("score-drift")
def score_drift(drift: ScoreDrift) -> Text:
    output = "decisions" if drift.of_decisions else "scores"
    baseline, psi = phrases.baseline(drift.baseline), phrases.psi(drift.psi)
    if not drift.has_shifted:
        largest = f"The largest PSI is {psi}, in {drift.period.name}" if drift.period else f"Their PSI is {psi}"
        by_chance = ", which so few rows can give by chance" * (drift.psi >= NOTED_PSI)
        return titled(f"The {output} show no clear shift from {baseline}.", f"{largest}{by_chance}.")
    said = [f"Their PSI{' there' * bool(drift.period)} is {psi}; the limit is {HIGH_PSI}."]
    if drift.worst and drift.worst is not drift.period:
        said.append(f"It reaches {phrases.psi(drift.worst.score_psi)} in {drift.worst.name}.")
    if drift.moved:
        said.append(f"What moved, by PSI: {each(drift.moved, phrases.psi, 4)}.")
    else:
        said.append(
            "No column moved as clearly."
            + " A model that fits its own rows this closely scores them differently too." * drift.is_in_sample
        )
    if drift.psi >= HIGH_PSI:
        title = f"have shifted from {baseline}" + (
            f", and first breach the limit in {drift.period.name}" if drift.period else ""
        )
    else:
        title = f"have shifted a little from {baseline}" + (f", first in {drift.period.name}" if drift.period else "")
    return titled(
        f"The {output} {title}.",
        " ".join(said),
        f"Find out what changed{f' in {words.names(drift.moved, 3)}' * bool(drift.moved)}, and check the "
        "threshold and the calibration on recent rows.",
    )
