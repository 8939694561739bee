"""Who is in each group, and does the model treat them alike?"""

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.groups.fairness import describe_fairness, describe_outcomes
from auditor.analyses.groups.findings import gap_findings, ratio_findings


def answer(evidence: Evidence) -> Answer:
    if evidence.model is None:
        return Answer({"fairness": describe_outcomes(evidence)}, [])
    spec, fairness = evidence.data.spec, describe_fairness(evidence)
    # Only the user's own model can fail, and only at an operating point that the user set.
    set_by_user = spec.supplied and (spec.rule != "lowest_cost" or bool(evidence.data.target and spec.cost_fn))
    selection_leads = evidence.data.target is None or evidence.selective_labels
    findings = gap_findings(fairness, set_by_user, evidence.selective_labels)
    return Answer({"fairness": fairness}, findings + ratio_findings(fairness, spec.favourable, selection_leads))


ANALYSIS = Analysis(answer)
