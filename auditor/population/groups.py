"""Groups: names for a column's values, and bands for its numbers."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from auditor import words
from auditor.arrays import Array, shared
from auditor.errors import InputError
from auditor.population import roles
from auditor.population.cut_points import round_cuts, roundest, stand_ins
from auditor.reading import names
from auditor.reading.categories import text_key
from auditor.reading.column import FEW_VALUES, Column, is_not_told

MISSING_GROUP = "(missing)"
_TAIL = 0.05


@dataclass(frozen=True)
class Grouping:
    """The group of each row, or of each cell of a count table."""

    columns: tuple[str, ...]
    names: list[str]
    codes: Array

    @property
    def attribute(self) -> str:
        return " × ".join(self.columns)

    def take(self, rows: Array) -> "Grouping":
        return Grouping(self.columns, self.names, self.codes[rows])

    def sum(self, values: Array | None = None) -> Array:
        return np.bincount(self.codes, values, minlength=len(self.names))


@dataclass(frozen=True)
class Bands:
    edges: list[float]
    names: list[str]
    apart: list[float]  # an age of 999 is not among the oldest
    tails: "Bands | None" = None  # the outer 5% at each end, and the rest

    @classmethod
    def learn(cls, column: Column, edges: list[float] | None) -> "Bands | None":
        """`edges` are the user's: None leaves it open, and none at all asks for no bands."""
        if edges and column.kind != "number":
            raise InputError(f"--bins needs numbers, but {words.quoted(column.name)} holds {column.kind} values.")
        if not (edges or (edges is None and gets_bands(column))):
            return None
        edges = edges or _round_quartiles(column)
        ends, apart = round_cuts(column, np.array([_TAIL, 1 - _TAIL])), stand_ins(column)
        tails = cls(ends, _band_names(column, ends), apart) if set(ends) - set(edges) else None
        return cls(edges, _band_names(column, edges), apart, tails)

    @property
    def all_edges(self) -> list[float]:
        return sorted({*self.edges, *(self.tails.edges if self.tails else ())})


@dataclass(frozen=True)
class GroupRule:
    """Which group each value of a column belongs to."""

    bands: Bands | None
    names: list[str]

    @classmethod
    def learn(cls, column: Column, bands: Bands | None) -> "GroupRule":
        if roles.holds_personal_names(column):
            raise InputError(
                f"{words.quoted(column.name)} holds people's names or addresses, which a report never shows. "
                "To keep each person's rows together, use --id."
            )
        return cls(bands, list(dict.fromkeys(_labelled(column, bands)[0])))

    def apply(self, column: Column) -> Grouping:
        labels, codes = _labelled(column, self.bands)
        place = {name: at for at, name in enumerate(self.names)}
        if unseen := set(labels) - place.keys():  # a part of the rows may favour another spelling
            by_key = {text_key(name): at for name, at in place.items()}
            place |= {label: by_key[text_key(label)] for label in unseen}
        codes = np.array([place[label] for label in labels], np.int32)[codes]
        return Grouping((column.name,), self.names, shared(codes, column.codes))

    def tails(self, column: Column) -> list[Grouping]:
        """One grouping, if the column has tails that its bands hide. What is in no band is missing here."""
        if not (self.bands and (tails := self.bands.tails)):
            return []
        codes = _labelled(column, tails)[1]
        codes = np.where((codes < 0) | (codes > len(tails.names)), len(tails.names), codes).astype(np.int8)
        return [Grouping((column.name,), [*tails.names, MISSING_GROUP], codes)]


def _labelled(column: Column, bands: Bands | None) -> tuple[list[str], Array]:
    """Names, and a code for each row. The last name is for a missing value."""
    if bands:
        labels = [*bands.names, *map(column.spell_value, bands.apart)]
        of_value = np.searchsorted(bands.edges, column.values, side="right")
        for at, value in enumerate(bands.apart, start=len(bands.names)):
            of_value[column.values == value] = at
    else:
        labels = [column.spell(code) for code in range(len(column.values))]
        of_value = np.arange(len(labels))
    codes = np.append(of_value, -1).astype(np.int32)[column.codes]
    if column.stray:  # "90+" among ages is a group, not a gap in the data
        codes = np.where(column.stray.codes >= 0, len(labels) + column.stray.codes, codes)
        labels += list(column.stray.values)
    return [*labels, MISSING_GROUP], codes


@lru_cache(maxsize=100_000)
def is_unknown(name: str) -> bool:
    """Whether a group, or a part of an intersection, only says that the person's group is not known."""
    return any(part == MISSING_GROUP or is_not_told(text_key(part)) for part in name.split(" × "))


def gets_bands(column: Column) -> bool:
    """Unless the user gave edges, or asked for none."""
    coded = column.is_integer and (names.names_a_code(column.name) or names.names_a_category(column.name))
    return column.is_ordered and len(column.values) > FEW_VALUES and not coded


def _round_quartiles(column: Column) -> list[float]:
    real = ~np.isin(column.values, stand_ins(column))
    values, counts = column.values[real], column.counts[real]
    cumulative = np.cumsum(counts) / counts.sum()
    quartiles = [float(values[np.searchsorted(cumulative, share)]) for share in (0.25, 0.5, 0.75)]
    # Fine enough to keep the quartiles apart, however long the tails are.
    rough = min(
        (high - low for low, high in pairwise(quartiles) if high > low), default=float(np.median(np.diff(values)))
    )
    if column.kind == "date" and rough > 60:
        unit, half = ("Y", 182) if rough > 730 else ("M", 15)
        starts = (np.array(quartiles) + half).astype(int).astype("datetime64[D]").astype(f"datetime64[{unit}]")
        quartiles, rough = starts.astype("datetime64[D]").astype(float).tolist(), 1
    power = math.floor(math.log10(rough))
    step = max(multiple * 10.0**power for multiple in (1, 2, 5) if multiple * 10.0**power <= rough * 1.000001)
    if column.is_integer or column.kind == "date":
        step = max(step, 1)
    edges = sorted({round(round(quartile / step) * step, max(0, -power)) for quartile in quartiles})
    return [edge for edge in edges if values[0] < edge <= values[-1]] or [roundest(*values[:2].tolist())]


def _band_names(column: Column, edges: list[float]) -> list[str]:
    spell = column.spell_value
    if column.is_integer and all(edge == round(edge) for edge in edges):
        inner = [
            spell(low) if high - low == 1 else f"{spell(low)} to {spell(high - 1)}" for low, high in pairwise(edges)
        ]
    else:
        inner = [f"{spell(low)} to under {spell(high)}" for low, high in pairwise(edges)]
    if column.kind == "date":
        return [
            f"before {spell(edges[0])}",
            *(band.replace("under", "before") for band in inner),
            f"from {spell(edges[-1])}",
        ]
    return [f"under {spell(edges[0])}", *inner, f"{spell(edges[-1])} and over"]
