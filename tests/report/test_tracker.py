"""Findings in a tracker: their identifiers, and the CSV file."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

import auditor
from tests.tables import from_confusions, loans


def read(path):
    rows = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig", index_col="id")
    assert rows.index.is_unique
    return rows


def test_an_identifier_outlasts_new_rows_figures_statuses_and_the_order_of_options():
    def raised(seed, groups, gaps):
        table = loans(3_000, seed).assign(sex=np.resize(["f", "m"], 3_000))
        table[gaps] = table[gaps].mask((table.region == "west") & (table.index % 3 > 0))
        table["flag"] = table.y * ((table.region != "south") | (table.index % (2 + 98 * seed) > 0))
        result = auditor.audit(table, "y", prediction="flag", groups=groups)
        return {finding.id: finding.status for finding in result.findings}

    first, second = raised(0, ["region", "sex"], ["debt"]), raised(1, ["sex", "region"], ["debt", "years"])
    assert {"recall-gap:region", "fpr-gap:region+sex", "missing-by-group:region", "missing-values"} <= {*first} & {
        *second
    }
    assert first["recall-gap:region"] != second["recall-gap:region"]


def test_the_file_has_each_finding_with_its_acceptance(run):
    accepted = {"code": "recall-gap", "by": "Risk", "reason": "Known.", "up_to": 0.5, "until": date(2999, 1, 31)}
    table = from_confusions(a=(720, 80, 40, 60), b=(400, 400, 40, 60))
    result = auditor.audit(
        table, "y", prediction="flag", groups="g", policy={"accept": [accepted]}, out=".", format="csv,json"
    )
    rows = read("table-audit.csv")
    assert list(rows.index) == [finding.id for finding in result.findings]
    gap = rows.loc["recall-gap:g"]
    assert list(gap[["status", "default_status", "accepted_by", "accepted_up_to", "accepted_until"]]) == [
        "note",
        "fail",
        "Risk",
        "0.5",
        "2999-01-31",
    ]
    assert float(gap["size"]) == pytest.approx(720 / 800 - 400 / 800)
    assert run("compare", "table-audit.json", "table-audit.json", "--format", "csv").returncode == 0
    assert set(pd.read_csv("table-audit-compare.csv").reading) == {"same", "noise"}


@pytest.mark.parametrize(
    "text", ["=1+1", " +SUM(A1)", "-2", "@x", "a;=1+1", "a\n=1", "007", "2.10", "Mar-24", "1e5", "TRUE"]
)
def test_the_users_text_stays_text_in_a_spreadsheet(text):
    table = from_confusions(a=(720, 80, 40, 60), b=(400, 400, 40, 60))
    accepted = {"code": "recall-gap", "by": text, "reason": "Größe", "up_to": 0.5}
    result = auditor.audit(table, "y", prediction="flag", groups="g", model_name=text, policy={"accept": [accepted]})
    row = read(result.save("a.csv")).loc["recall-gap:g"]
    assert (row.model.replace("'", ""), row.accepted_reason) == (text, "Größe")
    for cell in (row.model, row.accepted_by):
        assert "'" in cell
        assert not re.search(r"(^|[;\n])\s*[=+@\d-]", cell)


def test_the_findings_never_replace_a_table(run):
    loans().to_csv("loans.csv", index=False)
    result = auditor.check("loans.csv", "y")
    with pytest.raises(auditor.InputError, match="never overwritten"):
        result.save("loans.csv")
    assert result.save("findings.csv").read_bytes() == result.save("findings.csv").read_bytes()
