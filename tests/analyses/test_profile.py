"""The columns' figures and the table of who is in the data, against pandas, tableone and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.weightstats import DescrStatsW
from tableone import TableOne

import auditor
from tests.tables import loans

QUARTILES = [0.25, 0.5, 0.75]


def points(quartiles):
    return [quartiles.q1, quartiles.median, quartiles.q3]


def strata_of(table, characteristics, positive):
    column = table[characteristics.by].astype(str)
    if characteristics.strata[0].name == "negative":
        return (column == positive).map({True: "positive", False: "negative"})
    return column


def assert_like_pandas(table, result, positive="1", weights=None):
    def quartiles(values):
        if weights is None:
            return values.quantile(QUARTILES).tolist()
        return DescrStatsW(values.dropna(), weights[values.dropna().index]).quantile(QUARTILES).tolist()

    def share(values, value):
        same = values == float(value) if values.dtype.kind in "if" else values.str.strip() == value
        return np.average(same, weights=None if weights is None else weights[values.index])

    compared = 0
    for column in result.data.columns:
        if column.quartiles:
            assert points(column.quartiles) == pytest.approx(quartiles(table[column.name]))
        for each in column.commonest:
            assert each.share == pytest.approx(share(table[column.name], each.value))
        compared += bool(column.quartiles or column.commonest)
    for who in result.data.characteristics:
        strata = strata_of(table, who, positive)
        for line in who.columns:
            for stratum, cell in zip(who.strata, line.strata, strict=True):
                values = table[line.column][strata == stratum.name]
                assert len(values) == stratum.rows
                assert cell.shares == pytest.approx([share(values, value) for value in line.values])
                assert line.values or points(cell.quartiles) == pytest.approx(quartiles(values))
    assert compared >= len(result.data.features)


def assert_like_tableone(table, result, positive="1"):
    for who in result.data.characteristics:
        # A value of under 11 people is pooled with others, which tableone does not do.
        lines = [c for c in who.columns if not c.values or table[c.column].value_counts().min() > 10]
        names, strata = [line.column for line in lines], strata_of(table, who, positive)
        for at, stratum in list(enumerate(who.strata))[1:]:
            pair = (
                table[names].assign(side=strata.map({who.strata[0].name: "a", stratum.name: "b"})).dropna(subset="side")
            )
            categories = [line.column for line in lines if line.values]
            theirs = TableOne(pair, names, categories, groupby="side", smd=True, overall=False).smd_table.iloc[:, 0]
            assert [line.strata[at].smd for line in lines] == pytest.approx(
                theirs[names].astype(float).tolist(), abs=6e-4
            )


def test_figures_match_pandas_and_tableone():
    table = loans(2_001).assign(debt=lambda t: t.debt.mask(t.index % 9 == 0), owner=lambda t: 1 * (t.years > 20))
    result = auditor.check(table, "y", groups="region")
    assert [who.by for who in result.data.characteristics] == ["y", "region"]
    assert result.data.characteristics[0].columns[0].column == "income"
    assert [[c.column for c in who.columns if c.stands_out] for who in result.data.characteristics] == [
        ["income", "kind"],
        [],
    ]
    assert_like_pandas(table, result)
    assert_like_tableone(table, result)


def test_weighted_figures_match_statsmodels():
    table = loans(2_000).assign(w=lambda t: np.random.default_rng(0).gamma(2, 1 + t.y + (t.income > 55)))
    result = auditor.check(table, "y", groups="region", weight="w")
    assert_like_pandas(table, result, weights=table.w)
    sides = [np.cov(rows.income, aweights=rows.w) for _, rows in table.groupby("y")]
    means = [np.average(rows.income, weights=rows.w) for _, rows in table.groupby("y")]
    assert result.data.characteristics[0].columns[0].strata[1].smd == pytest.approx(
        np.diff(means)[0] / np.mean(sides) ** 0.5
    )


@pytest.mark.parametrize(
    ("name", "target", "positive", "group", "weight"),
    [
        ("telco.csv", "Churn", "Yes", "gender", None),
        ("adult.csv", "income-per-year", ">50K", "sex", "fnlwgt"),
        ("german.csv", "credit", "2", "housing", None),
    ],
)
def test_public_data(real, name, target, positive, group, weight):
    table = pd.read_csv(real / name, na_values=[" "], keep_default_na=False)
    result = auditor.check(real / name, target, groups=group, weight=weight)
    assert_like_pandas(table, result, positive, table.get(weight))
    if not weight:
        assert_like_tableone(table, result, positive)


def test_a_histogram_leaves_out_a_stand_in():
    table = pd.DataFrame({"x": [*range(40)] * 20 + [9_999] * 200, "z": np.arange(1_000) % 7})
    histogram = auditor.check(table).data.columns[0].histogram
    assert (histogram.low, histogram.high, histogram.shares) == (0, 39, [0.1] * 8)


def test_the_report_draws_each_column_but_identifiers_and_free_text():
    table = loans(400).assign(
        ref=lambda t: t.index + 5_000,
        notes=lambda t: "called about the bill " + t.index.astype(str),
        day=pd.date_range("2020", periods=400),
    )
    result = auditor.check(table, "y", groups="region")
    assert [c.name for c in result.data.columns if not (c.histogram or c.commonest)] == ["ref", "notes"]
    assert result.data.columns[-1].quartiles.median == str(table.day.median().date())
    assert result.save("a.html").read_text().count('class="spark"') == 7


def test_check_prints_what_the_columns_hold(run):
    loans().to_csv("a.csv", index=False)
    printed = run("check", "a.csv", "--format", "json").stdout
    assert f"median {loans().years.median():g} (" in printed
    assert f"north ({(loans().region == 'north').mean():.0%})" in printed
