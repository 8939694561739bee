"""How rare is the outcome, and what do the decisions cost?"""

from auditor.analyses.costs import findings
from auditor.analyses.costs.economics import describe_economics, saving_of
from auditor.analyses.costs.explorer import describe_explorer
from auditor.analyses.costs.ratios import describe_costs, describe_imbalance
from auditor.analyses.evidence import Analysis, Answer, Evidence


def imbalance(evidence: Evidence) -> Answer:
    population = evidence.data.population
    return Answer({"imbalance": describe_imbalance(*population.by_class(population.weight))}, [])


def answer(evidence: Evidence) -> Answer:
    scored, spec = evidence.audited.scored, evidence.data.spec
    costs, saving = describe_costs(spec, scored.judged), saving_of(scored)
    economics = describe_economics(scored, costs, None if costs.assumed else saving, spec.has_scores)
    found = [
        *findings.missed_aim_findings(scored),
        findings.benefit_finding(evidence, economics, costs, saving),
        *([findings.assumed_costs_finding(costs)] if costs.assumed else []),
    ]
    return Answer({"costs": costs, "economics": economics}, found)


def explorer(evidence: Evidence) -> Answer:
    scored, judged = evidence.audited.scored, evidence.data.spec.judged_metrics
    return Answer({"explorer": describe_explorer(scored, evidence.sections["costs"], judged)}, [])


IMBALANCE = Analysis(imbalance, needs=("outcomes",))
ANALYSIS = Analysis(answer, needs=("model", "outcomes"))
EXPLORER = Analysis(explorer, needs=("scores", "outcomes"))
