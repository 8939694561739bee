"""Dealing counted rows into folds. It goes by the counts alone, so every engine deals alike."""

from dataclasses import dataclass, replace

import numpy as np

from auditor.arrays import Array, combined
from auditor.counting.amounts import each_amount
from auditor.counting.counts import Counts
from auditor.population.copies import fingerprints
from auditor.population.population import UNKNOWN

FOLDS = 5
_BLOCK = 100_000  # cells that are drawn for at a time, to bound memory


def dealt(counts: Counts, seed: int, keeps_fold: Array) -> Counts:
    """A cluster goes to one fold, and each other row to one at random. Names and order of groups play no part."""
    random, shares = (
        np.random.default_rng(seed),
        np.zeros((len(counts), FOLDS), np.min_scalar_type(int(counts.rows.max()))),
    )
    clustered = np.flatnonzero((counts.cluster_codes != UNKNOWN) & ~keeps_fold)
    shares[clustered, _folds_of_clusters(counts.where(clustered), random)] = 1
    shares[keeps_fold, 0] = 1
    is_alone = (counts.cluster_codes == UNKNOWN) & ~keeps_fold
    alone = _by_content(counts, np.flatnonzero(is_alone))
    for block in np.array_split(alone, len(alone) // _BLOCK + 1):
        shares[block] = random.multinomial(counts.rows[block].astype(np.int64), np.full(FOLDS, 1 / FOLDS))
    cell, fold = np.divmod(np.flatnonzero(shares), FOLDS)
    spread = counts.where(cell)
    rows = np.where(is_alone[cell], shares[cell, fold], spread.rows.round())
    amounts = each_amount(spread.amounts, lambda amount: amount / spread.rows * rows)
    return replace(spread, fold=np.where(keeps_fold[cell], spread.fold, (fold + 1).astype(np.int8)), **amounts)


def _by_content(counts: Counts, cells: Array) -> Array:
    """In an order that no renaming changes. Only cells with the same score and outcome need more to tell them apart."""
    key = 3 * counts.level[cells] + counts.outcome[cells]
    order = np.argsort(key, kind="stable")
    cells, repeats = cells[order], np.diff(key[order]) == 0
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats)) if repeats.any() else cells[:0]
    at, ranks = (
        cells[tied],
        [counts.level, counts.outcome, *(flags.view(np.int8) for flags in reversed(counts.decisions.values()))],
    )
    keys = [rank[at] for rank in ranks]
    keys += [np.unique(g.sum(counts.rows), return_inverse=True)[1][g.codes[at]] for g in reversed(counts.groups)]
    cells[tied] = at[np.lexsort([counts.cost[at].astype(np.float32), counts.rows[at], combined(keys)])]
    return cells


def _content(counts: Counts) -> list[Array]:
    """What tells cells apart. A group goes by its size, which no renaming changes."""
    sizes = (grouping.sum(counts.rows)[grouping.codes] for grouping in counts.groups)
    return [*sizes, *counts.decisions.values(), counts.outcome, counts.level]


def _folds_of_clusters(counts: Counts, random: np.random.Generator) -> Array:
    """Shuffled, sorted by what they hold, and dealt round like cards."""
    cluster = counts.cluster_codes
    content = np.zeros(cluster.max(initial=-1) + 1, np.uint64)
    cells = fingerprints(_content(counts), len(counts))
    np.add.at(content, cluster, cells * counts.rows.astype(np.uint64))
    shuffled = np.empty(len(content), np.intp)
    shuffled[np.lexsort([np.bincount(cluster, counts.cost).astype(np.float32), content])] = random.permutation(
        len(content)
    )
    positives, sizes = np.bincount(cluster, counts.rows * counts.positive), np.bincount(cluster, counts.rows)
    return np.asarray(like_cards(np.lexsort([shuffled, -sizes, -positives]))[cluster] - 1)


def like_cards(order: Array) -> Array:
    """A fold from 1 for each item, when they are dealt in this order, there and back."""
    turn = np.empty(len(order), np.int64)
    turn[order] = np.arange(len(order))
    lap, seat = np.divmod(turn, FOLDS)
    return np.asarray(1 + np.where(lap % 2, FOLDS - 1 - seat, seat), np.int8)


@dataclass
class RowFolds:
    """Hands the dealt folds back to single rows, as they stream past."""

    counts: Counts

    def __post_init__(self) -> None:
        counts, alone = self.counts, self.counts.cluster_codes == UNKNOWN
        self._places = np.zeros((2 * len(counts.scores), FOLDS))
        dealt = alone & counts.labelled
        np.add.at(
            self._places, (2 * counts.level[dealt] + counts.outcome[dealt], counts.fold[dealt] - 1), counts.rows[dealt]
        )
        self._places, self._used = self._places.cumsum(axis=1), np.zeros(len(self._places))
        clusters = np.zeros(0, np.int64) if counts.clusters is None else counts.clusters[~alone]
        self._clusters, first = np.unique(clusters, return_index=True)
        self._cluster_folds = counts.fold[~alone][first]

    def of(self, scores: Array, outcome: Array, cases: Array, clusters: Array | None) -> Array:
        """For rows with an outcome. One that stands for several cases gets the fold of the first."""
        folds = np.zeros(len(scores), np.int8)
        alone = np.ones(len(scores), bool) if clusters is None else clusters == UNKNOWN
        if clusters is not None:
            folds[~alone] = self._cluster_folds[np.searchsorted(self._clusters, clusters[~alone])]
        block = 2 * np.searchsorted(-self.counts.scores, -scores[alone]) + outcome[alone]
        order = np.argsort(block, kind="stable")
        block, cases = block[order], cases[alone][order]
        before = np.cumsum(cases) - cases
        turn = self._used[block] + before - before[np.searchsorted(block, block)]
        folds[np.flatnonzero(alone)[order]] = 1 + (turn[:, None] >= self._places[block]).sum(axis=1)
        np.add.at(self._used, block, cases)
        return folds
