"""The report as one document: short, linked, and with one value for each figure."""

import re
from collections import defaultdict
from html import unescape

import numpy as np
import pytest
from pypdf import PdfReader

import auditor
from auditor.report import pdf
from tests.tables import from_confusions, loans, quick, scored


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def body_length(texts):
    return next(number for number, text in enumerate(texts, 1) if "Approve with conditions" in text)


def text_of(html):
    return " ".join(unescape(re.sub(r"(?s)<(style|script|svg).*?</\1>|<[^>]*>", " ", html)).split())


def test_the_body_is_short_and_the_appendix_has_the_rest(with_everything):
    texts = pages(with_everything.save("a.pdf"))
    body = body_length(texts)
    assert 9 <= body <= 12
    assert (texts[body].startswith("Appendix"), "The audit's verdict is" in texts[body - 1]) == (True, True)
    for finding in with_everything.open_findings:
        assert "".join(finding.message.split()) in "".join("".join(texts[1:body]).split())
    assert [name for name in ("Outcomes by", "The riskiest band") if name in " ".join(texts[:body])] == []
    assert "The riskiest band" in " ".join(texts[body:])


def test_a_body_that_comes_out_too_long_is_cut_again(monkeypatch):
    result = auditor.audit(scored(), "y", score="p", groups="g")
    usual = body_length(pages(result.save("a.pdf")))
    monkeypatch.setattr(pdf, "_MOST_PAGES", usual - 1)
    monkeypatch.setattr(pdf, "_USUAL_PAGES", usual + 1)
    assert body_length(pages(result.save("b.pdf"))) < usual


AUDITS = {
    "Selection audit": lambda: auditor.audit(scored(), score="p", groups="g", policy={"min_recall": 0.5}),
    "Data quality check": lambda: auditor.check(loans(), "y", groups="region"),
    "Model and fairness audit": lambda: auditor.audit(scored(), "y", score="p", groups="g"),
    "Model comparison and audit": lambda: auditor.audit(
        scored().assign(old=lambda t: t.p.round(1)), "y", score="p", versus="old"
    ),
    "Yearly <review>": lambda: auditor.check(loans(), title="Yearly <review>"),
}


@pytest.mark.parametrize("title", AUDITS)
def test_page_one_names_the_kind_of_review_and_every_link_leads_somewhere(title):
    result = AUDITS[title]()
    html = result.save("a.html").read_text()
    assert text_of(re.search("<h1>.*</h1>", html)[0]) == title
    anchors = re.findall(r' id="([^"]*)"', html)
    assert (set(re.findall(r'href="#([^"]*)"', html)) - set(anchors), len(set(anchors))) == (set(), len(anchors))
    if result.subject != "data_only":
        assert not re.search(r"\bfolds?\b|calls first for|reference model", text_of(html))


