"""Reading values inside an engine. Whatever an expression cannot read comes out as it is spelled."""

from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pyarrow.compute as pc

from auditor.reading.column import Column
from auditor.reading.engines.table import LargeTable

_NUMBER = r"^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$"
# By notation: the numbers that are safe to read, and the characters to drop from them.
_WRITTEN = {
    "a decimal point": (rf"{_NUMBER}|^\s*-?[$€£]?-?(\d+|[1-9]\d{{0,2}}(,\d{{3}})+)(\.\d*)?\s*$", r"[,$€£\s]"),
    "a decimal comma": (r"^\s*-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?( ?€)?\s*$", r"[.€\s]"),
}
_ISO_DATE = r"^\d{4}-\d\d-\d\d"


@dataclass(frozen=True)
class EngineColumn:
    table: LargeTable
    sample: Column
    missing: list[str]

    @property
    def alias(self) -> str:
        return self.table.alias(self.sample.name)

    @property
    def kind(self) -> nw.dtypes.DType:
        kind: nw.dtypes.DType = self.table.frame.collect_schema()[self.alias]
        return kind

    @property
    def text(self) -> nw.Expr:
        return nw.col(self.alias).cast(nw.String)

    def number(self, apart: tuple[float, ...] = ()) -> tuple[nw.Expr, nw.Expr]:
        """The numbers; and the text wherever there is none, or one that is missing or is to be kept `apart`."""
        if self.kind.is_numeric():
            number = nw.col(self.alias).cast(nw.Float64)
            readable = number.is_finite().fill_null(False)
        elif self.sample.notation in _WRITTEN:
            pattern, dropped = _WRITTEN[self.sample.notation]
            readable = self.text.str.contains(pattern).fill_null(False)
            number = self.text.str.replace_all(dropped, "").str.replace_all(",", ".").cast(nw.Float64)
        else:
            readable = self.text.str.contains(_NUMBER).fill_null(False)
            number = self.text.str.strip_chars().cast(nw.Float64)
        tokens = [float(token) for token in self.missing if pc.match_substring_regex(token, _NUMBER).as_py()]
        if set_aside := [self.as_stored(value) for value in (*tokens, *apart)]:
            readable = readable & ~nw.when(readable).then(number).is_in(set_aside).fill_null(False)
        return nw.when(readable).then(number), self._unless(readable)

    def as_stored(self, value: float) -> float:
        """Single precision holds 0.35 as a little less, so a limit is rounded in the same way."""
        return float(np.float32(value)) if self.kind == nw.Float32 and abs(value) < 1e38 else value

    def band(self, edges: list[float], apart: tuple[float, ...]) -> tuple[nw.Expr, nw.Expr]:
        """Each row's band, from 0; and its text wherever it has none."""
        limits: list[float] | list[str]
        value: nw.Expr
        if self.sample.kind == "date":  # written year first, dates sort as text
            readable = self._is_stated(_ISO_DATE)
            value, rest = nw.when(readable).then(self.text), self._unless(readable)
            limits = [self.sample.spell_value(edge).replace("T", " ") for edge in edges]
        else:
            value, rest = self.number(apart)
            limits = list(map(self.as_stored, edges))
        return nw.sum_horizontal((value >= nw.lit(limit)).cast(nw.Int32) for limit in limits), rest

    def time_or_why_not(self) -> nw.Expr:
        """0 for every time, so that only the rows without one are told apart."""
        if self.kind.is_temporal():
            return nw.when(~nw.col(self.alias).is_null()).then(nw.lit("0"))
        return nw.when(self._is_stated(r"\d")).then(nw.lit("0")).otherwise(self.text)

    def rows_of_its_unit(self) -> nw.Expr:
        """For an identifier: how many rows share each row's. A row without one stands alone."""
        absent = [self.sample.spell(int(code)) for code in np.flatnonzero(self.sample.placeholders)]
        alone = nw.col(self.alias).is_null()
        if absent or self.missing or self.kind == nw.String:
            alone = alone | self.text.str.strip_chars().is_in(["", "NA", *absent, *self.missing]).fill_null(True)
        return nw.when(alone).then(nw.lit(1.0)).otherwise(nw.len().over(self.alias).cast(nw.Float64))

    def _is_stated(self, pattern: str) -> nw.Expr:
        return (self.text.str.contains(pattern) & ~self.text.is_in(["", *self.missing])).fill_null(False)

    def _unless(self, readable: nw.Expr) -> nw.Expr:
        return nw.when(~readable).then(self.text.fill_null(""))
