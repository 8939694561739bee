"""Features that stand in for a group column, so that leaving the column out does not hide the group."""

from collections.abc import Iterator

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.data.dataset import Dataset
from auditor.data.groups import POOL, Grouping
from auditor.quality.check import Check, Problem
from auditor.quality.evidence import bands, each
from auditor.results.groups import Proxy
from auditor.stats.ranking import roc_auc

STRONG = 0.75
_FOLDS = 5
_MOST_ROWS = 20_000
_MOST_GROUPS = 8
_SHOWN = 5


def find_proxies(data: Dataset, grouping: Grouping) -> list[Proxy]:
    """How well each feature alone picks out one group from the rest, on rows that it did not learn from."""
    random = np.random.default_rng(data.spec.seed)
    rows = random.permutation(np.flatnonzero(data.independent_rows))[:_MOST_ROWS]
    sizes = grouping.take(rows).sum()
    groups = [
        g
        for g in np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
        if 30 <= sizes[g] <= len(rows) - 30 and grouping.names[g] != POOL
    ]
    if len(grouping.names) == 2:
        groups = groups[1:]  # picking out one is picking out the other
    member = np.full(len(sizes), len(groups))
    member[groups] = np.arange(len(groups))
    fold, found = np.arange(len(rows)) % _FOLDS, []
    for column in data.features if groups else []:
        band = bands(column, 16)[rows] + 1
        shape = (band.max() + 1, _FOLDS, len(groups) + 1)
        table = np.bincount(
            np.ravel_multi_index((band, fold, member[grouping.codes[rows]]), shape), minlength=np.prod(shape)
        ).reshape(shape)
        areas = [_out_of_fold_area(table[:, :, at], table.sum(axis=2)) for at in range(len(groups))]
        if max(areas) >= STRONG:
            found.append(
                Proxy(column=column.name, group=grouping.names[groups[int(np.argmax(areas))]], roc_auc=max(areas))
            )
    return sorted(found, key=lambda proxy: -proxy.roc_auc)[:_SHOWN]


def _out_of_fold_area(members: Array, rows: Array) -> float:
    """Both are counts by band and fold. Zero unless the area is clearly over chance."""
    prior = members.sum() / rows.sum()
    shares = (members.sum(axis=1, keepdims=True) - members + prior) / (rows.sum(axis=1, keepdims=True) - rows + 1)
    order = np.argsort(-shares.ravel(), kind="stable")
    area = roc_auc(members.ravel()[order], (rows - members).ravel()[order])
    return area.value if area.value - 4 * area.variance**0.5 > 0.55 else 0.0


def find(data: Dataset) -> Iterator[Problem]:
    for grouping in data.pooled_groups:
        if proxies := {
            proxy.column: proxy for proxy in find_proxies(data, grouping) if proxy.column != grouping.attribute
        }:
            yield Problem(
                "note",
                [*proxies, grouping.attribute],
                f"{words.names(proxies, 3)} can stand in for {words.short(grouping.attribute)}.",
                "ROC AUC for telling one group from the rest: "
                f"{each(proxies, lambda p: f'{p.roc_auc:.2f}, for {words.quoted(p.group)}')}.",
                "Leaving the group column out does not hide the group. Be ready to justify each of these features "
                "on its own merits.",
            )


CHECK = Check(
    "group-proxy",
    "features that stand in for a group",
    "No single feature stands in for a group column.",
    find,
    ("groups",),
)
