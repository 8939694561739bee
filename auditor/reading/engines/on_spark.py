"""A PySpark table, counted on its cluster."""

from typing import Any

import narwhals as nw
import pyarrow as pa
from pyspark.sql import functions

from auditor.reading.engines.table import CHECKSUM_NOTE, LargeTable, alias, checksum_hash
from auditor.reading.header import unique_names


def from_spark(frame: Any) -> LargeTable:
    columns = unique_names(frame.columns)
    renamed = frame.toDF(*map(alias, range(len(columns))))
    hashed = functions.xxhash64(*(functions.col(name).cast("string") for name in renamed.columns))
    rows, checksum = renamed.agg(functions.count("*"), functions.sum(hashed.cast("decimal(38, 0)"))).first()

    def draw(share: float, seed: int) -> pa.Table:
        return (renamed if share >= 1 else renamed.filter(functions.rand(seed) < share)).toArrow()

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
