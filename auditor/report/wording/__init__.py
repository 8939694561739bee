"""Every sentence that a result stores. It is loaded by each audit, so it imports no drawing library."""

from auditor.report.wording.checklist import walk_checklist
from auditor.report.wording.findings import word_finding
from auditor.report.wording.reasons import spell, spelled
from auditor.results import Result
from auditor.results.codes import identifiers
from auditor.results.facts import Ruling

__all__ = ["put_into_words", "spell"]


def put_into_words(draft: Result, ruling: Ruling) -> Result:
    """Words the draft's sections, and adds the verdict, the findings and the checklist."""
    findings = [word_finding(finding, draft) for finding in ruling.findings]
    result = spelled(draft).model_copy(
        update={
            "verdict": ruling.verdict,
            "findings": [
                f.model_copy(update={"id": id}) for f, id in zip(findings, identifiers(findings), strict=True)
            ],
            "looser_policy": [spell(way) for way in ruling.looser],
        }
    )
    return result.model_copy(update={"checklist": walk_checklist(result)})
