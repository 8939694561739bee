"""A file as people save it gives the same figures as a clean one, or a message that names the cause."""

import gzip
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import auditor
from auditor.reading import limits
from auditor.reading.numbers import PLAIN, plain_numbers
from auditor.reading.schema import Schema
from auditor.reading.source import open_source
from auditor.spec import Spec
from tests.tables import loans, quick, raised

TABLE = (
    loans(300)
    .replace({"west": "Åland €"})
    .assign(opened=pd.date_range("2021-01-01", periods=300), y=lambda t: t.y.map({1: "yes", 0: "no"}))
)
CLEAN = TABLE.to_csv(index=False)


def csv(table=TABLE, **options):
    return table.to_csv(index=False, **options).encode()


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return book.getvalue()


def with_dates(layout):
    return csv(TABLE.assign(opened=TABLE.opened.dt.strftime(layout)))


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": csv(lineterminator="\r\n"),
    "cr": csv(lineterminator="\r"),
    "tabs": csv(sep="\t"),
    "pipes": csv(sep="|"),
    "decimal commas": csv(sep=";", decimal=","),
    "quoted": csv(quoting=1),
    "title rows": b"Loans, by region; 2021\nsep=,\n\n" + csv(),
    "two header rows": b"Money,,Loan,,Who,Result,\n" + csv(),
    "empty rows and columns": re.sub(rb"\n", b",,\n,,,,,,,,\n\n  \n", csv()),
    "case and spaces": csv(
        TABLE.assign(
            y=np.where(TABLE.index % 2, TABLE.y.str.upper(), " " + TABLE.y),
            region=TABLE.region.mask(TABLE.index % 9 == 0, TABLE.region.str.upper() + " "),
        ).rename(columns={"y": " Y "})
    ),
    "currency": csv(TABLE.assign(debt=TABLE.debt.map("${:,.2f}".format), income=TABLE.income.map("{}%".format))),
    "european currency": csv(
        TABLE.assign(debt=TABLE.debt.map("{:_.2f} €".format).str.replace(".", ",").str.replace("_", ".")), sep=";"
    ),
    "day first": with_dates("%d/%m/%Y"),
    "month first": with_dates("%m/%d/%y"),
    "dates in words": with_dates("%B %d, %Y"),
    "gzip": gzip.compress(csv()),
    "zip": zipped(**{"__MACOSX/._a.csv": b"x", "readme.txt": b"x", "a.csv": csv()}),
    "later sheet": workbook(notes=pd.DataFrame({"column": list(TABLE)}), data=TABLE),
    "parquet": TABLE.to_parquet(),
    "json lines": TABLE.to_json(orient="records", lines=True, date_format="iso").encode(),
}


def figures(content, **options):
    Path("data").write_bytes(content)
    result = quick("data", groups="region", **options)
    return (
        result.data.rows,
        result.operating_point,
        result.fairness[0].groups,
        [(c.kind, c.distinct) for c in result.data.columns],
    )


@pytest.mark.parametrize("name", SAVED)
def test_the_same_figures_as_a_clean_file(name):
    assert figures(SAVED[name]) == figures(csv())


def column(values, separator=",", **options):
    Path("one.csv").write_text(f"x{separator}n\n" + "".join(f'"{value}"{separator}1\n' for value in values))
    spec = Spec(**options)
    table = open_source("one.csv", spec).table
    return Schema(table, spec).read(table.columns[0])


def test_numbers_as_typed():
    typed = {
        "1,234.50": 1234.5,
        "$7": 7,
        "-$7": -7,
        "(12)": -12,
        "12.5%": 0.125,
        "1 234 567": 1234567,
        "1'000": 1000,
        "−3": -3,
        "1e3": 1000,
        "+.5": 0.5,
        "4 EUR": 4,
        "１２": 12,
    }
    assert column(typed).numbers.tolist() == list(typed.values())


def test_placeholders_are_missing_among_numbers_but_values_among_text():
    assert column(["1", "NA", "?", "null", "N/A", "2"]).missing.tolist() == [False, True, True, True, True, False]
    assert column(["NA", "None", "FR", ""]).values.tolist() == ["FR", "NA", "None"]
    assert column(["NA", "FR"], missing="na").values.tolist() == ["FR"]


