"""The HTML report in real Chromium, offline."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from statsmodels.stats.proportion import proportion_confint

import auditor
from tests.tables import confusion, loans, scored


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def open_page(browser, filed):
    def opened(**context):
        page = browser.new_context(offline=True, **context).new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        page.goto((filed / "loans-audit.html").as_uri())
        return page

    return opened


def shown(page, *names):
    return tuple(float(page.inner_text(f'[data-shows="{name}"]').replace(",", "")) for name in names)


def test_the_keyboard_moves_to_a_point_that_its_command_audits(open_page, filed, full, run):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    assert shown(page, "tp", "fp", "fn", "tn") == confusion(full.operating_point)
    assert page.is_visible("#explorer-audited")

    page.focus("#explorer-stop")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert (page.is_visible("#explorer-audited"), page.is_visible("#explorer-exploring")) == (False, True)
    page.click("#explorer-copy")
    shutil.copy(filed / "loans.csv", ".")
    assert run(*shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:], "--format", "json").returncode == 0
    audited = auditor.load("loans-audit.json")
    assert shown(page, "tp", "fp", "fn", "tn", "cost") == (
        *confusion(audited.operating_point),
        audited.operating_point.cost,
    )
    assert audited.costs.fn == 60
    assert page.inner_text("[data-group] td:last-child").startswith(f"{audited.fairness[0].groups[0].recall.value:.0%}")

    page.click("#explorer-reset")
    assert page.is_visible("#explorer-audited")


def test_every_state_matches_the_saved_scores(filed, full):
    rows = pd.read_csv(filed / "scores.csv").assign(region=loans().region)
    north = rows[(rows.region == "north") & (rows.label == 1)]
    for stop in full.explorer.stops:
        flagged = rows.score >= stop.threshold
        assert (stop.tp, stop.tp + stop.fp) == (rows.label[flagged].sum(), flagged.sum())
        assert stop.costs == pytest.approx([ratio.cost_fn * stop.fn + 10 * stop.fp for ratio in full.explorer.ratios])
        found = (north.score >= stop.threshold).sum()
        assert stop.recalls[0] == pytest.approx(
            (found / len(north), *proportion_confint(found, len(north), method="wilson")), abs=1e-6
        )


def test_small_groups_are_not_embedded():
    table = scored().assign(g=lambda t: t.g.mask(t.index < 10, "hidden"), p=lambda t: 1 - t.p)
    explorer = auditor.audit(table, "y", score="p", groups="g", lower_is_positive=True).explorer
    assert explorer.groups == [("g", "a"), ("g", "b"), ("g", "c")]
    assert [stop.tp for stop in explorer.stops] == [table.y[table.p <= stop.threshold].sum() for stop in explorer.stops]


def test_it_reads_on_a_phone_without_javascript(open_page):
    page = open_page(java_script_enabled=False, viewport={"width": 360, "height": 740})
    assert (page.is_visible("#explorer"), page.is_visible("#signoff")) == (False, True)
    assert open_page(viewport={"width": 360, "height": 740}).evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.skipif(not os.environ.get("AUDITOR_AXE"), reason="AUDITOR_AXE names no axe.min.js")
def test_axe_finds_nothing_serious(open_page):
    page = open_page()
    page.evaluate(Path(os.environ["AUDITOR_AXE"]).read_text())
    violations = page.evaluate("axe.run()")["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if re.match("serious|critical", v["impact"])] == []
