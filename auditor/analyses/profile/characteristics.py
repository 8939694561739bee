"""Who is in the data: each feature by outcome and by group, with standardised differences."""

from typing import NamedTuple

import numpy as np

from auditor.analyses.profile.columns import MOST_VALUES, is_scale, quartiles
from auditor.arrays import Array, ratio_of, total_by_code
from auditor.population.copies import value_counts
from auditor.population.dataset import Dataset
from auditor.population.groups import MISSING_GROUP
from auditor.reading.column import Column
from auditor.results.basics import SMALLEST_SHOWN
from auditor.results.data import Characteristic, Characteristics, InStratum, Stratum
from auditor.results.groups import POOL
from auditor.stats.differences import between_categories, between_means, by_chance

NOTABLE = 0.1
_LEVEL = 0.05  # for a whole table
_MOST_GROUPS = 4
_MOST_COLUMNS = 30
_MOST_CATEGORIES = 32  # with more, chance alone makes a large difference
_PEOPLE_A_VALUE = 5


class _Strata(NamedTuple):
    codes: Array  # -1 for a row that is in none
    size: int
    weight: Array
    squared_weight: Array

    @classmethod
    def of(cls, data: Dataset, codes: Array, size: int) -> "_Strata | None":
        """None if one has too few people."""
        if data.people.by(codes, size).min() < SMALLEST_SHOWN:
            return None
        return cls(codes, size, *(total_by_code(codes, size, data.sample.weight**power) for power in (1, 2)))

    def sum(self, amounts: Array) -> Array:
        return total_by_code(self.codes, self.size, amounts)


class _Compared(NamedTuple):
    column: Column
    smds: Array  # one a stratum
    values: list[str]
    shares: Array  # a row for each stratum and a column for each value
    freedom: int = 1


def characteristics(data: Dataset) -> list[Characteristics]:
    """Outcomes by group have a table of their own, which knows what it may show. So neither is a line here."""
    spec = data.spec
    features = [c for c in data.features if c.name not in data.private_columns and c.name not in spec.groups]
    apart = [column for column in features if not _nearly_restates_a_group(data, column)]
    tables = [_table(data, str(spec.target), ["negative", "positive"], data.labels, apart)] if data.target else []
    groups = [c for c in data.columns if c.name in spec.groups and c.name not in data.private_columns]
    for grouping in data.pooled_groups:
        sizes = grouping.sum() * (np.array(grouping.names) != POOL)
        largest = [at for at in np.argsort(-sizes, kind="stable")[:_MOST_GROUPS] if sizes[at]]
        stratum = np.full(len(sizes), -1)
        stratum[largest] = np.arange(len(largest))
        others = [column for column in groups if column.name != grouping.attribute]
        names = [grouping.names[at] for at in largest]
        tables.append(_table(data, grouping.attribute, names, stratum[grouping.codes], features + others))
    return [table for table in tables if table]


def _nearly_restates_a_group(data: Dataset, column: Column) -> bool:
    """Its outcomes less the group's would be those of the few people in whom the two differ."""
    if is_scale(column) or (size := len(column.values) + 1) > _MOST_CATEGORIES + 1:
        return False
    codes = column.codes + 1
    for grouping in data.pooled_groups:
        groups = len(grouping.names)
        cells = np.bincount(codes * groups + grouping.codes, minlength=size * groups).reshape(size, groups)
        its_own = (cells.argmax(axis=1)[:, None] == np.arange(groups)) & (cells.sum(axis=1)[:, None] >= SMALLEST_SHOWN)
        differing = np.where(its_own, cells.sum(axis=1)[:, None] - cells, cells).sum(axis=0)
        for at in np.flatnonzero(its_own.any(axis=0) & (differing > 0) & (differing < data.people.surely_enough)):
            if not data.people.are_enough(its_own[codes, at] != (grouping.codes == at)):
                return True
    return False


