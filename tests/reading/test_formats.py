"""Files from statistical packages, files with no header, and those that are refused by name."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import sqlite3
import tarfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars
import pyarrow.orc
import pyreadstat
import pytest

import auditor
from auditor.reading import formats, json_lines, limits
from tests.figures import differences
from tests.tables import confusion, loans, scored


def assert_as_clean(data, table=None, **options):
    found, clean = (
        auditor.check(data, "y", groups="region", **options),
        auditor.check(loans(300) if table is None else table, "y", groups="region"),
    )
    assert differences(found, clean, ("data.reading",)) == {}


WRITERS = {
    "feather": lambda table, path: table.to_feather(path),
    "stata 118": lambda table, path: table.to_stata(path, write_index=False, version=118),
    "stata 114": lambda table, path: table.astype({"region": "category"}).to_stata(path, write_index=False),
    "spss": pyreadstat.write_sav,
    "compressed spss": lambda table, path: pyreadstat.write_sav(table, path, compress=True),
    "sas": pyreadstat.write_xport,
    "spaces": lambda table, path: table.to_csv(path, sep=" ", index=False),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_format_reads_as_the_table_does(kind):
    WRITERS[kind](loans(300), "a.data")
    assert_as_clean("a.data")
    Path("a.gz").write_bytes(gzip.compress(Path("a.data").read_bytes()))
    assert_as_clean("a.gz")


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "spaces"])
def test_a_cut_file_is_refused(kind):
    WRITERS[kind](loans(300), "a.data")
    os.truncate("a.data", Path("a.data").stat().st_size // 2 + 1)
    with pytest.raises(auditor.InputError, match=r"cannot be read|damaged"):
        auditor.check("a.data")


@pytest.fixture
def survey():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "y": 1.0 * (random.random(900) < 0.7),
            "sex": random.choice([1.0, 2, 9], 900),
            "age": np.where(np.arange(900) < 50, 998, random.integers(18, 90, 900)),
            "grade": random.integers(1, 4, 900),
            "flag": random.integers(0, 2, 900),
        }
    )
    labels = {
        "y": {0: "Discharged", 1: "Admitted"},
        "sex": {1: "Male", 2: "Female", 9: "Blank"},
        "age": {89: "89 or older", 998: "Don't know"},
        "grade": {1: "Low", 2: "Middle", 3: "High"},
        "flag": {0: "Send home", 1: "Keep"},
    }
    pyreadstat.write_sav(table, "a.sav", variable_value_labels=labels, missing_ranges={"sex": [9]})
    return table


def test_value_labels_and_declared_missing_values(survey):
    result = auditor.audit("a.sav", "y", prediction="flag", groups="sex")
    sizes = survey.sex.value_counts()
    assert {g.name: g.n for g in result.fairness[0].groups} == {
        "Female": sizes[2],
        "Male": sizes[1],
        "(missing)": sizes[9],
    }
    assert (result.data.positive_values, result.operating_point.tp) == (["Admitted"], (survey.y * survey.flag).sum())
    age = result.data.columns[2]
    assert (age.kind, age.missing_share, age.quartiles.median) == ("number", 50 / 900, survey.age[50:].median())


def test_options_take_a_label_or_its_code(survey):
    by_code = auditor.audit("a.sav", "y", positive=0, score="grade", threshold=3, exclude="sex=2", missing="1000")
    by_label = auditor.audit("a.sav", "y", positive="discharged", score="grade", threshold=3, exclude="sex=female")
    assert confusion(by_code.operating_point) == confusion(by_label.operating_point)
    assert by_code.operating_point.tp == len(survey.query("y == 0 and grade == 3 and sex != 2"))


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("columns", [list(loans(1)), ["kind", "region"]])
def test_a_file_with_no_header_needs_names(columns, large, monkeypatch):
    table = loans(300)[columns]
    table.to_csv("a.csv", index=False, header=False)
    monkeypatch.setattr(limits, "MOST_ROWS", 100 if large else 1_000)
    with pytest.raises(auditor.InputError, match="--columns") as refusal:
        auditor.check("a.csv", "y")
    assert table.kind[0] not in str(refusal.value)
    result = auditor.check("a.csv", columns=",".join(columns))
    assert differences(result, auditor.check(table), ("data.reading",)) == {}
    assert f"--columns {','.join(columns)}" in result.provenance.command
    with pytest.raises(auditor.InputError, match=f"gives 3 names, but the rows have {len(columns)}"):
        auditor.check("a.csv", columns="a,b,c")


def test_names_serve_a_workbook_and_take_the_place_of_a_header():
    loans(300).to_excel("a.xlsx", index=False, header=False)
    loans(300).add_prefix("old ").to_csv("a.csv", index=False)
    loans(300).assign(more="").to_csv("b.csv", index=False, header=False)
    for name in ("a.xlsx", "a.csv", "b.csv"):
        assert_as_clean(name, columns=list(loans(1)))


@pytest.mark.parametrize("names", [range(8), range(2015, 2023), np.arange(400.5, 416, 2)])
def test_numbers_in_a_series_are_a_header(names):
    pd.DataFrame(np.random.default_rng(0).random((50, 8)), columns=names).to_csv("a.csv", index=False)
    assert auditor.check("a.csv").data.rows == 50


def tar():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return packed.getvalue()


def orc():
    pyarrow.orc.write_table(pyarrow.table(loans(50)), written := io.BytesIO())
    return written.getvalue()


def database():
    (connection := sqlite3.connect(":memory:")).execute("create table a(y)")
    return connection.serialize()


REFUSED = {
    "ARFF": lambda: b"% made up\n@RELATION a\n@attribute x numeric\n@data\n1\n",
    "bzip2": lambda: bz2.compress(b"a,y\n1,0\n"),
    "xz": lambda: lzma.compress(b"a,y\n1,0\n"),
    "tar": lambda: gzip.compress(tar()),
    "ORC": orc,
    "SQLite": database,
    "pickle": lambda: pickle.dumps([1]),
    "HTML": lambda: loans(5).to_html().encode(),
    "fixed width": lambda: loans(50).to_string(index=False).encode(),
    "not text|not .* text": lambda: np.random.default_rng(0).bytes(5_000),
    "nested too deeply": lambda: b'{"a": ' + b"[" * 3_000 + b"]" * 3_000 + b"}",
    "lone surrogate": lambda: b'{"a": "\\ud800", "y": 1}',
    "cannot be unpacked": lambda: gzip.compress(loans().to_csv().encode())[:2_000],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_by_name(cause):
    Path("a.csv").write_bytes(REFUSED[cause]())
    with pytest.raises(auditor.InputError, match=cause):
        auditor.check("a.csv")


def test_a_name_in_another_encoding_points_to_the_option():
    Path("a.csv").write_bytes("доход;исход\n1;0\n2;1\n".encode("cp1251"))
    with pytest.raises(auditor.InputError, match="--encoding"):
        auditor.check("a.csv", "исход")


def test_a_file_name_that_is_not_utf8(run):
    loans(300).to_csv(name := os.fsdecode(b"donn\xe9es.csv"), index=False)
    assert run("check", name, "--format", "json,html").returncode == 0
    assert auditor.load(name.replace(".csv", "-check.json")).data.name == "donn\\xe9es.csv"


@pytest.mark.parametrize("large", [False, True])
def test_bytes_are_text_and_a_duration_is_days(large, monkeypatch):
    table = loans(300).assign(y=lambda t: t.y.map({0: "no", 1: "yes"}), years=lambda t: t.years + t.index / 512)
    typed = table.assign(
        y=table.y.str.encode("utf-8"), region=table.region.str.encode("utf-8"), years=pd.to_timedelta(table.years, "D")
    )
    typed.to_parquet("a.parquet")
    monkeypatch.setattr(limits, "MOST_ROWS", 100 if large else 1_000)
    for data in ("a.parquet", typed):
        assert_as_clean(data, table)


def test_integers_of_128_bits():
    assert_as_clean(polars.from_pandas(loans(300)).cast({"years": polars.Int128}))


@pytest.mark.parametrize("most_rows", [100, 10_000])
def test_parts_in_single_and_double_precision_flag_the_same_rows(most_rows, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", most_rows)
    table = scored(900).assign(p=lambda t: t.p.round(1))
    Path("parts").mkdir()
    table.astype({"p": "float32"}).to_parquet("parts/a.parquet")
    table.to_parquet("parts/b.parquet")
    assert auditor.audit("parts", "y", score="p", threshold=0.7).selection.flagged == 2 * (table.p >= 0.7).sum()


def test_a_stray_cell_far_out_in_a_sheet():
    loans(300).to_excel("a.xlsx", index=False)
    book = openpyxl.load_workbook("a.xlsx")
    book.active["XFD1000000"] = "x"  # 16 billion cells would not fit in any memory
    book.save("a.xlsx")
    data = auditor.check("a.xlsx", "y").data
    assert (data.rows_audited, data.rows_left_out, len(data.columns)) == (300, {"no label": 1}, 7)


@pytest.mark.parametrize("first", [{"respondent": range(600)}, {}])
def test_ticked_boxes_are_no_repeated_header(first):
    random = np.random.default_rng(0)
    boxes = {name: np.where(random.random(600) < 0.7, name, "") for name in ("Asthma", "Gout", "Flu", "Pain", "Rash")}
    pd.DataFrame(first | boxes).join(loans(600)).to_csv("a.csv", index=False)
    assert auditor.check("a.csv", "y").data.rows_audited == 600


@pytest.mark.parametrize(
    ("commoner", "rarer", "positive"),
    [
        ("flood", "not flood", 0),
        ("Fraud", "Non-Fraud", 0),
        ("disease", "no_disease", 0),
        ("show", "no-show", 1),
        ("ice", "nice", 1),
    ],
)
def test_a_value_beside_its_denial_is_the_positive_one(commoner, rarer, positive):
    table = loans(300).assign(y=lambda t: t.y.map({0: commoner, 1: rarer}))
    assert auditor.check(table, "y").data.positive_values == [(commoner, rarer)[positive]]


def test_a_code_with_a_final_zero_is_the_same_group():
    table = loans(300).assign(ward=np.resize(["P", "1", "1.0", "1.0", "2", "2.0"], 300))
    assert [(g.name, g.n) for g in auditor.check(table, groups="ward").fairness[0].groups] == [
        ("1", 150),
        ("2", 100),
        ("P", 50),
    ]


@pytest.mark.parametrize("name", ["a.zip", "a.jsonl", "a.jsonl.gz"])
def test_archives_and_json_lines_stream(name, monkeypatch):
    table = loans(900).assign(late=lambda t: t.kind.mask(t.index < 700))
    if name == "a.zip":
        table.to_csv(name, index=False)
    else:  # a key that only later records have
        lines = "".join(row.dropna().to_json() + "\n" for _, row in table.iterrows()).encode()
        Path(name).write_bytes(gzip.compress(lines) if name.endswith(".gz") else lines)
    monkeypatch.setattr(json_lines, "_BLOCK_CELLS", 1_000)
    assert_as_clean(name, table)
    monkeypatch.setattr(limits, "MOST_ROWS", 100)
    monkeypatch.setattr(formats, "read_content", None)
    assert_as_clean(name, table)


def test_sas_labels_come_from_the_catalog_beside_the_data():
    """The files were written with ReadStat: 60 rows, every third a woman, and the first six ages missing as .R."""
    folder = Path(__file__).with_name("sas")
    result = auditor.check(folder / "visits.sas7bdat", groups="sex")
    assert [(g.name, g.n) for g in result.fairness[0].groups] == [("Female", 20), ("Male", 40)]
    assert (result.data.columns[1].missing_share, "formats.sas7bcat" in result.data.reading[1]) == (0.1, True)
    pyreadstat.write_xport(pd.DataFrame({"sex": [1, 2] * 20}), "a.xpt", variable_format={"sex": "SEXF8"})
    Path("a.sas7bcat").write_bytes((folder / "formats.sas7bcat").read_bytes())
    assert [each.value for each in auditor.check("a.xpt").data.columns[0].commonest] == ["Female", "Male"]


@pytest.mark.parametrize("first", ["90+,20614.9", "refused,<5", "see note,3.5"])
def test_an_odd_cell_does_not_make_a_row_a_header(first):
    rest = loans(300)[["years", "debt", "income", "kind", "y"]].to_csv(index=False, header=False)
    Path("a.csv").write_text(f"{first},51.2,car,0\n{rest}")
    with pytest.raises(auditor.InputError, match="no header"):
        auditor.check("a.csv", "y")
    assert auditor.check("a.csv", columns="a,b,c,d,y").data.rows == 301


def test_a_named_target_settles_that_a_row_is_the_header():
    table = loans(300)
    pd.DataFrame(
        {"smoker": np.where(table.years > 9, "smoker", "not smoker"), "default": table.y.map({1: "default", 0: "paid"})}
    ).to_csv("a.csv", index=False)
    assert auditor.check("a.csv", "default").data.rows == 300


def test_categories_from_polars_and_bands_from_pandas():
    assert_as_clean(polars.from_pandas(loans(300)).cast({"region": polars.Categorical}))
    pd.DataFrame({"age": pd.cut(range(100), [-1, 60, 100])}).astype({"age": "interval"}).to_feather("a.feather")
    assert auditor.check("a.feather").data.columns[0].commonest[0].value == "-1 to 60"


def test_a_label_on_a_scale_can_be_excluded(survey):
    assert auditor.check("a.sav", exclude="age=89 or older").data.rows_excluded == (survey.age == 89).sum() > 0


def test_stata_months_and_quarters_are_dates():
    days = pd.Series(pd.date_range("2020-01-01", periods=41, freq="QS"))
    pd.DataFrame({"m": days, "q": days.mask(days.index.isin([0, 40]))}).to_stata(
        "a.dta", write_index=False, convert_dates={"m": "tm", "q": "tq"}
    )
    assert [column.quartiles.median for column in auditor.check("a.dta").data.columns] == ["2025-01-01"] * 2
