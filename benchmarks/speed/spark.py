"""Audits of a Spark table, without the time that Java takes to start."""

import os
import time
from functools import cache

from pyspark.sql import SparkSession

import auditor
from benchmarks import inputs


@cache
def session():
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    spark = SparkSession.builder.master("local[*]").config("spark.sql.shuffle.partitions", 4).getOrCreate()
    auditor.audit(spark.createDataFrame(inputs.explained(0, 1_000, 6)), "y", score="score", group="g")
    return spark


def seconds(path, options):
    table, started = session().read.parquet(str(path)), time.perf_counter()
    auditor.audit(table, **options | {"out": None})
    return time.perf_counter() - started
