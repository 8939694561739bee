"""Tables that stay in an engine, made "large" here by lowering the limits."""

import gzip
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import average_precision_score
from statsmodels.stats.proportion import proportion_confint

import auditor
from auditor.reading import delimited, limits
from auditor.reading.engines import on_text
from auditor.reading.large_files import open_large
from auditor.spec import Spec
from tests.tables import confusion, loans, quick, raised, scored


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
    for name, value in {"MOST_ROWS": 5_000, "CHECKED_ROWS": 3_000, "TRAINING_ROWS": 4_000}.items():
        monkeypatch.setattr(limits, name, value)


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


def test_spark_counts_on_the_cluster(spark, in_memory, lowered, monkeypatch):
    frame = spark.read.parquet(str(Path(saved("a.parquet", pd.DataFrame.to_parquet)).resolve()))
    fetched, to_arrow = [], type(frame).toArrow
    monkeypatch.setattr(type(frame), "toArrow", lambda self: fetched.append(to_arrow(self)) or fetched[-1])
    assert essentials(auditor.audit(frame, "y", **SETUPS["threshold"])) == essentials(in_memory["threshold"])
    assert max(len(part) for part in fetched if "size" not in part.column_names) < 3_500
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
        lambda p: np.where(p > 0.8, np.exp(30 * p), -1 / p),
        lambda p: np.where(p > 0.8, 1e6 + p, p),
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


def test_low_scores_as_positive_and_bands_of_a_continuous_group(lowered):
    rows = scored(20_000).assign(p=lambda t: (850 - 500 * t.p).round(), income=lambda t: t.index * 1.5)
    result = auditor.audit(
        rows, "y", score="p", lower_is_positive=True, threshold=700, groups="income", bins={"income": [3_000]}
    )
    assert result.operating_point.tp == rows.y[rows.p <= 700].sum()
    assert [(g.name, g.n) for g in result.fairness[0].groups] == [("under 3000", 2_000), ("3000 and over", 18_000)]


def test_a_capacity_is_nearly_filled_though_a_sample_hardly_sees_the_top(lowered):
    rows = scored(40_000).assign(p=lambda t: t.p.mask(t.p > 0.85, 1e6 + t.p))
    assert 0.00099 <= auditor.audit(rows, "y", score="p", capacity=0.001).operating_point.selection <= 0.001


def awkward():
    rows, random = scored(20_000), np.random.default_rng(2)
    income = pd.Series(random.integers(1_000, 200_000, len(rows)))
    days = pd.Timestamp("1940-01-01") + pd.to_timedelta(random.integers(24_000, size=len(rows)), unit="D")
    return rows.assign(
        single=rows.p.round(2).astype("float32"),
        income=income.mask(rows.index % 50 == 0, -1),
        written=income.map("{:,}".format).mask(rows.index % 30 == 1, "refused").mask(rows.index % 91 == 0, "12 500"),
        seen=days.where(rows.index % 10 > 0),
        file_row_number=3,
    )


AWKWARD = {
    "a stand-in": {"groups": "income", "bins": {"income": [10_000, 50_000]}},
    "a missing token": {"groups": "income", "bins": {"income": [50_000]}, "missing": "-1"},
    "thousands and words": {"groups": "written", "bins": {"written": [12_500, 90_000]}},
    "single precision": {"score": "single", "threshold": 0.35},
    "rows without a time": {"time": "seen", "groups": "g"},
}


@pytest.fixture(scope="module")
def awkward_in_memory():
    return {name: auditor.audit(awkward(), "y", **{"score": "p", "threshold": 0.2} | AWKWARD[name]) for name in AWKWARD}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("write", [pd.DataFrame.to_parquet, pd.DataFrame.to_csv])
def test_awkward_values_are_read_as_in_memory(case, write, awkward_in_memory, lowered):
    write(awkward(), "table", index=False)
    result = auditor.audit("table", "y", **{"score": "p", "threshold": 0.2} | AWKWARD[case])
    assert result.data.sample_rows
    assert essentials(result) == essentials(awkward_in_memory[case])


def test_spark_reads_awkward_values_alike(spark, awkward_in_memory, lowered):
    awkward().to_parquet(path := Path("a.parquet").resolve(), coerce_timestamps="ms")
    for case in ("single precision", "rows without a time"):  # the others are in test_same_answer.py
        options = AWKWARD[case]
        result = auditor.audit(spark.read.parquet(str(path)), "y", **{"score": "p", "threshold": 0.2} | options)
        assert essentials(result) == essentials(awkward_in_memory[case])


def test_durations_and_huge_scores_and_a_handful_of_machines(lowered):
    rows = scored(20_000).assign(p=lambda t: (t.p - 0.5) * 1.7e308, wait=pd.to_timedelta(np.arange(20_000) % 50, "h"))
    result = auditor.audit(rows.assign(machine=rows.index % 3), "y", score="p", threshold=0, id="machine", groups="g")
    assert result.operating_point.tp == rows.y[rows.p >= 0].sum()
    assert [(c.kind, c.distinct) for c in result.data.columns if c.name == "wait"] == [("number", 50)]


