"""New York City's summary."""

from pathlib import Path

import pandas as pd
import pytest
from auditor.scenarios import hiring
from pypdf import PdfReader

import auditor
from tests.tables import applicants

OPTIONS = {"prediction": "hired", "favourable": "positive", "framework": "nyc-ll-144"}


def test_the_citys_worked_example():
    result = auditor.audit(applicants(["sex"], ("Male", 1_390, 667), ("Female", 1_181, 555)), groups="sex", **OPTIONS)
    ratios = {each.name: round(each.impact_ratio, 3) for each in result.posting.tables[0].categories}
    assert ratios == {"Male": 1, "Female": 0.979}
    assert result.posting.lacks == ["race", "audit_date", "distribution_date", "data_source"]
    page = result.save_summary("summary.html").read_text()
    assert "0.979" in page
    assert "distribution_date in audit.toml" in page


def test_the_hiring_scenario_ends_in_a_summary_to_post(run):
    assert run("scenario", "hiring").returncode == 0
    result, table = auditor.load("hiring-audit.json"), pd.read_csv("hiring.csv")
    assert [(f.code, f.title[:16]) for f in result.open_findings] == [("gap-within", "In “Engineering”")]
    assert result.posting.lacks == []

    table["race_ethnicity"] = table.race_ethnicity.replace("Declined to state", None)
    table["sex × race_ethnicity"] = table.sex + " × " + table.race_ethnicity
    assert result.posting.unknown == table["sex × race_ethnicity"].isna().sum()
    chosen = {"selection": table.advanced, "scoring": table.screen_score > table.screen_score.median()}
    assert len(result.posting.tables) == 6
    for posted in result.posting.tables:
        cells = chosen[posted.measure].groupby(table[posted.attribute]).agg(["size", "mean"])
        large = cells["mean"][cells["size"] >= 0.02 * cells["size"].sum()]
        assert {c.name: (c.applicants, c.rate) for c in posted.categories} == {
            name: (rows, pytest.approx(rate)) for name, (rows, rate) in cells.iterrows()
        }
        ratios = {c.name: c.impact_ratio for c in posted.categories if c.impact_ratio}
        assert ratios == pytest.approx((large / large.max()).to_dict())

    text = " ".join(" ".join(page.extract_text() for page in PdfReader("hiring-audit-summary.pdf").pages).split())
    assert all(part in text for part in ("2027-01-04", "2026-01-05", "Simulated", "rates by sex and race or ethnicity"))
    assert "compliant" not in (text + Path("hiring-audit-summary.html").read_text()).lower()


def test_only_the_summary_names_a_few_people():
    table = hiring.build(0, 2_000).rename(columns={"advanced": "hired"})
    table.loc[:3, "race_ethnicity"] = "Martian"
    result = auditor.audit(table, groups=["sex", "race_ethnicity"], **OPTIONS)
    (rare,) = (c for c in result.posting.tables[1].categories if c.name == "Martian")
    assert (rare.applicants, rare.selected, rare.impact_ratio) == (4, table.hired[:4].sum(), None)
    assert "exclusion_reason" in result.posting.lacks
    assert "Martian" not in result.model_dump_json(exclude={"posting"})
    assert not auditor.audit(table, groups=["sex", "race_ethnicity"], **OPTIONS | {"framework": "all"}).posting


def test_it_says_whom_it_counts():
    table = hiring.build(0, 2_000).assign(status=lambda t: t.advanced.map({0: "Rejected", 1: "Advanced"}))
    table.loc[:49, "status"], table.loc[50:79, "screen_score"] = "Withdrawn", None
    options = OPTIONS | {"prediction": "status", "score": "screen_score", "groups": "sex", "ignore": "advanced"}
    with pytest.raises(auditor.InputError, match="with --exclude"):
        auditor.audit(table, **options)
    result = auditor.audit(table, **options, positive="Advanced", exclude="status=Withdrawn")
    page = result.save_summary("summary.html").read_text()
    assert all(part in page for part in ("50 where status=Withdrawn", "“status” is “Advanced”", "no score: 30"))


def test_a_column_with_nobody_known_is_still_to_supply():
    table = applicants(["sex"], ("Male", 100, 50), ("Female", 100, 50)).assign(race="Declined")
    assert "race" in auditor.audit(table, groups=["sex", "race"], **OPTIONS).posting.lacks
