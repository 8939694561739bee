"""What an engine must keep apart for the rules to see what they would in memory."""

from dataclasses import replace

import numpy as np

from auditor.population.cohort import exclusion_rules
from auditor.population.conditions import Condition
from auditor.population.data_rows import LARGEST, MOST_CASES, SMALLEST, DataRows
from auditor.population.definition import Cuts
from auditor.population.groups import Bands
from auditor.reading import furniture
from auditor.reading.categories import text_key
from auditor.reading.engines.bins import Bins
from auditor.reading.engines.merge import Grain, Scale
from auditor.reading.schema import Demand

_FEW_SPELLINGS = 30  # of a column in a rule, which are then simply all kept apart


def spellings(look: DataRows, name: str, grain: Grain) -> int:
    """How many values of a column would come out one by one."""
    if scale := next((scale for scale in grain.scales.values() if scale.column == name), None):
        stray = scale.type.read(look.raw(name)).stray
        return len(stray.values) if stray else 0
    return len(look.table[name].values) * (name in grain.spelled)


def first_grain(look: DataRows, cuts: Cuts, screened: dict[str, Bands | None], needs_scores: bool) -> Grain:
    spec = look.schema.spec

    def scale(column: str, must_be: Demand | None, edges: list[float], apart: list[float] | None = None) -> Scale:
        look.read(column, must_be)
        return Scale(column, look.schema.types[column, must_be], tuple(edges), tuple(apart or ()))

    amounts = {"weight": spec.weight, "count": spec.count, "miss_cost": spec.cost_fn, "alarm_cost": spec.cost_fp}
    scales = {
        role: scale(name, "number", [0, SMALLEST, MOST_CASES if role == "count" else LARGEST])
        for role, name in amounts.items()
        if isinstance(name, str)
    }
    banded = cuts.bands | {name: bands for name, bands in screened.items() if bands}
    for at, (name, bands) in enumerate(banded.items()):
        scales[f"group_{at}"] = scale(name, None, bands.all_edges, bands.apart)
    if spec.time and cuts.periods and cuts.calendar:
        edges = [*cuts.periods.starts, *[cuts.periods.test_from] * bool(spec.test_from)]
        scales["time"] = scale(spec.time, "time", edges + cuts.calendar.starts * needs_scores)
    bins = None
    if spec.score:
        scales["score"] = scale(spec.score, "number", [] if spec.threshold is None else [spec.threshold])
        bins = Bins.for_sample(look.read(spec.score, "number").numbers) if needs_scores else None
    spelled = [
        spec.target,
        spec.prediction,
        *(name for name in (*spec.dividing_columns, *screened) if name not in banded),
    ]
    for at, rule in enumerate(exclusion_rules(look.schema)):
        if 0 < len(look.table[rule.column].values) <= _FEW_SPELLINGS:
            spelled.append(rule.column)
        else:
            scales[f"rule_{at}"] = _scale_of(rule, look)
    if spec.count:
        spelled += [column.name for column in look.table.columns if furniture.margin_words(column).any()]
    return Grain(tuple(dict.fromkeys(filter(None, spelled))), scales, bins)


def _scale_of(rule: Condition, look: DataRows) -> Scale:
    """It keeps apart what the rule tells apart."""
    assert look.everyone is not None
    must_be: Demand | None = "time" if rule.is_limit else None
    column, written = look.everyone.read(rule.column, must_be), look.everyone.schema.types[rule.column, must_be]
    if written.kind == "text":
        return Scale(rule.column, replace(written, singled_out=tuple(map(text_key, rule.values))))
    starts, ends = (side[np.isfinite(side)].tolist() for side in rule.spans(column))
    edges = starts + ends if rule.is_limit or written.kind == "date" else []
    return Scale(rule.column, written, tuple(edges), tuple(starts))
