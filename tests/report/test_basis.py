"""Reports without outcomes, with some missing, with weights or counts, and from a sample."""

import html
import re

import numpy as np
import pytest
from pypdf import PdfReader

import auditor
from auditor.cli.terminal import print_summary
from auditor.reading import limits
from auditor.report import pages
from tests.tables import from_confusions, scored

COSTS = {"cost_fn": 40, "cost_fp": 10}


def read(result):
    """The HTML's text by section, with the Markdown."""
    page = re.sub(r"<script.*?</script>", "", pages.report_html(result, {}, for_print=False), flags=re.DOTALL)
    parts = re.split(r'<section id="([\w-]+)"[^>]*>', page)[1:]
    texts = [" ".join(html.unescape(re.sub(r"<[^>]+>", " ", part)).split()) for part in parts[1::2]]
    found = dict(zip(parts[::2], texts, strict=True)) | {"markdown": pages.markdown(result)}
    assert not re.search(r"\b(nan|None)\b", " ".join(found.values()))
    return found


def terminal(result, capsys):
    print_summary(result, [])
    return capsys.readouterr().out


def hires():
    return from_confusions(a=(200, 100, 100, 100), b=(100, 150, 50, 200))


def test_without_outcomes_every_summary_says_who_is_selected(capsys):
    result = auditor.audit(hires().drop(columns="y"), prediction="flag", groups="g")
    text = read(result)
    first = " ".join(PdfReader(result.save("a.pdf")).pages[0].extract_text().split())
    assert result.verdict == "pass"
    for summary in (first, text["markdown"], terminal(result, capsys)):
        assert "A row is flagged when “flag” is “1”." in summary
        assert "45% of rows are flagged. By g, 30% of “b” are flagged, against 60% of “a”" in summary
        assert "the lowest ratio is 0.50, under four-fifths" in summary
        assert "the verdict does not judge this" in summary
        assert "no error rate could be computed" in summary
        assert "“b” is flagged 0.50 times as often" in summary
    assert "b 500 150 30% 26–34 0.50 1.00" in text["groups"]
    assert "0.50 times as often" in text["signoff"]
    assert not {"checklist", "ranking", "cost"} & text.keys()
    assert not re.search("Outcome rate|Too small|train", " ".join(text.values()))


def test_a_low_ratio_is_on_page_one_beside_open_findings_and_leads_from_an_intersection():
    table = from_confusions(ax=(0, 0, 90, 210), ay=(0, 0, 210, 90), bx=(0, 0, 210, 90), by=(0, 0, 90, 210))
    table = table.assign(g=table.g.str[0], h=table.g.str[1], y=np.nan)
    result = auditor.audit(table, "y", prediction="flag", groups=["g", "h"])
    first = read(result)["summary"]
    assert result.open_findings
    assert "Selection rate by g × h is" in first
    assert "0.43 times as often" in first
    assert "A positive is" not in first


def test_a_median_cut_follows_the_scores_direction():
    table = scored().drop(columns="y")
    table = table.assign(p=table.p + 0.1 * (table.g == "a"))
    text = read(auditor.audit(table, score="p", groups="g", lower_is_positive=True))
    assert "“p” is below the median" in text["summary"]
    assert "above the median" not in " ".join(text.values())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"threshold": 2, "groups": "g"}, "cannot be compared: every row gets the same decision"),
        ({"capacity": 0.1}, "groups were not compared"),
        ({"threshold": 0.2, "groups": "g", "metric": "selection"}, "within the tolerance of 10 points"),
    ],
)
def test_selection_without_a_low_ratio(options, expected):
    assert expected in read(auditor.audit(scored().drop(columns="y"), score="p", **options))["summary"]


def test_missing_outcomes_show_both_denominators():
    table = scored(1_200).assign(g=np.repeat(["a", "b", "c"], 400))
    table = table.assign(y=table.y.mask(table.index >= 805))
    text = read(auditor.audit(table, "y", score="p", groups="g", **COSTS))
    assert "They still count in selection rates." in text["summary"]
    assert "of them right" not in text["summary"]
    assert re.search(r"c 0 of 400 \d+%", text["more-groups"])
    assert "| c | 0 of 400 | – |" in text["markdown"]
    assert "count 5 rows of other groups in “a”" in text["groups"]
    assert "Costs over 805 rows with an outcome" in text["cost"]


@pytest.mark.parametrize("kept", [0, 5])
def test_selective_labels_lead_with_selection_and_claim_nothing(kept, capsys):
    table = scored()
    table = table.assign(y=table.y.mask((table.p < 0.2) & (table.index % 20 >= kept)))
    result = auditor.audit(table, "y", score="p", threshold=0.2, groups="g", **COSTS)
    text = read(result) | {"terminal": terminal(result, capsys)}
    assert "Selection rate by g" in text["summary"]
    assert "What needs attention review Details Whether a row has an outcome depends" in text["summary"]
    for part in ("summary", "ranking", "groups", "signoff", "markdown", "terminal"):
        assert "cannot be relied on" in text[part]
    assert not re.search(r"than chance[:.] (its|AUC|The 95)|\b[Ss]ave[sd]?\b|cost .* less", " ".join(text.values()))
    assert "explorer" not in text


def test_weighted_rates_are_told_apart_from_counts(capsys):
    table = hires().assign(w=lambda t: 1 + 3 * (t.y == 0))
    result = auditor.audit(table, "y", prediction="flag", groups="g", weight="w", **COSTS)
    text = read(result)
    for summary in (text["summary"], text["markdown"], terminal(result, capsys)):
        assert re.search("weighted by “w”.* as precise as 713 of equal weight", summary)
    assert "38 flags in 100 33% of them right" in text["summary"]  # of a total weight of 2,350: 900 and 300
    for part in ("summary", "more-data", "ranking", "groups", "markdown"):
        assert "Counts are of rows, unweighted" in text[part]
    assert "Costs over 1,000 rows, weighted to 2,350" in text["cost"]
    assert "linearised variance" in text["method"]


def test_counts_are_called_cases():
    table = hires().value_counts().rename("n").reset_index()
    text = read(auditor.audit(table, "y", prediction="flag", groups="g", count="n"))
    for part in ("summary", "data", "markdown"):
        assert "1,000 cases in 8 lines" in text[part]


def test_the_verdict_says_how_many_checks_rest_on_a_sample(monkeypatch, capsys):
    monkeypatch.setattr(limits, "MOST_ROWS", 2_000)
    monkeypatch.setattr(limits, "CHECKED_ROWS", 1_000)
    scored().to_csv("large.csv", index=False)
    result = auditor.audit("large.csv", "y", score="p", groups="g")
    checks = len({finding.code for finding in result.findings if finding.sampled})
    text = read(result)
    for summary in (text["summary"], text["signoff"], text["markdown"], terminal(result, capsys)):
        assert f"{checks} checks rest on a sample of {result.data.sample_rows:,} of the 3,000 rows." in summary
    assert "The checks on 3,000 rows" in text["data"]
