"""Features whose values change between the start and the end of the timeline."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import LEVEL, Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.results.facts.data import FeatureDrift
from auditor.stats.tests import rates_differ

NOTICEABLE = 0.15
LARGE = 0.30


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    assert data.sample.time
    period = data.sample.time.bands(3)
    early, late = (data.independent_rows & (period == at) for at in (0, period.max()))
    columns = [column for column in data.features if column.kind != "date"]
    shifts = {}
    for column in columns if period.max() and early.any() and late.any() else []:
        band = column.bands(8) + 1
        before, after = (
            _effective_counts(band[rows], data.sample.weight[rows], band.max() + 1) for rows in (early, late)
        )
        shift = float(np.abs(before / before.sum() - after / after.sum()).sum() / 2)
        if shift >= NOTICEABLE and rates_differ(after, before + after) < LEVEL / len(columns):
            shifts[column.name] = shift
    if shifts := dict(sorted(shifts.items(), key=lambda item: -item[1])):
        yield Problem(
            "review" if max(shifts.values()) >= LARGE else "note",
            list(shifts),
            FeatureDrift(data.sample.time.name, shifts),
        )


def _effective_counts(band: Array, weight: Array, bands: int) -> Array:
    return np.asarray(np.bincount(band, weight, bands) * (weight.sum() / (weight**2).sum()))


CHECK = Check("feature-drift", find, ("time",))
