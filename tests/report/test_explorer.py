"""The HTML report in real Chromium, offline."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import auditor
from tests.tables import confusion, loans, scored


@pytest.fixture
def open_page(browser, filed):
    def opened(**context):
        page = browser.new_context(offline=True, **context).new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        page.goto((filed / "loans-audit.html").as_uri())
        return page

    return opened


@pytest.fixture
def explore(browser):
    def opened(path):
        page = browser.new_context(offline=True).new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        page.goto(Path(path).absolute().as_uri())
        return page

    return opened


def shown(page, *names):
    return tuple(float(page.inner_text(f'[data-shows="{name}"]').replace(",", "")) for name in names)


def type_in(page, **fields):
    for name, text in fields.items():
        page.fill(f"#explorer-{name}", text)
        page.keyboard.press("Enter")


def rates_in(page, column):
    return page.locator(f"#explorer .rates tbody td:nth-child({column})").all_inner_texts()


def run_its_command(page, run):
    """The folder that it wrote to."""
    command = shlex.split(page.text_content("#explorer-command"))
    done = run(*command[1:], "--format", "html,json")
    assert done.returncode == 0, done.stderr
    return Path(command[command.index("--out") + 1])


def awkward():
    """With weights, a score that runs backwards, rows without an outcome, and a group with few outcomes."""
    table = scored(1_500)
    return table.assign(
        p=(850 - 550 * table.p).round(1),
        w=np.random.default_rng(1).gamma(2, size=len(table)).round(2) + 0.1,
        g=table.g.mask(table.index % 90 == 0, "new"),
        y=table.y.mask((table.index % 7 == 0) | (table.index % 180 == 0)),
    )


AWKWARD = {"score": "p", "groups": "g", "weight": "w", "lower_is_positive": True, "metric": "precision,selection"}


def test_the_keyboard_moves_to_a_point_that_its_command_audits(open_page, filed, full, run):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    assert shown(page, "tp", "fp", "fn", "tn") == confusion(full.operating_point)
    assert page.is_visible("#explorer-audited")

    page.focus("#explorer-threshold")
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowRight", "Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert (page.is_visible("#explorer-audited"), page.is_visible("#explorer-exploring")) == (False, True)
    page.click("#explorer-copy")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#explorer-command")
    shutil.copy(filed / "loans.csv", ".")
    audited = auditor.load(run_its_command(page, run) / "loans-audit.json")
    point = audited.operating_point
    assert shown(page, "tp", "fp", "fn", "tn", "cost") == (*confusion(point), point.cost)
    assert audited.costs.fn == 50

    page.click("#explorer-reset")
    assert page.is_visible("#explorer-audited")
    in_groups = page.locator("#groups").text_content()
    assert rates_in(page, 3) == rates_in(page, 4)
    assert [rate in in_groups for rate in rates_in(page, 3)] == [True] * 6
    page.emulate_media(media="print")
    assert not page.is_visible("#explorer")


def test_a_typed_ratio_gives_its_own_cost(open_page, full):
    page = open_page()
    fn, fp = full.operating_point.fn, full.operating_point.fp
    for text, ratio in {"10": 10, "7:1": 7, "1:3": 1 / 3, "2,5": 2.5, " 3 : 2 ": 1.5, "1,000:1": 1_000}.items():
        type_in(page, ratio=text)
        assert shown(page, "cost") == (round(10 * ratio * fn + 10 * fp),)
        assert f"--cost-fn {10 * ratio:.12g} --cost-fp 10 " in page.text_content("#explorer-command")

    page.fill("#explorer-ratio", "7")
    page.click("#explorer-cheapest")
    assert shown(page, "cost") == (min(70 * stop.fn + 10 * stop.fp for stop in full.explorer.stops),)
    assert (page.is_visible("#explorer-smoothed"), page.is_visible("#explorer-unsmoothed")) == (False, True)


def test_a_typed_threshold_goes_to_a_stored_one_and_outlives_a_reload(open_page, filed):
    page, rows = open_page(), pd.read_csv(filed / "scores.csv")
    for text, nearest in {"0,2": "0.2", "1e99": "1", "-3": "0", "0.5001": "0.5"}.items():
        type_in(page, threshold=text)
        assert page.input_value("#explorer-threshold") == nearest
        assert shown(page, "tp") == (rows.label[rows.score >= float(nearest)].sum(),)
        assert ("nearest" in page.inner_text("#explorer-threshold-message")) == (text != "0,2")

    type_in(page, ratio="7")
    before = page.inner_text("#explorer-command")
    page.click('a[href="#groups"] >> visible=true')
    page.reload()
    assert (page.url.endswith("#groups"), page.inner_text("#explorer-command")) == (True, before)


def test_what_is_no_value_changes_nothing(open_page):
    page = open_page()
    for name, texts in {"threshold": ["", "abc", "0x1", "1e999"], "ratio": ["0", "1:", "-2", "1:2:3", "1e9"]}.items():
        for text in texts:
            type_in(page, **{name: text})
            assert "The figures are still those of" in page.inner_text(f"#explorer-{name}-message")
            assert page.is_visible("#explorer-audited")


def test_its_command_gives_every_figure_and_overwrites_nothing(explore, run):
    awkward().to_csv("t.csv", index=False)
    Path("a.toml").write_text('out = "filed"\nsave_scores = "kept.csv"\ncapacity = 0.2\n[policy]\nmin_recall = 0.1')
    auditor.audit("t.csv", "y", **AWKWARD, config="a.toml", out="filed", format="html")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    page = explore("filed/t-audit.html")
    assert rates_in(page, 3) == rates_in(page, 4)
    type_in(page, threshold="700", ratio="1:3")
    folder = run_its_command(page, run)
    assert {path: path.read_bytes() for path in before} == before
    assert (folder / "scores.csv").exists()

    again = explore(folder / "t-audit.html")
    names = ("tp", "fp", "fn", "tn", "flags", "cost")
    assert (shown(page, *names), rates_in(page, 3)) == (shown(again, *names), rates_in(again, 4))
    assert len(rates_in(page, 3)) == 16
    assert folder.parts[0] not in again.text_content("#explorer-command")


@pytest.mark.slow
def test_decisions_stand_beside_the_scores_and_a_cost_column_fixes_the_ratio(explore, run):
    table = scored(600).assign(flag=lambda t: (t.p > 0.3) ^ (t.index % 9 == 0), loss=lambda t: 1 + t.index % 5)
    table.to_csv("t.csv", index=False)
    options = {"score": "p", "prediction": "flag", "groups": "g", "cost_fn": "loss", "cost_fp": 2}
    page = explore(auditor.audit("t.csv", "y", **options).save("t.html"))
    assert (page.is_visible("#explorer-audited"), page.is_disabled("#explorer-ratio")) == (False, True)
    assert rates_in(page, 4)[0].startswith(f"{table.flag[(table.g == 'a') & (table.y == 1)].mean():.0%}")
    point = auditor.load(run_its_command(page, run) / "t-audit.json").operating_point
    assert shown(page, "tp", "fp", "fn", "tn", "cost") == (*confusion(point), point.cost)


@pytest.mark.slow
def test_a_model_that_is_trained_on_costs_keeps_them_and_is_saved_apart(explore, run):
    loans().to_csv("t.csv", index=False)
    Path("a.toml").write_text('save_model = "a.model"\nsave_alternative = "b.model"\n[policy]\nmin_recall = 0.1')
    options = {"groups": "region", "strategy": "cost-weighted", "learner": "logistic", "cost_fn": 4, "cost_fp": 1}
    page = explore(auditor.audit("t.csv", "y", **options, config="a.toml").save("t.html"))
    Path("a.model").write_text("kept")
    type_in(page, ratio="9", threshold="0.3")
    assert "keeps the audited ones" in page.inner_text("#explorer")
    assert "--save-alternative explored-" in page.text_content("#explorer-command")
    folder = run_its_command(page, run)
    assert shown(page, "tp", "fp", "fn", "tn") == confusion(auditor.load(folder / "t-audit.json").operating_point)
    assert (Path("a.model").read_text(), (folder / "audited.model").exists()) == ("kept", True)


@pytest.mark.slow
def test_a_version_1_report_can_be_explored(explore):
    old = auditor.load(Path(__file__).parents[1] / "signoff/version_1/reference-model.json")
    page = explore(old.save("old.html"))
    assert page.locator("#explorer caption").all_inner_texts() == ["Recall by group"]
    type_in(page, ratio="7", threshold="0.3")
    fn, fp, cost = shown(page, "fn", "fp", "cost")
    assert cost == pytest.approx(old.costs.fp * (7 * fn + fp), abs=0.5)


@pytest.mark.parametrize("visits", [1, 4])
def test_stops_are_eleven_people_apart_and_meet_the_audited_rates(visits):
    table = scored(300).assign(person=lambda t: t.index, w=lambda t: 1 + t.index % 4)
    table = pd.concat([table.assign(p=table.p + visit / 1e7) for visit in range(visits)])
    result = auditor.audit(table, "y", score="p", groups="g", id="person", weight="w", threshold=0.21)
    explorer = result.explorer
    thresholds = [stop.threshold for stop in explorer.stops]
    assert table.groupby(pd.cut(table.p, thresholds, right=False), observed=False).person.nunique().min() >= 11
    assert {0.1, 0.21, 0.5} <= set(thresholds)
    for metric in ("recall", "fpr"):
        stored = explorer.stops[explorer.audited_stop].rates(metric)
        for rate, group in zip(stored, result.fairness[0].groups, strict=True):
            assert dict(rate) == pytest.approx(dict(group.rate(metric)), abs=1e-8)


def test_every_state_matches_the_saved_scores(filed, full):
    rows = pd.read_csv(filed / "scores.csv").assign(region=loans().region)
    north = rows[(rows.region == "north") & (rows.label == 1)]
    cleared = rows[(rows.region == "north") & (rows.label == 0)]
    for stop in full.explorer.stops:
        assert stop.fprs[0][0] == pytest.approx((cleared.score >= stop.threshold).mean(), abs=1e-8)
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
