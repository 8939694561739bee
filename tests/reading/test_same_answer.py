"""Size and engine change how a table is counted, never what is found."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

import auditor
from auditor.reading import limits
from auditor.reading.engines.engine import Engine
from auditor.reading.engines.on_duckdb import OnDuckDB
from tests.figures import differences
from tests.reading.messy import Messy, messy_tables

EXAMPLES = int(os.environ.get("AUDITOR_EXAMPLES", "25"))


@contextmanager
def in_an_engine(kind=OnDuckDB):
    """Every table is too large for memory, though the sample for the checks holds all of it."""
    grouped, calls = kind.grouped, []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MOST_ROWS", 10)
        patch.setattr(kind, "fits", Engine.fits)
        patch.setattr(kind, "grouped", lambda *arguments: calls.append(1) or grouped(*arguments))
        yield calls


def outcome(data, options, scores):
    options = dict(options)
    try:
        if options.pop("check", False):
            return auditor.check(data, **options)
        return auditor.audit(data, **options, save_scores=scores, jobs=1)
    except auditor.InputError as refusal:
        return str(refusal)


def assert_the_same(in_memory, for_engine, options, kind=OnDuckDB):
    expected = outcome(in_memory, options, "memory.csv")
    with in_an_engine(kind) as calls:
        found = outcome(for_engine, options, "engine.csv")
    if isinstance(expected, str) or isinstance(found, str):
        assert found == expected
        return f"refused: {re.sub('“.*', '', expected)}"
    assert calls
    assert differences(found, expected, ("data.reading[0]",)) == {}
    if "check" not in options:
        saved = [pd.read_csv(name) for name in ("engine.csv", "memory.csv")]
        pd.testing.assert_frame_equal(*(rows.drop(columns="fold") for rows in saved))
        assert saved[0].fold.value_counts().to_dict() == saved[1].fold.value_counts().to_dict()
    return expected.verdict


@settings(max_examples=EXAMPLES)
@given(messy_tables(), st.sampled_from(["csv", "parquet", "frame"]))
def test_memory_and_duckdb(messy, form):
    data = Path("table")
    if form == "csv":
        data.write_text(messy.text())
    elif form == "parquet":
        messy.typed().to_parquet(data)
    else:
        data = messy.typed()
    event(assert_the_same(data, data, messy.options))


ON_SPARK = [
    Messy(
        1,
        ["no labels", "scores in percent", "copies", "totals", "empty rows", "day first"],
        {"target": "y", "score": "s", "weight": "design", "groups": "site", "time": "day", "missing": "Total"},
    ),
    Messy(
        2,
        ["no people", "words among incomes"],
        {"prediction": "flag", "count": "times", "id": "who", "groups": "income"},
    ),
    Messy(3, ["a negative weight"], {"check": True, "weight": "design"}),
]


def test_memory_and_spark(spark):
    from auditor.reading.engines.on_spark import OnSpark

    for messy in ON_SPARK:
        table = pa.Table.from_pandas(messy.typed())
        table = table.cast(
            pa.schema([f.with_type(pa.string()) if pa.types.is_large_string(f.type) else f for f in table.schema])
        )
        assert_the_same(table, spark.createDataFrame(table), messy.options, OnSpark)


def test_text_among_peoples_numbers_marks_nobody():
    messy = Messy(0, ["no labels", "copies", "words among incomes"], {"target": "y", "score": "s", "groups": ["site"]})
    Path("a.csv").write_text(messy.text())
    assert assert_the_same("a.csv", "a.csv", messy.options) == "review"