def stated(html):
    """Every value that the tables and the sentences give for a figure of the audited model."""
    values, text = defaultdict(list), text_of(html)
    headers = {
        "Recall": "recall",
        "Recall, tuned": "recall",
        "Sensitivity (recall)": "recall",
        "Precision": "precision",
        "Precision, tuned": "precision",
        "Positive predictive value": "precision",
        "Flagged": "flagged",
        "Threshold": "threshold",
        "Tuned threshold": "threshold",
        "Expected cost": "expected cost",
        "AUC-PR, and over folds": "AUC-PR",
        "ROC AUC": "ROC AUC",
    }
    for label, table in re.findall(r'(?s)<table [^>]*aria-label="([^"]*)">(.*?)</table>', html):
        heads = list(map(text_of, re.findall(r'(?s)<th scope="col".*?</th>', table)))
        audited = re.search(r'(?s)<tr class="chosen">(.*?)</tr>' if label != "Performance" else "<tbody>(.*)", table)
        if audited and label.startswith(("What-ifs", "Strategies", "Other operating", "Sensitivity", "Performance")):
            for head, cell in zip(heads, re.findall(r"(?s)<t[dh]\b.*?</t[dh]>", audited[1]), strict=True):
                name = f"{head} by {label.split(' by ')[1]}" if head.endswith(" gap") else headers.get(head)
                values[name].append(text_of(cell).split()[0])
    sentences = {
        "recall": r"the model finds (\S+) of positive cases|At (\S+) recall,|and finds (\S+) of positives",
        "precision": r"(\S+) of (?:its )?flags are right|(\S+) of them right",
        "flagged": r"(?:model|It|threshold) flags (\S+) of rows",
        "threshold": r"with a threshold of ([\d.]+\d)|([\d.]+) threshold costs|As audited, at (\S+)",
        "expected cost": r"Expected on new rows (\S+)|expected to cost (\S+),",
        "AUC-PR": r"(\S+) AUC-PR chance|AUC-PR is (\S+) \(",
        "ROC AUC": r"(\S+) ROC AUC chance|ROC AUC is (\S+) \(",
    }
    for name, pattern in sentences.items():
        values[name] += ["".join(match) for match in re.findall(pattern, text)]
    for rate, column, gap in re.findall(r"(Recall|False-positive) (?:rate )?by (\w+) is \d[^[]*?a gap of (\S+)", text):
        values[f"{rate} gap by {column}"].append(gap)
    return {name: found for name, found in values.items() if name}


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"threshold": 0.3}])
def test_no_figure_has_two_values(options):
    random = np.random.default_rng(0)
    table = loans(5_000).assign(sex=random.choice(["f", "m"], 5_000), w=random.choice([1, 3], 5_000))
    table["income"] += 12 * (table.region == "south") + 7 * (table.sex == "f")
    result = quick(table, groups=["region", "sex"], cost_fn=40, cost_fp=10, **options)
    values = stated(result.save("a.html").read_text())
    if "threshold" in options:  # the tuned threshold is then another figure, and so named
        values = {name: found for name, found in values.items() if " gap " in name or "AUC" in name}
    assert {name: found for name, found in values.items() if len(set(found)) > 1} == {}
    assert min(len(values[f"Recall gap by {column}"]) for column in ("region", "sex")) == 2
    assert len(values["AUC-PR"]) >= 3


def test_one_difference_between_groups_is_one_entry_with_each_cause_once():
    table = from_confusions(a=(700, 200, 400, 500), b=(250, 250, 200, 800), c=(40, 110, 30, 470))
    result = auditor.audit(table, "y", prediction="flag", groups="g")
    html = result.save("a.html").read_text()
    assert sorted(finding.code for finding in result.open_findings) == ["fpr-gap", "recall-gap"]
    assert html.partition('id="summary-end"')[0].count('class="finding"') == 1
    assert html.count("Outcome rates differ:") == 1


def test_a_check_with_nothing_to_check_does_not_pass():
    bare, rich = auditor.audit(scored(), "y", score="p", groups="g"), auditor.check(loans(), "y", groups="region")
    codes = ("target-leak", "group-proxy", "near-copy-columns", "outcome-drift")
    statuses = [
        [next(f.status for f in result.findings if f.code == code) for code in codes] for result in (bare, rich)
    ]
    assert statuses == [["skipped"] * 4, ["pass"] * 3 + ["skipped"]]


def test_many_intersections_with_nothing_to_say_share_one_table():
    random = np.random.default_rng(0)
    table = scored().assign(**{name: random.choice(list("uvw"), 3_000) for name in "hij"})
    html = auditor.audit(table, "y", score="p", groups=list("ghij")).save("a.html").read_text()
    summary = text_of(re.search(r'(?s)aria-label="Intersections">.*?</table>', html)[0])
    assert (summary.count(" × "), "By g × h" in html) == (6, False)


def test_strategies_that_had_a_sample_are_not_taken_for_the_audited_model(monkeypatch):
    monkeypatch.setattr("auditor.models.crossval.COMPARISON_ROWS", 4_000)
    html = quick(loans(6_000), strategy=["plain", "tomek"]).save("a.html").read_text()
    assert "Each trained on a sample of 4,000 rows, so none is the audited model" in html
