"""The HTML report on a phone, in the dark, in print and in forced colours."""

import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def open_page(browser, with_everything):
    def opened(**context):
        page = browser.new_context(offline=True, **context).new_page()
        page.goto(with_everything.save("a.html").resolve().as_uri())
        return page

    return opened


def test_on_a_phone_nothing_is_cut_and_a_name_stays_with_its_figures(open_page):
    page = open_page(viewport=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    cut = """[...document.querySelectorAll("tbody th, tbody td")].filter((cell) => {
        const box = cell.getBoundingClientRect();
        return box.right > 390 || box.left < 0 || cell.scrollWidth > cell.clientWidth + 6;
    }).map((cell) => cell.outerHTML)"""
    assert page.evaluate(cut) == []
    assert max(page.evaluate("[...document.querySelectorAll('tr')].map((row) => row.offsetHeight)")) < 400
    first = page.locator('[aria-label="Error rates by group"] tbody tr').first
    labels = first.locator("td:not(.plot)").evaluate_all("all => all.map(c => getComputedStyle(c, '::before').content)")
    assert labels == ['"Positives"', '"Recall"', '"False positives"']


def test_the_contents_stay_in_view_and_lead_back(open_page):
    page = open_page(viewport=PHONE, java_script_enabled=False)
    assert (page.is_visible("#explorer"), page.is_visible("#signoff")) == (False, True)
    page = open_page(viewport=PHONE)
    page.locator("#signoff a.page").first.click()
    assert 0 < page.locator(":target").bounding_box()["y"] < 200
    page.mouse.click(40, 15)
    page.click(".menu details >> text=Summary")
    assert (page.locator("h1").bounding_box()["y"] > 0, page.is_visible(".menu details a")) == (True, False)


@pytest.mark.skipif(not os.environ.get("AUDITOR_AXE"), reason="AUDITOR_AXE names no axe.min.js")
@pytest.mark.parametrize("context", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}])
def test_axe_finds_nothing_serious(open_page, context):
    page = open_page(**context)
    page.evaluate(Path(os.environ["AUDITOR_AXE"]).read_text())
    violations = page.evaluate("axe.run()")["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if re.match("serious|critical", v["impact"])] == []


def grey(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"), int)


@pytest.mark.parametrize(
    "context", [{"forced_colors": "active", "color_scheme": s} for s in ("light", "dark")] + [{"color_scheme": "dark"}]
)
def test_the_charts_stand_out_from_the_page(open_page, context):
    page = open_page(**context)
    paper = grey(page.screenshot())[-1, -1]
    assert (paper < 128) == (context["color_scheme"] == "dark")
    for mark in (".track .dot", ".share", ".spark", ".trend", ".chart"):
        assert (abs(grey(page.locator(mark).first.screenshot()) - paper) > 100).mean() > 0.01


def test_the_dots_are_printed_without_backgrounds(open_page):
    page = open_page(color_scheme="dark")
    page.add_style_tag(content="* { visibility: hidden } .dots .dot { visibility: visible }")
    page.pdf(path="printed.pdf", print_background=False)
    png = subprocess.run(["pdftoppm", "-png", "-r", "50", "-l", "3", "printed.pdf"], capture_output=True, check=True)
    assert np.median(grey(png.stdout)) == 255
    assert grey(png.stdout).min() < 120