def _table(data: Dataset, by: str, names: list[str], stratum: Array, columns: list[Column]) -> Characteristics | None:
    if len(names) < 2 or not (strata := _Strata.of(data, stratum.astype(np.intp), len(names))):
        return None
    found = data.for_each(lambda column: (_scale if is_scale(column) else _category)(data, column, strata), columns)
    if not (compared := sorted(filter(None, found), key=lambda each: -np.abs(each.smds).max())):
        return None
    members = [np.flatnonzero(stratum == at) for at in range(len(names))]
    weights, level = data.sample.weight * data.independent_rows, _LEVEL / len(compared) / (len(names) - 1)
    sizes = ratio_of(strata.sum(weights) ** 2, strata.sum(weights**2), 1)
    return Characteristics(
        by=by,
        strata=[Stratum(name=name, rows=len(rows)) for name, rows in zip(names, members, strict=True)],
        columns=data.for_each(lambda each: _line(data, each, members, sizes, level), compared[:_MOST_COLUMNS]),
        compared=len(compared),
    )


def _scale(data: Dataset, column: Column, of_table: _Strata) -> _Compared | None:
    strata: _Strata | None = of_table
    if column.present < len(data):
        strata = _Strata.of(data, np.where(column.missing, -1, of_table.codes), of_table.size)
    if not strata:
        return None
    values = column.values / np.abs(column.values[[0, -1]]).max()  # so that no square overflows
    x, weight = (values - values[len(values) // 2]).take(column.codes), data.sample.weight
    mean = strata.sum(weight * x) / strata.weight
    squares = strata.sum(weight * (x - mean.take(strata.codes)) ** 2)
    smds = between_means(mean, ratio_of(squares, strata.weight - strata.squared_weight / strata.weight, 0))
    return _Compared(column, smds, [], np.zeros((strata.size, 0)))


def _category(data: Dataset, column: Column, strata: _Strata) -> _Compared | None:
    """Rare values are one remainder, which takes in more until it holds enough people."""
    if (size := len(column.values) + 1) > _MOST_CATEGORIES + 1:
        return None
    codes = np.where(column.missing, size - 1, column.codes) if column.present < len(data) else column.codes
    people = value_counts(column) if data.people.person is None else data.people.by(codes, size)
    named = [at for at in np.argsort(-value_counts(column), kind="stable") if people[at] >= SMALLEST_SHOWN]
    rare = (people > 0) & (people < SMALLEST_SHOWN)
    if rare.any() and not data.people.are_enough(rare[codes]):
        named = named[:-1]
    if not named:
        return None
    cells = np.bincount((strata.codes + 1) * size + codes, data.weights, (strata.size + 1) * size).reshape(-1, size)[1:]
    shares = cells[:, named] / cells.sum(axis=1, keepdims=True)
    smds = between_categories(np.column_stack([shares, (1 - shares.sum(axis=1)).clip(0)]))
    values = [MISSING_GROUP if at == size - 1 else column.spell(at) for at in named[:MOST_VALUES]]
    return _Compared(column, smds, values, shares[:, :MOST_VALUES], max(len(named) - 1 + int(rare.any()), 1))


def _line(data: Dataset, compared: _Compared, strata: list[Array], sizes: Array, level: float) -> Characteristic:
    """`sizes` are each stratum's effective number of people."""
    column = compared.column
    cells = [
        InStratum(
            quartiles=quartiles(data, column, rows) if is_scale(column) else None,
            shares=shares.tolist(),
            smd=smd if np.isfinite(smd) else None,
        )
        for rows, shares, smd in zip(strata, compared.shares, compared.smds, strict=True)
    ]
    clear = (np.abs(compared.smds) >= NOTABLE) & (by_chance(compared.smds, sizes, compared.freedom) < level)
    clear &= np.minimum(sizes, sizes[0]) >= _PEOPLE_A_VALUE * compared.freedom  # the test needs that
    return Characteristic(column=column.name, values=compared.values, strata=cells, stands_out=bool(clear.any()))
