"""The one aggregation, written on narwhals so that any engine can run it."""

from collections.abc import Mapping
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from auditor.arrays import Array
from auditor.counting.counts import Counts
from auditor.population.dataset import Cases
from auditor.population.groups import Grouping


def count_by(frame: Any, keys: list[str], summaries: Mapping[str, nw.Expr]) -> Any:
    """A narwhals frame's rows, counted for each combination of the keys."""
    return frame.group_by(keys).agg(nw.len().alias("rows"), **summaries)


def tally(cases: Cases, scores: Array, folds: Array, error_costs: Array, units: Array | None) -> Counts:
    """Rows in fold 0 were never scored, and are not counted."""
    assert cases.labels is not None
    optional = {"decision": cases.decisions, "unit": units}
    keys = {"score": scores, "label": cases.labels, "fold": folds, "cost": error_costs}
    keys |= {name: values for name, values in optional.items() if values is not None}
    keys |= {f"group {at}": grouping.codes for at, grouping in enumerate(cases.groups)}
    frame = nw.from_native(pa.table(keys)).filter(nw.col("fold") > 0)
    # Sorted, so that sums are made in one order whatever the engine's threads did.
    table = count_by(frame, list(keys), {}).sort(list(keys), descending=True)
    cells = {name: table[name].to_numpy() for name in table.columns}
    starts_level = np.append(True, cells["score"][1:] != cells["score"][:-1])
    levels, rows = cells["score"][starts_level], cells["rows"].astype(float)
    return Counts(
        scores=levels,
        tops=levels,
        level=np.cumsum(starts_level) - 1,
        positive=cells["label"] == 1,
        fold=cells["fold"],
        rows=rows,
        cost=rows * cells["cost"],
        squared_cost=rows * cells["cost"] ** 2,
        groups=[Grouping(g.columns, g.names, cells[f"group {at}"]) for at, g in enumerate(cases.groups)],
        decision=cells["decision"] == 1 if "decision" in cells else None,
        unit=cells.get("unit"),
    )
