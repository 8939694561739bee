"""Two columns that say the same thing."""

from collections.abc import Iterator
from itertools import chain, combinations, islice

import numpy as np

from auditor.analyses.data_quality.check import Check, Problem, without_features
from auditor.analyses.evidence import Evidence
from auditor.arrays import Array
from auditor.reading.column import Column

ALIKE = 0.99
_SAMPLE_ROWS = 2_000
_MOST_PAIRS = 200
_BLOCK = 500


def find(evidence: Evidence) -> Iterator[Problem]:
    data = evidence.data
    columns = [c for c in data.features if len(c.values) > 1 and c.present - c.counts.max() >= 20]
    pairs = dict.fromkeys([*_correlated(columns, len(data)), *_relabelled(columns)])
    if pairs:
        yield Problem("note", list(dict.fromkeys(name for pair in pairs for name in pair)), list(pairs))


def _correlated(columns: list[Column], rows: int) -> Iterator[tuple[str, str]]:
    """By rank. A sample finds the candidates, and all rows confirm them."""
    ordered = [c for c in columns if c.is_ordered or len(c.values) == 2]
    if len(ordered) < 2:
        return
    sample = np.arange(0, rows, max(1, rows // _SAMPLE_ROWS))
    ranks = np.array([_unit_ranks(column, sample) for column in ordered], np.float32)
    blocks = (  # of columns, as all pairs of a wide table would not fit in memory
        start + np.argwhere(np.triu(np.abs(ranks[start : start + _BLOCK] @ ranks[start:].T) >= ALIKE - 0.02, 1))
        for start in range(0, len(ranks), _BLOCK)
    )
    everyone = np.arange(rows)
    for first, second in ((ordered[a], ordered[b]) for a, b in islice(chain.from_iterable(blocks), _MOST_PAIRS)):
        if abs(_unit_ranks(first, everyone) @ _unit_ranks(second, everyone)) >= ALIKE:
            yield first.name, second.name


def _unit_ranks(column: Column, rows: Array) -> Array:
    ranks = np.append(np.cumsum(column.counts) - column.counts / 2, column.present / 2)[column.codes[rows]]
    ranks -= ranks.mean()
    return np.asarray(ranks / (np.linalg.norm(ranks) or 1))


def _relabelled(columns: list[Column]) -> Iterator[tuple[str, str]]:
    """The same categories under other names, such as a level and its number."""
    shares = {c.name: np.sort(c.counts) / c.present for c in columns if 2 < len(c.values) <= 200}
    for first, second in combinations([c for c in columns if c.name in shares][:_MOST_PAIRS], 2):
        size = len(first.values)
        if size != len(second.values) or (first.is_ordered and second.is_ordered):
            continue
        if np.abs(shares[first.name] - shares[second.name]).max() < 0.02:
            joint = np.bincount((first.codes + 1) * (size + 1) + second.codes + 1, minlength=(size + 1) ** 2).reshape(
                size + 1, -1
            )
            unlike = joint.sum() - min(joint.max(axis=0).sum(), joint.max(axis=1).sum())
            if unlike <= 2 * (1 - ALIKE) * (first.present - first.counts.max()):
                yield first.name, second.name


CHECK = Check("near-copy-columns", find, lacks=without_features)
