"""Findings about the training rows, and about time."""

from auditor import words
from auditor.report import phrases
from auditor.report.wording.evidence import each
from auditor.report.wording.family import Family, Text, titled
from auditor.results.facts.model import ScoreDrift
from auditor.results.stability import HIGH_PSI, NOTED_PSI, Overlap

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
        return titled(f"{copies} {verb} in the training file too.", "They match in every shared feature.", action)
    if found.id_column:
        return titled(f"No audited row, and no value of {column}, is in the training file.", "")
    if 2 * found.alike > found.rows:
        return titled(
            "The features cannot tell whether the audited rows are in the training file.",
            f"{phrases.percent(found.alike / found.rows)} have a match there, but these features take so few values "
            "that different cases match too.",
            "Put a column that marks each case in both files, and name it with --id.",
        )
    return titled(
        "No audited row is a copy of a training row.",
        "No column in both files marks people, so those were not compared.",
    )


@FAMILY.finding("score-drift")
def score_drift(drift: ScoreDrift) -> Text:
    baseline, psi = phrases.baseline(drift.baseline), phrases.psi(drift.psi)
    if not drift.has_shifted:
        largest = f"The largest PSI is {psi}, in {drift.period.name}" if drift.period else f"Their PSI is {psi}"
        by_chance = ", which so few rows can give by chance" * (drift.psi >= NOTED_PSI)
        return titled(f"The scores show no clear shift from {baseline}.", f"{largest}{by_chance}.")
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
        f"The scores {title}.",
        " ".join(said),
        f"Find out what changed{f' in {words.names(drift.moved, 3)}' * bool(drift.moved)}, and check the "
        "threshold and the calibration on recent rows.",
    )
