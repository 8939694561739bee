"""Who is flagged, and does having an outcome depend on that?"""

import numpy as np

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.metrics.rates import Rates, rates
from auditor.results.facts import RawFinding
from auditor.results.model import Selection
from auditor.stats.tests import rates_differ

_MANY_UNLABELLED = 0.05
_LEAST_DIFFERENCE = 0.01  # or a large table would be marked for a trifle
_LEVEL = 0.01


def answer(evidence: Evidence) -> Answer:
    model = evidence.audited
    scored, counts = model.scored, model.scored.judged
    unlabelled = rates(counts, "unlabelled", group=scored.flagged.astype(np.intp), groups=2)
    has_outcomes, flagged = evidence.data.target is not None, rates(counts, "selection", scored.flagged).estimate()
    assert flagged
    selection = Selection(
        rule=scored.rule.name,
        rule_value=evidence.data.spec.rule_value,
        threshold=scored.as_stated(scored.threshold),
        lower_is_positive=scored.sign < 0,
        flagged_values=evidence.data.flagged_values,
        rows=round(counts.table_rows.sum()),
        flagged=round(counts.table_rows[scored.flagged].sum()),
        rate=flagged,
        unlabelled_if_flagged=unlabelled.estimate(1) if has_outcomes else None,
        unlabelled_if_not=unlabelled.estimate(0) if has_outcomes else None,
        selective_labels=has_outcomes and _depends_on_the_decision(_once_known(evidence) or unlabelled),
    )
    findings = [RawFinding("selective-labels", "review", selection, [str(evidence.data.spec.target)])]
    return Answer({"selection": selection, "validation": model.validation}, findings * selection.selective_labels)


def _once_known(evidence: Evidence) -> Rates | None:
    """Without the latest periods, if they have no outcomes yet. Their lack is a matter of time, not of a decision."""
    if not (evidence.by_period and evidence.awaiting.any()):
        return None
    scored, counts = evidence.audited.scored, evidence.by_period
    counts = counts.where(~evidence.awaiting & ((counts.fold == scored.holdout) | (not scored.holdout)))
    return rates(counts, "unlabelled", group=counts.flagged_at(scored.threshold).astype(np.intp), groups=2)


def _depends_on_the_decision(unlabelled: Rates) -> bool:
    if not unlabelled.rows.all() or unlabelled.values.max() <= _MANY_UNLABELLED:
        return False
    by_chance = rates_differ(unlabelled.hits, unlabelled.effective)
    return bool(np.ptp(unlabelled.values) > _LEAST_DIFFERENCE and by_chance < _LEVEL)


ANALYSIS = Analysis(answer, needs=("model",))
