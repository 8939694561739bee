"""The two ratios that the checklist starts from: of the classes, and of the costs."""

from auditor.counting.counts import Counts
from auditor.results.data import Imbalance, Severity
from auditor.results.facts.reasons import FirstMove
from auditor.results.model import Costs
from auditor.spec import Spec

_SEVERITIES: tuple[tuple[float, Severity], ...] = ((2, "balanced"), (5, "mild"), (20, "moderate"), (100, "severe"))


def describe_imbalance(negatives: float, positives: float) -> Imbalance:
    ratio = max(positives, negatives) / min(positives, negatives)
    beyond: Severity = "extreme" if ratio <= 1_000 else "ultra-extreme"
    severity = next((name for limit, name in _SEVERITIES if ratio < limit), beyond)
    return Imbalance(ratio=ratio, severity=severity, positive_rate=positives / (positives + negatives))


def describe_costs(spec: Spec, counts: Counts) -> Costs:
    mean_miss, mean_alarm = (
        float(f"{counts.cost[side].sum() / counts.weight[side].sum():.12g}")
        for side in (counts.positive, counts.negative)
    )
    fn, fp = (
        given if isinstance(given, float) else mean
        for given, mean in ((spec.cost_fn, mean_miss), (spec.cost_fp, mean_alarm))
    )
    return Costs(
        fn=fn,
        fp=fp,
        assumed=spec.cost_fn is None,
        break_even_precision=fp / (fp + fn),
        fn_column=spec.cost_fn if isinstance(spec.cost_fn, str) else None,
        fp_column=spec.cost_fp if isinstance(spec.cost_fp, str) else None,
        first_move=_first_move(fn / fp),
    )


def _first_move(ratio: float) -> FirstMove:
    lopsided = max(ratio, 1 / ratio)
    if lopsided < 3:
        return FirstMove.PLAIN
    if lopsided < 20:
        return FirstMove.CLASS_WEIGHTS
    if lopsided <= 100:
        return FirstMove.COST_WEIGHTS
    return FirstMove.LOW_THRESHOLD if ratio > 1 else FirstMove.HIGH_THRESHOLD
