"""Inputs on which a second reading path once gave large tables another answer. Here the checks get a real sample.

With AUDITOR_FULL_SIZE set, the tables are past the real limits.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import auditor
from auditor.reading import limits
from tests.tables import confusion, raised, scored

ROWS = 2_200_000 if os.environ.get("AUDITOR_FULL_SIZE") else 24_000
SCORES = {"score": "p", "threshold": 0.2}


@pytest.fixture(autouse=True)
def lowered(monkeypatch):
    if ROWS < limits.MOST_ROWS:
        for name, value in {"MOST_ROWS": 5_000, "CHECKED_ROWS": 3_000, "TRAINING_ROWS": 4_000}.items():
            monkeypatch.setattr(limits, name, value)


def table(rows=ROWS):
    random = np.random.default_rng(1)
    return scored(rows)[["g", "p", "y"]].assign(
        a=random.normal(size=rows).round(5), b=random.normal(size=rows).round(5)
    )


def audit(content, **options):
    Path("a.csv").write_text(content if isinstance(content, str) else content.to_csv(index=False))
    result = auditor.audit("a.csv", "y", **SCORES | options)
    assert result.data.sample_rows
    return result


def lines():
    return table().to_csv(index=False).splitlines(keepends=True)


@pytest.mark.parametrize("quotes", [{5_000: '"x', 15_000: 'z"'}, {ROWS - 3: '"x'}])
@pytest.mark.parametrize("last", [False, True])
def test_stray_quotes_are_refused_by_their_line(quotes, last):
    rows = table().assign(note="fine") if last else table()
    rows.loc[list(quotes), "note" if last else "g"] = list(quotes.values())
    with pytest.raises(auditor.InputError, match=f"Line {min(quotes) + 2} has a quote"):
        audit(rows.to_csv(index=False, quoting=3, quotechar="'"))


@pytest.mark.parametrize(("copies", "status"), [(ROWS // 2, "review"), (ROWS // 30, "review"), (7, "note")])
def test_copies_are_counted_on_all_rows(copies, status):
    rows = table(ROWS - copies)
    (finding,) = raised(audit(pd.concat([rows, rows[:copies]])), "duplicate-rows")
    assert (finding.status, finding.title, finding.sampled) == (
        status,
        f"{copies:,} rows are copies of other rows.",
        False,
    )


def test_a_narrow_table_that_was_written_twice():
    assert raised(audit(pd.concat([scored(ROWS // 2)] * 2)), "duplicate-rows")[0].status == "review"


def test_chance_matches_are_no_copies():
    result = audit(scored(ROWS).assign(p=lambda t: t.p.round(2)), groups="g")
    assert (result.verdict, raised(result, "duplicate-rows")) == ("pass", [])


def test_a_check_on_a_sample_says_so():
    result = audit(table(), groups="g")
    sampled = {finding.code: finding.sampled for finding in result.findings}
    assert [sampled[code] for code in ("target-leak", "small-groups", "outcome-rates-differ")] == [True, False, False]
    assert f"sample of {result.data.sample_rows:,}" in result.save("a.md").read_text().partition("|")[0]


def test_trailing_empty_rows_are_skipped():
    result = audit("".join(lines()) + ",,,,\n" * (ROWS // 8))
    assert (result.data.rows, result.data.rows_left_out, raised(result, "missing-labels")) == (ROWS, {}, [])


def test_a_repeated_header_without_a_text_group():
    header, *rows = lines()
    result = audit("".join([header, *rows[:9_000], header, *rows[9_000:]]))
    assert (result.data.rows_left_out, result.data.positive_values) == ({"repeats the header": 1}, ["1"])


def test_only_the_last_row_can_hold_totals():
    assert audit(table().assign(g=lambda t: t.g.mask(t.index == 9_000, "Sum"))).data.rows_left_out == {}


def test_a_date_that_does_not_exist():
    days = np.resize(pd.date_range("2023-01-01", periods=500).astype(str), ROWS)
    with pytest.raises(auditor.InputError, match="“####-##-##” on line 9002"):
        audit(table().assign(day=lambda t: np.where(t.index == 9_000, "2024-13-45", days)), time="day")


def test_names_that_differ_only_in_case():
    rows = table().assign(AGE=lambda t: t.index % 2, age=lambda t: t.index % 3)
    pyarrow.parquet.write_table(pa.Table.from_pandas(rows), "a.parquet")
    result = auditor.audit("a.parquet", "y", groups="age", **SCORES)
    assert (result.fairness[0].attribute, len(result.fairness[0].groups)) == ("age", 3)


def test_a_positive_value_that_the_sample_lacks():
    rows = table().assign(y=lambda t: t.y.mask(t.index == 9_000, 2))
    assert audit(rows, positive=[1, 2]).data.positives == (rows.y > 0).sum()


def test_a_missing_token_however_the_number_is_written():
    rows = table().assign(p=lambda t: t.p.map("{:.2f}".format).mask(t.index % 200 == 0, "-1.00"))
    assert audit(rows, missing="-1").data.rows_left_out == {"no score": ROWS // 200}


def test_check_counts_unscored_rows():
    table().assign(p=lambda t: t.p.mask(t.index % 10 == 0)).to_parquet("a.parquet")
    result = auditor.check("a.parquet", "y", score="p")
    assert (result.verdict, result.data.rows_left_out) == ("review", {"no score": ROWS // 10})


def test_notes_of_many_lines_do_not_make_a_table_large():
    rows = table(ROWS // 18).assign(note="a line\n" * 20)
    rows.to_csv("a.csv", index=False)
    assert auditor.check("a.csv", "y").data.sample_rows is None


def test_an_accent_far_down_in_another_encoding():
    rows = table().assign(g=lambda t: t.g.mask(t.index >= ROWS - 50, "Åland"))
    rows.to_csv("a.csv", index=False, encoding="cp1252")
    assert auditor.check("a.csv", "y", groups="g").fairness[0].group("Åland").n == 50


@pytest.mark.parametrize("as_file", [False, True])
def test_verify_after_scores_as_an_array(as_file):
    data = rows = table().drop(columns="p")
    if as_file:
        rows.to_csv(data := "a.csv", index=False)
    result = auditor.audit(data, "y", score=table().p.to_numpy(), threshold=0.2)
    assert result.data.sample_rows
    assert result.operating_point.tp == (table().y * (table().p >= 0.2)).sum()
    assert auditor.verify(result.save("a.json"), data).ok


def test_saved_scores_stream_and_reproduce_the_counts():
    rows = table().assign(y=lambda t: t.y.mask(t.index % 100 == 0))
    result = auditor.audit(rows, "y", score="p", cost_fn=4, cost_fp=1, save_scores="scores.csv")
    saved = pd.read_csv("scores.csv")
    assert result.data.sample_rows
    assert saved.score.tolist() == pytest.approx(rows.p[saved.row - 1].tolist())
    assert tuple(pd.crosstab(saved.flagged, saved.label).to_numpy().ravel()[::-1]) == confusion(result.operating_point)
    assert saved.fold.value_counts(normalize=True).tolist() == pytest.approx([0.2] * 5, abs=0.01)
    assert auditor.verify(result.save("a.json"), rows, rerun=True).ok


def test_test_from_streams():
    moments = pd.Timestamp("2023-01-01") + pd.to_timedelta(np.arange(ROWS) * 7_919 % 50_000_000, "s")
    rows = table().assign(at=moments.strftime("%d/%m/%Y %H:%M:%S"))
    result, later = audit(rows, time="at", test_from="2024-03-01"), rows[moments >= "2024-03-01"]
    assert (result.validation.rows_judged, result.operating_point.tp) == (
        len(later),
        (later.y * (later.p >= 0.2)).sum(),
    )


def test_a_reference_model_for_a_class_too_rare_for_a_plain_sample():
    rows = table().assign(y=lambda t: (t.p.rank(ascending=False) + 300 * t.a <= 60) * 1).drop(columns="g")
    result = auditor.audit(rows, "y", strategy="plain", learner="logistic")
    assert result.operating_point.tp + result.operating_point.fn == rows.y.sum()
    assert result.ranking.calibration.mean_score == pytest.approx(rows.y.mean(), rel=0.3)


def test_verify_on_spark_in_another_time_zone(spark):
    moments = pd.Timestamp("2023-01-01", tz="UTC") + pd.to_timedelta(np.arange(ROWS) % 9_000, "h")
    rows = table().assign(at=moments)
    rows.to_parquet(path := Path("a.parquet").resolve(), coerce_timestamps="us")
    options = {"time": "at", "test_from": "2023-10-01", "save_scores": "scores.csv", **SCORES}
    result = auditor.audit(spark.read.parquet(str(path)), "y", **options)
    assert pd.read_csv("scores.csv").row.tolist() == (1 + np.flatnonzero(moments >= "2023-10-01")).tolist()
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    try:
        assert auditor.verify(result.save("a.json"), spark.read.parquet(str(path)), rerun=True).ok
    finally:
        spark.conf.unset("spark.sql.session.timeZone")


def test_a_shuffled_row_number_is_no_feature_but_an_amount_is():
    random = np.random.default_rng(0)
    numbered = table().assign(place=random.permutation(ROWS), cents=random.integers(ROWS, size=ROWS))
    assert {"place", "cents"} & audit(numbered).data.left_out.keys() == {"place"}
