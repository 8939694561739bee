import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import auditor
from tests.tables import from_confusions, loans, quick, scored


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_page_one_stands_alone(filed, full):
    first = pages(filed / "loans-audit.pdf")[0]
    point = full.operating_point
    for expected in (
        "not your production model",
        f"finds {point.recall:.0%} of",
        f"{point.auc_pr.value:.2f}",
        str(point.threshold),
        "saved",
        "north",
        "1,500",
    ):
        assert expected in first


def test_page_one_asks_whether_the_leading_features_are_known_in_time(filed):
    assert re.search("leans most on “income”.*known at the moment of decision", pages(filed / "loans-audit.pdf")[0])


def test_page_one_gives_a_gaps_two_rates_and_does_not_flatter_a_common_outcome():
    table = from_confusions(a=(720, 80, 40, 60), b=(400, 400, 40, 60))
    first = pages(auditor.audit(table, "y", prediction="flag", groups="g").save("a.pdf"))[0]
    assert "lower for “b” than for “a” (g). 50% against 90%." in first
    assert "93% of its flags are right (guessing gives 89%). It clears 60% of negatives." in first
    assert "what closing the gap would cost" not in first  # decisions alone have no what-ifs


def test_every_page_is_numbered_and_names_the_data(filed, full):
    texts = pages(filed / "loans-audit.pdf")
    for number, text in enumerate(texts, start=1):
        assert f"loans.csv · data {full.data.sha256[:12]}" in text
        assert f"page {number} of {len(texts)}" in text
    signed = next(text for text in texts if "Approve with conditions" in text)
    assert ("verdict is" in signed, full.digest in signed.replace(" ", "")) == (True, True)
    assert {"Summary", "Groups", "Sign-off"} <= {
        item.title for item in PdfReader(filed / "loans-audit.pdf").outline if not isinstance(item, list)
    }


def test_it_gives_evidence_and_claims_nothing(filed):
    assert not re.search(r"\b(compliant|fair|unbiased|nan|None)\b", " ".join(pages(filed / "loans-audit.pdf")))


def test_the_html_needs_nothing_from_outside(filed):
    html = (filed / "loans-audit.html").read_text()
    assert [
        link for link in re.findall(r'(?:src=|href=|url\()"?([^")]{1,9})', html) if not link.startswith(("#", "data:"))
    ] == []


def test_assumed_costs_are_called_so():
    first = pages(auditor.audit(scored(), "y", score="p").save("a.pdf"))[0]
    assert "Costs are an assumption" in first
    assert "saved" not in first


HOSTILE = [
    "<script>alert(1)</script>",
    "{{ 7 * 7 }}",
    "$a$ [red]x",
    "=1+1",
    "bell\x07\x1b[31m",
    "北京",
    "العربية",
    "a|b*c*",
]


def test_the_users_text_stays_text(run):
    table = scored().assign(g=np.resize(HOSTILE, 3_000)).rename(columns={"g": "<b>{{ g }}"})
    table.to_csv("odd.csv", index=False)
    done = run(
        "audit", "odd.csv", "--target", "y", "--score", "p", "--group", "<b>{{ g }}", "--format", "pdf,html,json,md"
    )
    html, text = Path("odd-audit.html").read_text(), " ".join(pages("odd-audit.pdf"))
    assert not re.search(
        "<script>alert|<b>{{|[\x07\x1b]", html + done.stdout.replace("<script>", "").replace("<b>", "")
    )
    assert [name for name in HOSTILE[:4] if name not in text] == []
    assert "北京" in html
    assert r"a\|b\*c\*" in Path("odd-audit.md").read_text()
    assert {group.name for group in auditor.load("odd-audit.json").fairness[0].groups} == set(HOSTILE)


def test_no_name_address_note_or_rare_category_is_shown(run):
    table = loans(600)
    table = table.assign(
        full_name=[f"Zed{n % 40} Private" for n in table.index],
        contact=[f"private{n % 25}@example.org" for n in table.index],
        remarks=[f"Private words number {n} go here" for n in table.index],
        region=table.region.mask(table.index < 10, "Private island"),
        kind=table.kind.mask(table.index < 4, "Private jet"),
        debt=table.debt.astype(object).mask(table.index < 3, "ask Private"),
    )
    table.to_csv("people.csv", index=False)
    done = run(
        "audit",
        "people.csv",
        "--target",
        "y",
        "--group",
        "region",
        "--strategy",
        "plain",
        "--format",
        "pdf,html,json,md",
    )
    outputs = [
        done.stdout,
        *pages("people-audit.pdf"),
        *(Path(f"people-audit.{kind}").read_text() for kind in ("html", "json", "md")),
    ]
    assert not re.search(r"private\b|private\d|Zed\d", re.sub(r"base64,[^\"]+", "", " ".join(outputs)), re.IGNORECASE)


def crowded():
    random = np.random.default_rng(0)
    wide = pd.DataFrame(random.normal(size=(3_000, 300))).add_prefix("a_very_long_column_name_" * 3)
    table = scored().join(wide).assign(g=[f"{'Wide group name ' * 5}{n}" for n in random.integers(50, size=3_000)])
    table = table.assign(y=table.y.mask(table.index < 300), leak=table.y, prob=table.p * 0.9).rename(
        columns={"g": "G" * 80}
    )
    return quick(
        table,
        groups=["G" * 80],
        cost_fn=5e9,
        cost_fp=1e9,
        currency="CHF",
        paper="letter",
        tolerance=0.2,
        learner="logistic",
    )


SHAPES = {
    "crowded": crowded,
    "decisions": lambda: auditor.audit(
        from_confusions(a=(0, 40, 0, 160), b=(0, 0, 0, 5)), "y", prediction="flag", groups="g"
    ),
    "no target": lambda: auditor.check(loans(), groups=["region", "kind"]),
}


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
@pytest.mark.parametrize("shape", SHAPES)
def test_nothing_leaves_the_page_and_no_page_is_nearly_empty(shape):
    path = SHAPES[shape]().save("shape.pdf")
    boxes = subprocess.run(["pdftotext", "-bbox", path, "-"], capture_output=True, text=True, check=True).stdout
    for page in boxes.split("<page ")[1:]:
        width, height = map(float, re.match(r'width="([\d.]+)" height="([\d.]+)"', page).groups())
        right, bottom = np.array(re.findall(r'xMax="([\d.]+)" yMax="([\d.]+)"', page), float).T
        assert right.max() < width - 48
        assert bottom[bottom < height - 55].max() > 0.3 * height
    assert re.match(r"([A-Z]{4,} |p\. \d+ )*(The checklist|Data)", pages(path)[1])  # statuses are drawn first
