"""How rare is the outcome, and what do the decisions cost?"""

from auditor.analyses.costs import findings
from auditor.analyses.costs.economics import describe_economics
from auditor.analyses.costs.explorer import describe_explorer
from auditor.analyses.costs.ratios import describe_costs, describe_imbalance
from auditor.analyses.evidence import Analysis, Answer, Evidence


def imbalance(evidence: Evidence) -> Answer:
    population = evidence.data.population
    return Answer({"imbalance": describe_imbalance(*population.by_class(population.weight))}, [])


def answer(evidence: Evidence) -> Answer:
    scored, spec = evidence.audited.scored, evidence.data.spec
    point, ranking = evidence.sections["operating_point"], evidence.sections["ranking"]
    costs = describe_costs(spec, scored.judged)
    economics = describe_economics(scored, costs, spec.has_scores)
    found = [
        *findings.missed_aim_findings(point, on_later_rows=bool(scored.holdout)),
        findings.benefit_finding(point, ranking, economics, costs, spec.currency, evidence.selective_labels),
        *([findings.assumed_costs_finding(costs)] if costs.assumed else []),
    ]
    return Answer({"costs": costs, "economics": economics}, found)


def explorer(evidence: Evidence) -> Answer:
    return Answer({"explorer": describe_explorer(evidence.audited.scored, evidence.sections["costs"])}, [])


IMBALANCE = Analysis(imbalance, needs=("outcomes",))
ANALYSIS = Analysis(answer, needs=("model", "outcomes"))
EXPLORER = Analysis(explorer, needs=("scores", "outcomes"))
