"""Who is in each group, and does the model treat them alike?"""

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.groups.fairness import describe_fairness, describe_outcomes
from auditor.analyses.groups.findings import group_findings


def answer(evidence: Evidence) -> Answer:
    fairness = describe_fairness(evidence) if evidence.model else describe_outcomes(evidence)
    return Answer({"fairness": fairness.shown}, group_findings(evidence, *fairness))


ANALYSIS = Analysis(answer)
