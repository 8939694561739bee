"""A PySpark table, on its cluster."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
from pyspark.sql import functions as sql
from pyspark.sql import types

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.reading import numbers
from auditor.reading.column_type import ColumnType
from auditor.reading.engines.engine import CHECKSUM_NOTE, POSITION, Engine, checksum_hash
from auditor.reading.header import unique_names
from auditor.reading.raw import RawTable

_MOST_SPELLINGS = 2_000_000
_BLOCK_ROWS = 200_000
_ROWS_IN_A_PARTITION = 2**33  # what monotonically_increasing_id allows for


@dataclass
class OnSpark(Engine):
    table: Any  # with the aliases, and `POSITION`
    _lookups: dict[tuple[str, ...], Any] = field(default_factory=dict, init=False)

    def fits(self, sample_rows: int) -> bool:
        return self.rows <= sample_rows

    takes_columns = False

    def add(self, name: str, values: pa.Array) -> None:
        raise InputError("A Spark table has no order for an array to follow. Add the scores to it as a column.")

    def frame(self, columns: Iterable[str], scales: Mapping[str, tuple[str, ColumnType]] = {}) -> Any:
        table = self.table.select(POSITION, *dict.fromkeys(map(self.alias, columns)))
        for name, (column, scale) in scales.items():
            table = self._with_numbers(table, name, column, scale)
        return nw.from_native(table)

    def _with_numbers(self, table: Any, name: str, column: str, scale: ColumnType) -> Any:
        alias = self.alias(column)
        value, kind = sql.col(alias), None if scale.kind == "text" else table.schema[alias].dataType
        if isinstance(kind, types.NumericType):
            return table.withColumn(name, value.cast("double"))
        if isinstance(kind, types.TimestampType):
            return table.withColumn(name, sql.unix_millis(value) / 86_400_000)
        if isinstance(kind, types.DateType | types.TimestampNTZType):
            since = f"timestampdiff(MILLISECOND, TIMESTAMP_NTZ '1970-01-01', {alias}::TIMESTAMP_NTZ)"
            return table.withColumn(name, sql.expr(since) / 86_400_000)
        # The executors need no Python, so the driver reads each spelling that is no plain number, and sends it back.
        text = value.cast("string")
        is_plain = text.rlike(numbers.PLAIN) if scale.kind == "number" and scale.decimal is None else sql.lit(False)
        if (key := (column, scale.kind, *scale.singled_out)) not in self._lookups:
            self._lookups[key] = self._lookup(column, self.table.where(~is_plain).select(text), scale)
        joined = table.join(sql.broadcast(self._lookups[key]), text == sql.col("spelling"), "left")
        number = sql.when(is_plain, text.cast("double")).otherwise(sql.col("number"))
        return joined.withColumn(name, number).drop("spelling", "number")

    def _lookup(self, column: str, texts: Any, scale: ColumnType) -> Any:
        spellings = texts.distinct().limit(_MOST_SPELLINGS + 1).toArrow()[0].combine_chunks()
        if len(spellings) > _MOST_SPELLINGS:
            raise InputError(
                f"{words.quoted(column)} is text with over {_MOST_SPELLINGS:,} values, which is too many to read on "
                "the driver. Cast it to a number or a timestamp in Spark."
            )
        spellings = pa.concat_arrays([spellings.cast(pa.string()), pa.array([""])])  # Spark takes no empty table
        known = pa.table({"spelling": spellings, "number": np.asarray(scale.numbers(spellings))})
        return self.table.sparkSession.createDataFrame(known).distinct()

    def hashed(self, frame: Any, name: str, aliases: Sequence[str], seed: int = 0) -> Any:
        # Spark's hash passes over a null, so (null, 1) would equal (1, null).
        parts = (part for alias in aliases for part in (sql.col(alias).cast("string"), sql.isnull(alias)))
        hashes = sql.shiftrightunsigned(sql.xxhash64(sql.lit(seed), *parts), 1)
        return nw.from_native(frame.to_native().withColumn(name, hashes))

    def computed(self, frame: Any, name: str, sql: str) -> Any:
        return nw.from_native(frame.to_native().selectExpr("*", f"{sql} AS {name}"))

    def rows_at(self, positions: Array) -> pa.Table:
        wanted = self.table.sparkSession.createDataFrame(pa.table({POSITION: positions}))
        return self.table.join(sql.broadcast(wanted), POSITION, "semi").toArrow().sort_by(POSITION)

    def grouped(self, frame: Any, keys: Sequence[str], totals: Mapping[str, str]) -> Any:
        selected = (sql.expr(total).alias(name) for name, total in totals.items())
        return nw.from_native(frame.to_native().groupBy(*keys).agg(*selected))

    def collect(self, frame: Any) -> pa.Table:
        return frame.to_native().toArrow()

    def stream(self, frame: Any) -> Iterator[pa.Table]:
        table = frame.to_native()
        schema = table.limit(0).toArrow().schema
        # As microseconds, since Python would get these in the machine's own time zone.
        zoned = [entry.name for entry in table.schema if isinstance(entry.dataType, types.TimestampType)]
        rows = table.withColumns({name: sql.unix_micros(name) for name in zoned}).toLocalIterator()
        while block := list(islice(rows, _BLOCK_ROWS)):
            yield pa.table(list(map(list, zip(*block, strict=True))), schema=schema)


def from_spark(frame: Any) -> tuple[OnSpark, list[str]]:
    """With the hashes of its content: ours, which no time zone changes, and the one that version 1 reports hold."""
    columns = unique_names(frame.columns)
    table = frame.toDF(*(f"c{at}" for at in range(len(columns))))
    texts = [sql.col(name).cast("string") for name in table.columns]
    zoneless = [
        sql.unix_micros(entry.name) if isinstance(entry.dataType, types.TimestampType) else text
        for entry, text in zip(table.schema, texts, strict=True)
    ]
    checksums = (sql.sum(sql.xxhash64(*parts).cast("decimal(38, 0)")) for parts in (zoneless, texts))
    partitions = sorted(table.groupBy(sql.spark_partition_id()).agg(sql.count("*"), *checksums).collect())
    *starts, rows = accumulate(chain([0], (partition[1] for partition in partitions)))
    shifts = {part[0]: start - part[0] * _ROWS_IN_A_PARTITION for part, start in zip(partitions, starts, strict=True)}
    by_partition = [shifts.get(at, 0) for at in range(max(shifts, default=0) + 1)]
    shift = sql.get(sql.lit(by_partition).cast("array<bigint>"), sql.spark_partition_id())
    binary = [entry.name for entry in table.schema if isinstance(entry.dataType, types.BinaryType)]
    table = table.withColumns({name: sql.col(name).cast("string") for name in binary})
    positioned = table.withColumn(POSITION, sql.monotonically_increasing_id() + sql.coalesce(shift, sql.lit(0)))
    engine = OnSpark(columns, rows, RawTable([], [f"Passed as a Spark table. {CHECKSUM_NOTE}"]), positioned)
    return engine, [checksum_hash(columns, rows, sum(int(part[at]) for part in partitions)) for at in (2, 3)]
