"""Is the model better than the others that could take its place?"""

import numpy as np

from auditor.analyses.evidence import Analysis, Answer, Evidence
from auditor.analyses.rivals.gaps import Judged
from auditor.analyses.rivals.pair import set_against
from auditor.arrays import Array
from auditor.metrics.paired import Ranked
from auditor.population.population import AUDITED, UNKNOWN, ModelOutput
from auditor.results.basics import Status
from auditor.results.facts import RawFinding, Skipped
from auditor.results.facts.model import Unscored
from auditor.results.rivals import Versus

# What a clearly better rival must gain for that to matter.
_LEAST_GAIN = 0.005  # in ROC AUC, which is one point of Gini
_LEAST_SAVING = 0.02


def answer(evidence: Evidence) -> Answer:
    model, rivals = evidence.audited, evidence.data.rivals
    if evidence.selective_labels:
        unfair = RawFinding(
            "beaten", "inconclusive", Skipped("fair_labels"), list(rivals), follows=("selective-labels",)
        )
        return Answer({}, [unfair])
    judged = model.sample_flags != UNKNOWN
    found = [each for name in rivals if (each := _compared(evidence, name, judged))]
    thin = [name for name, output in rivals.items() if 2 * _is_known(output)[judged].sum() < judged.sum()]
    unsettled = [
        name
        for name in rivals
        if not any(e.name == name and (e.standing != "level" or name not in thin) for e in found)
    ]
    ahead = [each for each in found if each.standing in ("better", "mixed")]
    beating = [each for each in ahead if each.standing == "better" and _matters(each)]
    if unsettled and not beating:
        return Answer(
            {"versus": found}, [RawFinding("beaten", "inconclusive", Unscored(unsettled), unsettled, unsettled=True)]
        )
    status: Status = "review" if beating else "note" if ahead else "pass"
    about = sorted(beating or ahead or found, key=lambda each: each.cost_difference.value, reverse=True)
    finding = RawFinding("beaten", status, about, [each.name for each in about], sampled=evidence.data.is_sample)
    return Answer({"versus": found}, [finding])


def _compared(evidence: Evidence, name: str, judged: Array) -> Versus | None:
    """On the rows that both have scored, so that one rival's gaps cost no other any rows."""
    model, rivals = evidence.audited, evidence.data.rivals
    at = np.flatnonzero(judged & _is_known(rivals[name]))
    rows, output = model.sample.take(at), rivals[name].take(at)
    if len(np.unique(rows.outcome)) < 2:
        return None
    audited, rival = (Ranked.of(rows, each, model.prices) for each in (rows.outputs[AUDITED], output))
    if is_reversed := rival.roc_auc.value < 0.5:
        rival = Ranked.of(rows, _reversed(output), model.prices)
    scale = float(model.scored.judged.labelled_weight.sum() / model.sample.weight[judged].sum())
    figures = set_against(audited, model.sample_flags[at] == 1, rival, len(rivals), scale, _judged_gaps(evidence))
    return Versus(name=name, lower_is_positive=is_reversed, **figures)


def _judged_gaps(evidence: Evidence) -> list[Judged]:
    spec, found = evidence.data.spec, []
    for attribute in evidence.named_columns:
        found += [
            Judged(attribute.attribute, gap.metric, None, gap.tolerance) for gap in attribute.gaps if gap.tolerance
        ]
        if spec.favourable:
            found.append(
                Judged(attribute.attribute, "selection", spec.favourable, max(1 - spec.policy.min_ratio, 0.01))
            )
    return found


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
    return (ranks_better or saves) and not rival.is_less_fair


ANALYSIS = Analysis(answer, needs=("model", "outcomes", "rivals"))