def test_dates_as_groups_get_bands(lowered):
    seen = awkward().seen
    first, *_, missing = auditor.check(awkward(), "y", groups="seen").fairness[0].groups
    assert first.name.endswith("-01-01")
    assert (first.n, missing.n) == ((seen < first.name.removeprefix("before ")).sum(), 2_000)


@pytest.mark.parametrize("seed", range(3))
def test_one_heavy_account_widens_the_intervals_whether_or_not_it_is_sampled(seed, lowered):
    rows = scored(20_000).assign(who=lambda t: t.index + 10**6)
    rows.loc[:999, ["y", "p", "who"]] = [1, 0.9, 7]
    recall = auditor.audit(rows, "y", score="p", threshold=0.2, id="who", seed=seed).operating_point.intervals["recall"]
    effective = rows.y.sum() ** 2 / (1_000**2 + rows.y.sum() - 1_000)  # Kish's effective size
    assert (recall.low, recall.high) == pytest.approx(
        proportion_confint(recall.value * effective, effective, method="wilson")
    )


def test_people_who_repeat_unannounced_are_counted_over_the_whole_table(lowered):
    rows = pd.concat([scored(4_000).assign(customer_id=lambda t: t.index)] * 5).assign(
        p=lambda t: t.p + np.arange(20_000) / 1e9
    )
    found, named = (auditor.audit(rows, "y", score="p", threshold=0.2, id=name) for name in (None, "customer_id"))
    assert found.operating_point.intervals == named.operating_point.intervals


def test_a_model_that_stopped_working_is_seen_in_the_sample(lowered):
    rows = scored(20_000).assign(day=lambda t: t.index, p=lambda t: t.p.mask(t.index > 15_000, scored(20_000, 1).p))
    assert raised(auditor.audit(rows, "y", score="p", time="day"), "skill-decay")


def test_a_last_row_of_totals_and_folders_above_are_no_data(lowered):
    Path("a.csv").write_text(scored(20_000)[["g", "p", "y"]].to_csv(index=False) + "Total,4000.5,3900\n")
    assert auditor.audit("a.csv", "y", score="p").data.rows_left_out == {"a row of totals": 1}
    scored(20_000).to_parquet("env=prod/table", partition_cols="g")
    assert [column.name for column in auditor.check("env=prod/table").data.columns] == ["p", "y", "g"]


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


def test_a_class_too_rare_for_the_sample_is_still_counted(lowered):
    rows = scored(30_000).assign(y=lambda t: (t.p.rank(ascending=False) <= 12).astype(int))
    result = auditor.audit(rows, "y", score="p", groups="g")
    assert (result.operating_point.tp, next(f.status for f in result.findings if f.code == "outcome-rates-differ")) == (
        12,
        "pass",
    )
    leaking = auditor.check(rows.assign(state=rows.y.map({1: "refunded", 0: "open"})), "y")
    assert (leaking.verdict, leaking.data.left_out) == ("review", {"state": "leak"})


def test_check_counts_the_whole_table(lowered):
    assert auditor.check(table()).data.rows == 30_000
    assert auditor.check(table(), "y", groups="g").data.rows_left_out == {"no label": (table().y == "NA").sum()}


@pytest.mark.parametrize(
    ("line", "message"), [("0.5,a,1,extra", "Line 20002 has 4 fields"), ("high,a,1", "“xxxx” on line 20002")]
)
def test_a_broken_row_far_down_is_refused(line, message, lowered):
    Path("a.csv").write_text(scored(20_000).to_csv(index=False) + line + "\n")
    with pytest.raises(auditor.InputError, match=message):
        auditor.audit("a.csv", "y", score="p")


@pytest.mark.parametrize("most_bytes", [1, limits.MOST_TEXT_BYTES])
def test_text_and_parquet_give_one_sample_whether_or_not_the_cells_are_kept(monkeypatch, most_bytes):
    monkeypatch.setattr(limits, "MOST_ROWS", 1_000)
    monkeypatch.setattr(limits, "MOST_TEXT_BYTES", most_bytes)
    monkeypatch.setattr(delimited, "HEAD_BYTES", 2**14)
    monkeypatch.setattr(on_text, "_DRAWN_AT_ONCE", 3_000)
    rows = pd.DataFrame({"at": np.arange(20_000), "y": np.arange(20_000) % 2})
    rows.to_csv("a.csv", index=False)
    rows.to_parquet("a.parquet")
    text, parquet = (open_large(Path(name), Spec()) for name in ("a.csv", "a.parquet"))
    expected = parquet.draw(0.1, 3)["c0"].to_pylist()
    for drawn in (text.draw(0.1, 3), text.draw(0.1, 3), text.rows_at(np.array(expected))):
        assert list(map(int, drawn["c0"].to_pylist())) == expected
    assert text.rows == 20_000
