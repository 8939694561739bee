"""What the report says of the protected columns that nobody named."""

from auditor import words
from auditor.report import lead
from auditor.results import Result
from auditor.results.groups import Attribute


def outcome(result: Result, attribute: Attribute) -> str:
    views = [view for view in result.fairness if view.columns == attribute.columns]
    verdicts = {gap.verdict for view in views for gap in view.gaps if gap.verdict}
    found = {finding.code for view in views for finding in lead.findings_about(result, view)}
    if verdicts & {"fail", "gap_detected"} or "unnamed-group" in found:
        return "gap found"
    if any(table.below for table in attribute.allocations):
        return "a low ratio"
    if attribute.unskilled or attribute.miscalibrated:
        return "no skill in a group" if attribute.unskilled else "scores differ in meaning"
    if not verdicts:
        return "no low ratio found" if any(table.impacts for table in attribute.allocations) else "not judged"
    return "within tolerance" if verdicts == {"pass"} else "no gap found, but not ruled out"


def use(result: Result, attribute: Attribute) -> str:
    return {True: "reads it", False: "does not read it", None: "not known"}[_is_read(result, attribute)]


def _is_read(result: Result, attribute: Attribute) -> bool | None:
    fitted = result.provenance.file("model")
    return attribute.attribute in fitted.columns if fitted else attribute.read_by_model


def summary(result: Result) -> str:
    if not (columns := result.screened_columns):
        return ""
    by_outcome: dict[str, list[str]] = {}
    for attribute in columns:
        by_outcome.setdefault(outcome(result, attribute), []).append(attribute.attribute)
    found = "; ".join(f"{words.names(names, 8)} ({said})" for said, names in by_outcome.items())
    return f"Protected columns that were not named: {found}. {_use(result, columns)}".strip()


def _use(result: Result, columns: list[Attribute]) -> str:
    them = words.agree(len(columns), "it", "them")
    if result.subject == "data_only":
        return f"Name {them} with --group to compare outcomes in full."
    if result.subject != "reference_model" and not result.provenance.file("model"):
        return f"The audit cannot tell whether your model reads {them}."
    read = [attribute.attribute for attribute in columns if _is_read(result, attribute)]
    if not read:
        return f"The model does not read {them}."
    return f"The model reads {them if len(read) == len(columns) else 'only ' + words.names(read)}."
