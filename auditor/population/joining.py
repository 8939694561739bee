"""The rows of --train beside the audited ones."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.population.dataset import Dataset
from auditor.population.groups import Grouping
from auditor.population.population import Population
from auditor.reading.categories import MOST_MERGED, text_key
from auditor.reading.column import PLACEHOLDERS, Column
from auditor.results.groups import POOL


def joined(first: Column, second: Column) -> Column:
    """The rows of one and then of the other, under the second's name and spellings."""
    kinds = {column.kind for column in (first, second) if len(column.values)}
    if len(kinds) == 1 and kinds <= {"number", "date"}:
        codes = np.append(first.codes, np.where(second.missing, -1, second.codes + len(first.values)))
        return Column.of_numbers(second.name, kinds.pop(), codes, np.append(first.values, second.values).astype(float))
    texts = [_as_text(column) for column in (first, second)]
    key = text_key if max(len(values) for values, _ in texts) <= MOST_MERGED else str
    before, after = ({key(value): value for value in values} for values, _ in texts)
    # A placeholder that only one file has is what the other leaves blank.
    blank = {name for name in before.keys() ^ after.keys() if name.casefold() in PLACEHOLDERS}
    names = {name: value for name, value in (before | after).items() if name not in blank}
    place = {name: at for at, name in enumerate(sorted(names))}
    parts = [np.array([*(place.get(key(value), -1) for value in values), -1])[codes] for values, codes in texts]
    return Column(second.name, "text", np.concatenate(parts), np.array([names[name] for name in place], object))


def _as_text(column: Column) -> tuple[list[str], Array]:
    """One file may hold a code as a number and the other as text."""
    values, codes = [column.spell_value(value) for value in column.values], column.codes
    if stray := column.stray:
        values, codes = [*values, *stray.values], np.where(stray.missing, codes, stray.codes + len(values))
    return values, codes


def shared_columns(data: Dataset, columns: list[Column]) -> list[Column]:
    """Those that --train has too, with its rows first."""
    assert data.train
    for column in columns:
        if id(column) not in data.joined and (earlier := data.train.column(column.name)):
            data.joined[id(column)] = column, joined(earlier, column)
    return [data.joined[id(column)][1] for column in columns if id(column) in data.joined]


def against_training(
    data: Dataset, columns: list[Column], later: list[Array]
) -> tuple[list[Column], Array, list[Array], float]:
    """For drift: the shared columns, the training rows' weights and these over both files, and the design effect."""
    assert data.train
    earlier = data.train.cohort.weights
    early, lates = np.hstack([earlier, 0 * later[0]]), [np.hstack([0 * earlier, late]) for late in later]
    return shared_columns(data, columns), early, lates, max(data.design_effect, data.train.design_effect)


def for_training(data: Dataset) -> Dataset:
    """One table for a reference model, in which the audited rows follow those that it learns from."""
    train = data.train
    assert train
    if absent := [column.name for column in data.features if not train.column(column.name)]:
        raise InputError(
            f"The --train file lacks {words.names(absent)}, which a reference model would read. Add "
            f"{words.agree(len(absent), 'it', 'them')} there, or use --ignore."
        )
    people = shared_columns(data, [data.subject_column]) if data.subject_column else []
    sample = _after(train.sample, data.sample)
    columns = shared_columns(data, data.features)
    return replace(
        data,
        sample=sample,
        weights=sample.weight if train.weights is not None else None,
        columns=columns,
        subject_column=people[0] if people else None,
        screened=data.screened and _after(train.sample, data.screened),
        training_rows=len(train),
        engine_matches={},
        _sample_matches={},
    )


def _after(earlier: Population, rows: Population) -> Population:
    """The earlier rows have no time. Their groups, where they are known, serve only to weigh them."""
    filled = rows.take(np.append(np.zeros(len(earlier), np.intp), np.arange(len(rows))))
    own: dict[str, Any] = {
        field.name: np.append(getattr(earlier, field.name), values)
        for field in fields(rows)
        if isinstance(values := getattr(rows, field.name), np.ndarray) and field.name not in ("period", "clusters")
    }
    known = {grouping.attribute.casefold(): grouping for grouping in earlier.groups}
    groups = [_with_earlier(each, known.get(each.attribute.casefold()), len(earlier)) for each in rows.groups]
    return replace(filled, **own, groups=groups, period=None, clusters=None)


def _with_earlier(grouping: Grouping, earlier: Grouping | None, rows: int) -> Grouping:
    """A group that the audited rows lack gets one more code."""
    places, other = {text_key(name): at for at, name in enumerate(grouping.names)}, len(grouping.names)
    codes = (
        np.array([places.get(text_key(name), other) for name in earlier.names])[earlier.codes]
        if earlier
        else np.full(rows, other)
    )
    return Grouping(grouping.columns, [*grouping.names, POOL], np.append(codes, grouping.codes))
