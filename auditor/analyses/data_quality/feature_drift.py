"""Features whose values have changed since the training rows, or else since the start of the timeline."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import LEVEL, Check, Problem
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.population.joining import shared_columns
from auditor.results.facts.data import FeatureDrift
from auditor.stats.tests import rates_differ

NOTICEABLE = 0.15
LARGE = 0.30


def find(evidence: Evidence) -> Iterator[Problem]:
    data, time, train = evidence.data, evidence.data.sample.time, evidence.data.train
    period = time.bands(3) if time else np.zeros(len(data), int)
    early, late = (data.independent_rows & (period == at) for at in (0, period.max()))
    columns, weight = [column for column in data.features if column.kind != "date"], data.sample.weight
    if train:
        columns, weight = shared_columns(data, columns), np.append(train.sample.weight, weight)
        early, late = np.append(train.independent_rows, early & False), np.append(np.zeros(len(train), bool), late)
    shifts = {}
    for column in columns if (train or period.max()) and early.any() and late.any() else []:
        band = column.bands(8) + 1
        before, after = (_effective_counts(band[rows], weight[rows], band.max() + 1) for rows in (early, late))
        shift = float(np.abs(before / before.sum() - after / after.sum()).sum() / 2)
        if shift >= NOTICEABLE and rates_differ(after, before + after) < LEVEL / len(columns):
            shifts[column.name] = shift
    if shifts := dict(sorted(shifts.items(), key=lambda item: -item[1])):
        facts = FeatureDrift(time.name if time else None, shifts, bool(train))
        yield Problem("review" if max(shifts.values()) >= LARGE else "note", list(shifts), facts)


def _effective_counts(band: Array, weight: Array, bands: int) -> Array:
    return np.asarray(np.bincount(band, weight, bands) * (weight.sum() / (weight**2).sum()))


CHECK = Check("feature-drift", find, ("past",), follows="score-drift")
