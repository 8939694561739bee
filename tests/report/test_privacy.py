"""Nothing about fewer than 11 people is shown, or follows by subtraction."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

import auditor
from auditor.population.suppression import hidden_cells
from auditor.reading import limits
from tests.tables import loans, scored

SECRETS = ["Zebulon", "48213", "48,213", "1987-", "Fibrodysplasia", "see Dr"]


def with_one_patient():
    """Theirs is the earliest date, the middle amount, a leak's value and a stand-in."""
    random = np.random.default_rng(0)
    table = loans(600).assign(
        patient_name=lambda t: "Person " + (t.index // 2).astype(str),
        amount=np.append(random.uniform(100, 48_000, 300), random.uniform(48_500, 90_000, 300)).round(2),
        seen=lambda t: pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(600, size=600) + 300 * t.y, "D"),
        diagnosis=random.choice(["asthma", "diabetes", "gout"], 600),
        dose=random.integers(1, 60, 600).astype(object),
        p=random.random(600).round(3),
    )
    own = {"patient_name": "Zebulon Quartz", "amount": 48_213.77, "seen": pd.Timestamp("1987-03-14")}
    return pd.concat(
        [table, table[:30].assign(**own, diagnosis="Fibrodysplasia", dose="see Dr", y=1)], ignore_index=True
    )


def assert_none_in(text):
    assert [secret for secret in SECRETS if secret in text] == []


@pytest.mark.parametrize(
    "options",
    [
        "audit --target y --group diagnosis --group amount --strategy plain --format pdf,html,json,md",
        "check --target y --group seen --group dose --keep patient_name --format html,json,md",
        "check --target diagnosis --positive gout --exclude years<3 --group region --format html,json",
        "audit --target y --score p --time seen --group diagnosis --exclude kind=car --format html,json",
        "init",
        "audit --target patient_name",
        "audit --target diagnosis",
        "audit --target diagnosis --positive flu",
        "audit --target amount",
        "audit --target seen",
        "audit --target y --score dose",
        "audit --target y --prediction patient_name",
        "audit --target y --count amount --exclude amount<48213 --exclude amount>48214",
        "audit --target y --time seen --test-from 1950-01-01",
        "audit --target y --group patient_name",
        "check --exclude dose<5",
    ],
)
def test_one_person_with_thirty_visits_is_in_no_output(run, options):
    table = with_one_patient()
    (table[::-1] if "--count" in options else table).to_csv("a.csv", index=False)
    command, *flags = options.split()
    done = run(command, "a.csv", *flags)
    assert done.returncode == (0 if "--format" in options or command == "init" else 2)
    assert_none_in(done.stdout + done.stderr)
    for path in (path for path in Path().iterdir() if path.name != "a.csv"):
        assert_none_in(
            " ".join(p.extract_text() for p in PdfReader(path).pages) if path.suffix == ".pdf" else path.read_text()
        )


def test_nor_in_a_large_tables(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 100)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 400)
    result = auditor.audit(with_one_patient(), "y", score="p", groups="diagnosis", exclude="kind=car")
    assert result.data.sample_rows
    assert_none_in(result.to_json().decode())


def stated_counts(result, table):
    """Which rows each count of positives in the result is over, and that count."""
    stated = [(table.y.notna(), result.data.positives)]
    for attribute in result.fairness:
        names = table[attribute.columns].copy()
        for single in (a for a in result.fairness if a.attribute in attribute.columns):
            kept = [g.name for g in single.groups if g.positives is not None]
            others = single.joined[-1].group if single.joined else "(small groups)"
            names[single.attribute] = names[single.attribute].where(names[single.attribute].isin(kept), others)
        cell = names.agg(" × ".join, axis=1)
        cell = cell.where(cell.isin([g.name for g in attribute.groups]) & ~cell.str.contains("small"), "(small groups)")
        stated += [
            ((cell == g.name) & table.y.notna(), g.positives) for g in attribute.groups if g.positives is not None
        ]
    return stated


