"""Tables that stay in an engine, made "large" here by lowering the limits."""

import gzip
import importlib.util
import os
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import average_precision_score

import auditor
from auditor.data import large
from auditor.tally import whole
from tests.tables import confusion, loans, quick, scored


def table():
    rows = scored(30_000)
    random = np.random.default_rng(1)
    return rows.assign(
        y=rows.y.map({1: "Yes", 0: "No"}).mask(rows.index % 500 == 0, "NA").mask(rows.index % 77 == 1, " no"),
        g=rows.g.mask(rows.index % 40 == 0).mask(rows.index < 5, "rare"),
        p=rows.p.mask(rows.index % 900 == 3),
        flag=(rows.p > 0.3).astype(int),
        age=random.integers(18, 90, len(rows)),
        value=random.gamma(2, 20, len(rows)).round(2),
    ).rename(columns={"age": "age. (years)"})


SETUPS = {
    "threshold": {"score": "p", "threshold": 0.2137, "groups": ["g", "age. (years)"], "cost_fn": "value", "cost_fp": 9},
    "decisions": {"prediction": "flag", "groups": "g"},
}


def essentials(result):
    groups = [(g.name, g.n, *confusion(g)) for attribute in result.fairness for g in attribute.groups]
    verdicts = [gap.verdict for attribute in result.fairness for gap in attribute.gaps]
    data, point = result.data, result.operating_point
    return (
        data.rows,
        data.rows_left_out,
        data.positives,
        confusion(point),
        round(point.cost, 4),
        groups,
        verdicts,
        result.verdict,
    )


@pytest.fixture(scope="module")
def in_memory():
    return {name: auditor.audit(table(), "y", **options) for name, options in SETUPS.items()}


@pytest.fixture
def lowered(in_memory, monkeypatch):
    for name, value in {
        "MOST_ROWS": 5_000,
        "CHECKED_ROWS": 3_000,
        "TRAINING_ROWS": 4_000,
        "_SMALL_FILE_BYTES": 0,
    }.items():
        monkeypatch.setattr(large, name, value)


def saved(name, write):
    write(table(), name)
    return name


SOURCES = {
    "parquet": lambda: saved("it's [a].parquet", pd.DataFrame.to_parquet),
    "folder": lambda: saved("folder", lambda rows, name: rows.to_parquet(name, partition_cols="flag")),
    "csv": lambda: saved(
        "a.csv",
        lambda rows, name: Path(name).write_text(
            "Title\n\n" + rows.to_csv(index=False, sep=";", decimal=","), "utf-8-sig"
        ),
    ),
    "gzip": lambda: saved(
        "a.csv.gz", lambda rows, name: Path(name).write_bytes(gzip.compress(rows.to_csv(index=False).encode()))
    ),
    "pandas": table,
    "polars": lambda: pl.from_pandas(table()),
    "duckdb": lambda: duckdb.from_df(table()),
}


@pytest.mark.parametrize("setup", SETUPS)
@pytest.mark.parametrize("source", SOURCES)
def test_every_engine_gives_the_same_counts_and_verdicts(source, setup, in_memory, lowered):
    data = SOURCES[source]()
    result = auditor.audit(data, "y", **SETUPS[setup])
    assert essentials(result) == essentials(in_memory[setup])
    assert 2_500 < result.data.sample_rows < 3_500
    assert auditor.verify(result.save("report.json"), data, rerun=True).ok


@pytest.fixture
def spark():
    if not (importlib.util.find_spec("pyspark") and shutil.which("java")):
        pytest.skip("needs the spark extra and Java")
    from pyspark.sql import SparkSession

    session = (
        SparkSession.builder.master(os.environ.get("AUDITOR_SPARK_MASTER", "local[2]"))
        .config("spark.ui.enabled", False)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 2)
        .getOrCreate()
    )
    yield session
    session.stop()