def test_one_category_however_it_is_typed():
    assert column(["Åland", "Åland", "A\u030aland", "åland.", "Åｌａｎｄ", "Åland\0"]).values.tolist() == ["Åland"]


@pytest.mark.parametrize("codes", [["007", "07", "7"], ["9007199254740992", "9007199254740993"], ["0", "1", "2", "3+"]])
def test_codes_stay_as_written(codes):
    assert column(codes).values.tolist() == codes


def test_what_is_ambiguous_names_the_option_that_settles_it():
    with pytest.raises(auditor.InputError, match=r"“x” on line 3, written like “#\.###”.*--decimal"):
        column(["12", "1.234"], ";")
    assert column(["12", "1.234"], ";", decimal=",").numbers.tolist() == [12, 1234]
    with pytest.raises(auditor.InputError, match="--dayfirst"):
        column(["01/02/2024", "01/03/2024"])
    assert [column(["01/02/2024"], dayfirst=first).spell(0) for first in (True, False)] == ["2024-02-01", "2024-01-02"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"a,y\n1,0\n\n2,1,9\n", {}, "Line 4 has 3 fields"),
        (b'title\na,y\n"x\nx",0\n2\n', {}, "Line 5 has 1 field"),
        (b'y,a\n0,"open\n1,b\n0,c\n', {}, "Line 2 has a quote"),
        (b"s,y\n0.5,0\n\nhigh,1\n", {"score": "s"}, "“xxxx” on line 4"),
        (b"s,y\n0.5,0\ninf,1\n", {"score": "s"}, "“inf” on line 3"),
        (b"s,y\n0,0\n0.7,1\n", {"prediction": "s"}, "“#.#” on line 3.*--score"),
        (b"c,y\n5,0\n-2,1\n", {"cost_fn": "c", "cost_fp": 1}, "“-#” on line 3"),
        (b"y,y\n1,0\n0,1\n", {}, "two different columns"),
        (b'{"y": 1}\n{"y": \n', {}, "Line 2 is not valid JSON"),
        (b"", {}, "empty"),
        (b"a,y\n", {}, "no rows"),
        (gzip.compress(csv())[:200], {}, "cannot be unpacked"),
        (b"PAR1 broken", {}, "damaged"),
        (workbook(first=TABLE, second=TABLE), {}, "--sheet"),
        (zipped(**{"a.csv": csv(), "b.csv": csv()}), {}, "Choose one"),
        (b"a,y\n" + b"x" * 1_000_001 + b",1\n", {}, "longer than the limit"),
        (b",".join(b"c%d" % n for n in range(20_001)) + b"\n" + b"1," * 20_000 + b"1", {}, "limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(content, options, message):
    Path("data").write_bytes(content)
    with pytest.raises(auditor.InputError, match=message):
        auditor.audit("data", "y", **options)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped(a=content)])