@pytest.mark.parametrize("unlabelled", [False, True])
def test_no_sum_of_stated_counts_gives_the_outcomes_of_a_few(unlabelled):
    sizes = {("f", "a"): 300, ("m", "a"): 280, ("f", "b"): 4, ("m", "b"): 14, ("f", "c"): 15, ("m", "c"): 40}
    sizes |= {("f", "d"): 60, ("m", "d"): 70, ("x", "a"): 1, ("f", "e"): 20, ("m", "e"): 20}
    table = scored(sum(sizes.values()))
    table[["sex", "race"]] = [cell for cell, rows in sizes.items() for _ in range(rows)]
    if unlabelled:
        table["y"] = table.y.mask((table.race == "e") & (table.index % 20 > 0))
    result = auditor.audit(table, "y", score="p", threshold=0.2, groups=["sex", "race"])
    stated = stated_counts(result, table)
    assert [table.y[rows].sum() for rows, _ in stated] == [positives for _, positives in stated]
    assert "f × a" in [group.name for group in result.fairness[2].groups if group.recall]
    known = np.array([rows for rows, _ in stated], float)
    cells = [((table.sex == sex) & (table.race == race) & table.y.notna()).to_numpy() for sex, race in sizes]
    small = [cell for cell in cells if 0 < cell.sum() < 11]
    for chosen in list(product([0, 1], repeat=len(small)))[1:]:
        assert np.linalg.matrix_rank(np.vstack([known, np.dot(chosen, small)])) > np.linalg.matrix_rank(known)


def test_nor_does_the_table_of_who_is_in_the_data():
    table = loans().assign(kind=lambda t: t.kind.mask(t.index == 7, "boat"))
    other = table.index[table.kind == table.kind.value_counts().index[2]][0]  # in the remainder too
    swapped = (table.y.mask(table.index == 7, own).mask(table.index == other, 1 - own) for own in (0, 1))
    results = [auditor.check(table.assign(y=y), "y") for y in swapped]
    first, second = (next(c for c in r.data.characteristics[0].columns if c.column == "kind") for r in results)
    assert (first, len(first.values)) == (second, 2)


@given(st.lists(st.lists(st.sampled_from([1, 3, 6, 12, 15, 200]), min_size=4, max_size=4), min_size=3, max_size=3))
def test_every_cut_through_the_hidden_cells_holds_enough_people(table):
    people = np.array(table, float).ravel()
    row, column = np.divmod(np.arange(12), 4)
    hidden = hidden_cells(row, column, people, people < 11)
    for side in map(np.array, product([0, 1], repeat=7)):
        cut = side[row] != side[3 + column]
        assert not 0 < people[cut & hidden].sum() < 11 or hidden.all()


def test_a_histogram_shows_no_bar_of_a_few():
    table = pd.DataFrame({"x": [*[0, 1, 2] * 30, 6, 6, *[8, 9] * 20], "z": np.arange(132) % 5})
    shares = np.array(auditor.check(table).data.columns[0].histogram.shares) * 132
    assert shares.round(2).tolist() == [30, 30, 30, 0, 0, 0, 7.33, 7.33, 7.33, 20]


def test_a_feature_that_restates_a_group_gives_no_joined_person_away():
    table = loans().assign(region=lambda t: t.region.mask(t.index == 7, "isles"), code=lambda t: t.region.str[0])
    by_outcome, by_group = auditor.check(table, "y", groups="region").data.characteristics
    assert ["code" in [line.column for line in who.columns] for who in (by_outcome, by_group)] == [False, True]


@pytest.mark.parametrize(
    ("key", "groups", "code"), [("branch_id", 2, "outcome-rates-differ"), ("engine_id", 1, "small-groups")]
)
def test_a_large_group_of_few_units_never_vanishes_into_a_pass(key, groups, code):
    unit = np.arange(3_000) % 60
    table = loans(3_000).assign(**{key: unit}, area=np.where(unit < 8, "rural", "urban"))
    table["y"] = 1 * (np.random.default_rng(0).random(3_000) < np.where(unit < 8, 0.14, 0.6))
    result = auditor.check(table, "y", groups="area", favourable="positive")
    assert (len(result.fairness[0].groups), [f.code for f in result.open_findings]) == (groups, [code])


def test_two_group_columns_that_differ_in_one_person_are_refused():
    table = scored().assign(same=lambda t: t.g.str.upper())
    assert len(auditor.audit(table, "y", score="p", groups=["g", "same"]).named_columns) == 2
    table.loc[table.index[table.g == "a"][0], "same"] = "B"
    with pytest.raises(auditor.InputError, match="same groups but for a few people"):
        auditor.audit(table, "y", score="p", groups=["g", "same"])