def test_spark_counts_on_the_cluster(spark, in_memory, lowered, monkeypatch):
    frame = spark.read.parquet(str(Path(saved("a.parquet", pd.DataFrame.to_parquet)).resolve()))
    fetched, to_arrow = [], type(frame).toArrow
    monkeypatch.setattr(type(frame), "toArrow", lambda self: fetched.append(to_arrow(self)) or fetched[-1])
    for setup, options in SETUPS.items():
        fetched.clear()
        assert essentials(auditor.audit(frame, "y", **options)) == essentials(in_memory[setup])
        assert [len(part) < 3_500 for part in fetched if "rows" not in part.column_names] == [True]
    small = frame.limit(2_000)
    assert (
        auditor.audit(small, "y", score="p").operating_point
        == auditor.audit(small.toArrow(), "y", score="p").operating_point
    )


@pytest.mark.parametrize(
    "rescale",
    [
        lambda p: p,
        lambda p: p**9,
        lambda p: 0.5 + p / 1e4,
        lambda p: np.exp(20 * p),
        lambda p: (10 * p).round(),
        lambda p: np.where(p > 0.1, 1e3 + p, p),
    ],
)
def test_binned_scores_keep_auc_pr_and_exact_counts(rescale, lowered):
    rows = scored(40_000).assign(p=lambda t: rescale(t.p))
    point = auditor.audit(rows, "y", score="p", cost_fn=4, cost_fp=1).operating_point
    assert point.auc_pr.value == pytest.approx(average_precision_score(rows.y, rows.p), abs=0.001)
    assert (point.tp, point.tp + point.fp) == (
        rows.y[rows.p >= point.threshold].sum(),
        (rows.p >= point.threshold).sum(),
    )


def test_low_scores_as_positive_and_bands_of_a_continuous_group(lowered, monkeypatch):
    monkeypatch.setattr(whole, "_MOST_SPELLINGS", 100)
    rows = scored(20_000).assign(p=lambda t: (850 - 500 * t.p).round(), income=lambda t: t.index * 1.5)
    result = auditor.audit(
        rows, "y", score="p", lower_is_positive=True, threshold=700, groups="income", bins={"income": [3_000]}
    )
    assert result.operating_point.tp == rows.y[rows.p <= 700].sum()
    assert [(g.name, g.n) for g in result.fairness[0].groups] == [("under 3000", 2_000), ("3000 and over", 18_000)]


def test_a_reference_model_on_a_sample_is_weighted_back(lowered):
    rows = loans(40_000)
    result, on_the_sample = quick(rows, groups="region"), quick(rows[:4_000])
    point = result.operating_point
    assert (point.tp + point.fn, point.fp + point.tn) == (8_000, 32_000)
    widths = [
        r.operating_point.intervals["recall"].high - r.operating_point.intervals["recall"].low
        for r in (result, on_the_sample)
    ]
    assert widths[0] == pytest.approx(widths[1], rel=0.2)
    assert "weighted back to the whole table" in result.save("a.md").read_text()
    assert next(f.status for f in result.findings if f.code == "duplicate-rows") == "skipped"


def test_a_class_too_rare_for_the_sample_is_still_counted(lowered):
    rows = scored(30_000).assign(y=lambda t: (t.p.rank(ascending=False) <= 12).astype(int))
    result = auditor.audit(rows, "y", score="p", groups="g")
    assert (result.operating_point.tp, next(f.status for f in result.findings if f.code == "target-leak")) == (
        12,
        "skipped",
    )


def test_check_counts_the_whole_table(lowered):
    assert auditor.check(table()).data.rows == 30_000
    assert auditor.check(table(), "y", groups="g").data.rows_left_out == {"no label": (table().y == "NA").sum()}


@pytest.mark.parametrize(("line", "message"), [("0.5,a,1,extra", "Line 20002 has 4 fields"), ("high,a,1", "“high”")])
def test_a_broken_row_far_down_is_refused(line, message, lowered):
    Path("a.csv").write_text(scored(20_000).to_csv(index=False) + line + "\n")
    with pytest.raises(auditor.InputError, match=message):
        auditor.audit("a.csv", "y", score="p")
