"""Features whose values have changed since the training rows, or else since the start of the timeline."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.data_quality.check import LEVEL, Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.population.joining import against_training
from auditor.results.facts.data import FeatureDrift
from auditor.stats.tests import rates_differ

NOTICEABLE = 0.15
LARGE = 0.30
_FEWEST_IN_A_PERIOD = 200


def find(evidence: Evidence) -> Iterator[Problem]:
    data, rows, train = evidence.data, evidence.data.cohort, evidence.data.train
    third = rows.time.bands(3) if rows.time else np.zeros(len(rows.labelled), int)
    early, lates = rows.weights * (third == 0), [rows.weights * (third == third.max())]
    if rows.time and data.calendar and third.max():  # a feed that broke last month is a small part of the last third
        period = np.where(rows.time.missing, -1, data.calendar.of(rows.time).codes)
        sizeable = np.flatnonzero(np.bincount(period + 1, rows.rows)[1:] >= _FEWEST_IN_A_PERIOD)
        lates += [rows.weights * (period >= at) for at in sizeable[1:][-1:]]
    features = {column.name for column in data.features}
    columns, effect = [column for column in rows.columns if column.name in features], data.design_effect
    if train:
        columns, early, lates, effect = against_training(data, columns, lates)
    shifts: dict[str, float] = {}
    for column in columns if (train or third.max()) and early.any() else []:
        band = column.bands(8) + 1
        before = _effective_counts(band, early) / effect
        for after in (_effective_counts(band, late) / effect for late in lates if late.any()):
            shift = float(np.abs(before / before.sum() - after / after.sum()).sum() / 2)
            if shift >= NOTICEABLE and rates_differ(after, before + after) < LEVEL / len(columns) / len(lates):
                shifts[column.name] = max(shift, shifts.get(column.name, 0))
    if shifts := dict(sorted(shifts.items(), key=lambda item: -item[1])):
        facts = FeatureDrift(rows.time.name if rows.time else None, shifts, bool(train))
        yield Problem("review" if max(shifts.values()) >= LARGE else "note", list(shifts), facts)


def _effective_counts(band: Array, weights: Array) -> Array:
    return np.asarray(np.bincount(band, weights[0]) * (weights[0].sum() / weights[1].sum()))


CHECK = Check("feature-drift", find, ("past",), follows=("score-drift",), lacks=without_features)
