"""A PySpark table, counted on its cluster."""

from typing import Any

import narwhals as nw
import pyarrow as pa
from pyspark.sql import functions

from auditor.data.header import unique_names
from auditor.data.large.table import CHECKSUM_NOTE, DRAWS, LargeTable, alias, checksum_hash


def from_spark(frame: Any) -> LargeTable:
    columns = unique_names(frame.columns)
    renamed = frame.toDF(*map(alias, range(len(columns))))
    hashed = functions.xxhash64(*(functions.col(name).cast("string") for name in renamed.columns))
    rows, checksum = renamed.agg(functions.count("*"), functions.sum(hashed.cast("decimal(38, 0)"))).first()

    def draw(share: float, together: int | None, seed: int) -> pa.Table:
        if share >= 1:
            return renamed.toArrow()
        chosen = functions.rand(seed) < share
        if together is not None:
            unit = functions.col(alias(together))
            by_unit = (
                functions.pmod(functions.xxhash64(unit, functions.lit(seed)), functions.lit(DRAWS)) < share * DRAWS
            )
            chosen = functions.when(unit.isNull(), chosen).otherwise(by_unit)
        return renamed.filter(chosen).toArrow()

    return LargeTable(
        name="table",
        columns=columns,
        rows=rows,
        frame=nw.from_native(renamed),
        collect=lambda lazy: lazy.to_native().toArrow(),
        draw=draw,
        identify=lambda: (checksum_hash(columns, rows, checksum), None),
        notes=[f"Passed as a Spark table. {CHECKSUM_NOTE}"],
        on_cluster=True,
    )
