"""Is the model better than the others that could take its place?"""

import numpy as np

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.rivals.pair import set_against
from auditor.arrays import Array
from auditor.metrics.paired import Ranked
from auditor.population.population import AUDITED, UNKNOWN, ModelOutput
from auditor.results.basics import Status
from auditor.results.facts import RawFinding, Skipped
from auditor.results.rivals import Versus

# What a clearly better rival must gain for that to matter.
_LEAST_GAIN = 0.005  # in ROC AUC, which is one point of Gini
_LEAST_SAVING = 0.02


def answer(evidence: Evidence) -> Answer:
    model, rivals = evidence.audited, evidence.data.rivals
    at = np.flatnonzero((model.sample_flags != UNKNOWN) & np.all(list(map(_is_known, rivals.values())), axis=0))
    rows = model.sample.take(at)
    if evidence.selective_labels or len(np.unique(rows.outcome)) < 2:
        lacks = Skipped("fair_labels" if evidence.selective_labels else "rivals")
        return Answer({}, [RawFinding("beaten", "inconclusive", lacks, list(rivals), follows="selective-labels")])
    audited, flagged = Ranked.of(rows, rows.outputs[AUDITED], model.prices), model.sample_flags[at] == 1
    scale = float(model.scored.judged.labelled_weight.sum() / rows.weight.sum())
    found = []
    for name, output in rivals.items():
        rival = Ranked.of(rows, output.take(at), model.prices)
        if is_reversed := rival.roc_auc.value < 0.5:
            rival = Ranked.of(rows, _reversed(output.take(at)), model.prices)
        figures = set_against(audited, flagged, rival, len(rivals), scale)
        found.append(Versus(name=name, lower_is_positive=is_reversed, **figures))
    ahead = [each for each in found if each.standing in ("better", "mixed")]
    beating = [each for each in ahead if each.standing == "better" and _matters(each)]
    status: Status = "review" if beating else "note" if ahead else "pass"
    about = sorted(beating or ahead or found, key=lambda each: each.cost_difference.value, reverse=True)
    finding = RawFinding("beaten", status, about, [each.name for each in about], sampled=evidence.data.is_sample)
    return Answer({"versus": found}, [finding])


def _is_known(output: ModelOutput) -> Array:
    return np.asarray(output.decisions != UNKNOWN if output.scores is None else ~np.isnan(output.scores))


def _reversed(output: ModelOutput) -> ModelOutput:
    return (
        ModelOutput(decisions=np.asarray(output.decisions == 0, np.int8))
        if output.scores is None
        else ModelOutput(-output.scores)
    )


def _matters(rival: Versus) -> bool:
    ranks_better = rival.by_ranking == "better" and -rival.roc_auc_difference.value >= _LEAST_GAIN
    saves = rival.by_cost == "better" and rival.cost_difference.value >= _LEAST_SAVING * rival.audited.cost
    return ranks_better or saves


ANALYSIS = Analysis(answer, needs=("model", "outcomes", "rivals"))