def test_the_unpacked_size_is_limited(pack, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    Path("data").write_bytes(pack(csv()))
    with pytest.raises(auditor.InputError, match="unpacks to more"):
        auditor.check("data")


def test_rows_read_are_rows_audited_plus_rows_left_out():
    Path("data").write_text("s,y\n0.1,0\n0.2,NA\ns,y\n,1\n0.9,1.0\n0.3,\n0.4,0\n")
    result = auditor.audit("data", "y", score="s", save_scores="scores.csv")
    assert (result.data.rows, result.data.rows_audited) == (7, 3)
    assert result.data.rows_left_out == {"repeats the header": 1, "no label": 2, "no score": 1}
    assert pd.read_csv("scores.csv").row.tolist() == [1, 5, 7]
    assert raised(result, "rows-left-out")


def test_blank_and_repeated_names():
    Path("data").write_text(",a,a,y\n1,2,3,0\n4,5,6,1\n")
    assert [column.name for column in auditor.check("data", "y").data.columns] == ["column 1", "a", "a (2)", "y"]


@pytest.mark.parametrize(
    ("values", "positive", "expected"),
    [
        ("YYYN", [], 3),
        (["1.0", "1", "1", "0"], [], 3),
        (["1", "1", "-1"], [], 2),
        ("aaab", [], 1),
        ("aaab", ["A"], 3),
        ("abcc", ["a", "b"], 2),
        (["True", "False", "False"], [0], 2),
        (["None", "None", "Fraud"], [], 1),
    ],
)
def test_the_positive_class(values, positive, expected):
    assert auditor.check(pd.DataFrame({"y": list(values)}), "y", positive=positive).data.positives == expected


def test_groups_get_bands_a_pool_and_a_place_for_the_missing():
    table = pd.DataFrame(
        {
            "age": np.arange(200) % 50 + 20,
            "flag": [0.0, 1.0] * 100,
            "town": ["big"] * 170 + [None] * 15 + list("abcde") * 3,
        }
    )
    result = auditor.check(table, groups=["age", "flag", "town"], bins="age=25,45")
    assert [[(g.name, g.n) for g in attribute.groups] for attribute in result.fairness[:3]] == [
        [("under 25", 20), ("25 to 44", 80), ("45 and over", 100)],
        [("0", 100), ("1", 100)],
        [("big", 170), ("(missing)", 15), ("(small groups)", 15)],
    ]


def test_two_stray_quotes_cannot_swallow_the_rows_between_them():
    Path("data").write_text('a\tnote\ty\n1\t"big\t0\n2\tok\t1\n3\ttv 32"\t0\n4\tok\t1\n')
    with pytest.raises(auditor.InputError, match=r"Line 2 .* next 2 rows"):
        auditor.check("data", "y")


def test_a_row_of_totals_is_left_out():
    Path("data").write_text("name,y\na,0\nb,1\nc,1\nTotal,2\n,\n")
    assert auditor.check("data", "y").data.rows_left_out == {"a row of totals": 1}


def test_percentages_with_and_without_their_sign():
    assert column(["20%", "30", "0.5"]).numbers.tolist() == [0.2, 0.3, 0.005]
    assert column(["20%", "0.3"]).numbers.tolist() == [0.2, 0.3]


@pytest.mark.parametrize(
    ("years", "expected"),
    [
        (["40", "68", "99"], [1940, 1968, 1999]),
        (["35", "60", "85", "05"], [1935, 1960, 1985, 2005]),
        (["19", "26"], [2019, 2026]),
    ],
)
def test_two_digit_years(years, expected):
    read = column([f"25/03/{year}" for year in years])
    assert [read.spell(code) for code in read.codes] == [f"{year}-03-25" for year in expected]


def test_a_stand_in_for_missing_is_a_group_apart_from_the_bands():
    table = pd.DataFrame({"age": [*range(20, 80)] * 10 + [999] * 200, "unit": np.arange(800) % 20})
    age, unit = auditor.check(table, groups=["age", "unit"], bins="unit=none").fairness
    assert (len(age.groups), age.groups[-1].name, age.groups[-1].n, len(unit.groups)) == (5, "999", 200, 20)


def test_people_are_never_groups():
    with pytest.raises(auditor.InputError, match="--id"):
        auditor.check(pd.DataFrame({"g": ["a@example.org", "b@example.org"] * 20}), groups="g")


def test_a_comment_above_json_lines_is_named():
    Path("a.jsonl").write_text('# exported today\n{"y": 1, "x": 2}\n{"y": 0, "x": 3}\n')
    with pytest.raises(auditor.InputError, match="Line 1 is not valid JSON"):
        auditor.check("a.jsonl", "y")


@pytest.mark.parametrize("text", ["1", "-.5", "1.", "2e-3", "+1", "inf", "nan", "1_0", "0x10", "1,5", "1e", "-", "１"])
def test_a_cast_takes_for_plain_just_what_the_pattern_does(text):
    found = plain_numbers(pa.array(["1.5"] * 30 + [text]))
    assert (None if found is None else found[-1]) == (float(text) if re.match(PLAIN, text, re.ASCII) else None)
