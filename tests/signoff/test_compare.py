import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
from scipy.special import expit

import auditor
from auditor.cli.commands import _gate
from auditor.spec import build_spec
from benchmarks import regressions
from tests.signoff.forging import resealed
from tests.tables import from_confusions, loans, scored

USUAL = (800, 200, 800, 3_200)


def audit(a=USUAL, b=USUAL):
    return auditor.audit(from_confusions(a=a, b=b), "y", prediction="flag", groups="g")


def readings(comparison):
    return {change.name: change.reading for change in comparison.changes}


def test_a_small_change_is_noise_and_a_large_one_is_not():
    assert readings(auditor.compare(audit(), audit(b=(780, 220, 800, 3_200))))["Recall, g: b"] == "noise"
    assert readings(auditor.compare(audit(), audit(b=(650, 350, 800, 3_200))))["Recall, g: b"] == "worse"
    assert readings(auditor.compare(audit(), audit(b=(800, 200, 500, 3_500))))["False-positive rate, g: b"] == "better"


def test_a_verdict_that_flips_on_noise_is_no_regression():
    old, new = audit(b=(740, 260, 800, 3_200)), audit(b=(695, 305, 800, 3_200))
    assert (old.verdict, new.verdict) == ("pass", "review")
    assert auditor.compare(old, new).regressions == []


def test_a_gap_in_an_unnamed_column_is_a_regression_only_if_it_moved():
    def screened(caught):
        table = from_confusions(female=USUAL, male=(caught, 1_000 - caught, 800, 3_200))
        return auditor.audit(table.rename(columns={"g": "sex"}), "y", prediction="flag")

    level, under, over = map(screened, (800, 710, 690))
    assert [[finding.code for finding in each.open_findings] for each in (under, over)] == [[], ["unnamed-group"]]
    assert auditor.compare(under, over).regressions == []
    assert over.open_findings[0].title in [change.name for change in auditor.compare(level, over).regressions]


def test_a_group_whose_scores_mean_another_risk_is_a_regression_only_if_that_moved():
    def understated(ratio):
        """A tenth of the rows has `ratio` times the outcomes that its scores say."""
        cells = [
            from_confusions(**{name: (positives, 0, 0, rows - positives)}).assign(p=p)
            for name, rows, times in (("a", 9_000, 1), ("b", 1_000, ratio))
            for p in (0.1, 0.4)
            for positives in [round(rows * p * times)]
        ]
        return auditor.audit(pd.concat(cells).drop(columns="flag"), "y", score="p", groups="g", threshold=0.2)

    level, under, over = map(understated, (1, 1.26, 1.32))
    assert [[finding.code for finding in each.open_findings] for each in (under, over)] == [[], ["group-calibration"]]
    title = over.open_findings[0].title
    assert [readings(auditor.compare(old, over))[title] for old in (under, level)] == ["noise", "worse"]


def test_swapping_the_reports_turns_worse_into_better():
    table = scored(20_000)
    lifted = table.assign(p=table.p.mask(table.g == "a", table.p * 1.25))
    old, new = (auditor.audit(rows, "y", score="p", groups="g", capacity=0.2) for rows in (table, lifted))
    there, back = readings(auditor.compare(old, new)), readings(auditor.compare(new, old))
    opposite = {"worse": "better", "better": "worse"}
    assert there["False-positive rate, g: a"] == "worse"
    assert [name for name in there if ", g: " in name and back[name] != opposite.get(there[name], there[name])] == []


def test_a_note_that_grows_into_a_review_is_a_regression():
    few, many = (auditor.check(loans().assign(y=lambda t, n=n: t.y.mask(t.index % n == 0)), "y") for n in (100, 3))
    (finding,) = many.open_findings
    assert (few.verdict, finding.code) == ("pass", "missing-labels")
    assert [change.name for change in auditor.compare(few, many).regressions] == [finding.title]
    assert readings(auditor.compare(many, few))[finding.title] == "changed"


def test_a_new_leak_is_a_regression():
    comparison = auditor.compare(auditor.check(loans(), "y"), auditor.check(loans().assign(gone=lambda t: t.y), "y"))
    assert (comparison.verdict, readings(comparison)["Column gone"]) == ("review", "changed")


def test_dropping_the_model_does_not_close_a_finding_about_it():
    table = scored().assign(p=lambda t: 0.9 * t.y + t.p / 100)
    comparison = auditor.compare(auditor.audit(table, "y", score="p"), auditor.check(table.drop(columns="p"), "y"))
    change = next(change for change in comparison.changes if "almost never wrong" in change.name)
    assert (change.new, change.reading) == ("not checked", "worse")


def test_the_command_gates_and_writes_a_report(run):
    audit().save("old.pdf")
    audit(b=(650, 350, 800, 3_200)).save("new.json")
    done = run("compare", "old.pdf", "new.json", "--fail-on", "fail", "--format", "pdf,html,json,md")
    assert (done.returncode, "Recall, g: b: from 80.0% to 65.0%" in done.stdout) == (1, True)
    assert json.loads(Path("new-compare.json").read_text())["verdict"] == "fail"
    assert "**worse**" in Path("new-compare.md").read_text()
    assert run("compare", "new.json", "old.pdf", "--fail-on", "review", "--format", "json").returncode == 0


def test_an_edited_report_is_not_compared():
    path = audit().save("old.json")
    path.write_text(path.read_text().replace('"tp": 1600', '"tp": 1601'))
    with pytest.raises(auditor.InputError, match="was changed"):
        auditor.compare(path, audit())


@pytest.mark.parametrize("setup", ["Decisions", "Scores, cheapest threshold"])
def test_a_short_simulation(setup):
    random = np.random.default_rng(0)
    assert sum(regressions.regresses(random, setup, drop=0) for _ in range(20)) <= 2
    assert regressions.regresses(random, setup, drop=0.15, rows=10_000)


def test_dropping_a_failed_check_is_a_regression():
    table = from_confusions(a=USUAL, b=(600, 400, 800, 3_200))
    assert (
        auditor.compare(audit(b=(600, 400, 800, 3_200)), auditor.audit(table, "y", prediction="flag")).verdict == "fail"
    )


def test_another_outcome_cannot_be_compared():
    with pytest.raises(auditor.InputError, match="different outcomes"):
        auditor.compare(auditor.check(loans(), "y"), auditor.check(loans(), "y", positive=0))


def change_named(comparison, name):
    return next(change for change in comparison.changes if change.name.startswith(name))


def test_the_scale_of_the_weights_changes_no_cost():
    table = from_confusions(a=USUAL)
    old, new = (
        auditor.audit(table.assign(w=weight), "y", prediction="flag", weight="w", cost_fn=5, cost_fp=1)
        for weight in (2, 70)
    )
    cost = change_named(auditor.compare(old, new), "Cost for")
    assert (cost.old, cost.new, cost.reading) == ("360", "360", "same")  # (200 × 5 + 800) for 5,000 rows


def test_uneven_weights_make_a_share_less_certain():
    def check(heavy_positives):
        # 20 rows hold half the weight, so that 4,000 are worth 80.
        heavy = from_confusions(a=(heavy_positives, 0, 0, 20 - heavy_positives)).assign(w=200)
        light = from_confusions(a=(800, 0, 0, 3_200)).assign(w=1)
        return pd.concat([heavy, light]).drop(columns="flag")

    old, new = (auditor.check(check(positives), "y", weight="w") for positives in (4, 7))
    rate = change_named(auditor.compare(old, new), "Positive rate")
    assert (rate.old, rate.new, rate.reading) == ("20.0%", "27.5%", "noise")
    weighting = change_named(auditor.compare(auditor.check(check(4), "y"), old), "Weighting")
    assert (weighting.old, weighting.new, weighting.reading) == ("none", "w, as a weight", "changed")


def without_outcomes(b, **options):
    return auditor.audit(from_confusions(a=USUAL, b=b).drop(columns="y"), prediction="flag", groups="g", **options)


def test_without_outcomes_selection_rates_are_compared():
    old, fewer = without_outcomes(USUAL), without_outcomes((400, 600, 800, 3_200))
    for earlier in (old, audit()):
        found = readings(auditor.compare(earlier, fewer))
        assert [found[f"Selection rate{of}"] for of in ("", ", g: a", ", g: b")] == ["changed", "same", "changed"]
    assert readings(auditor.compare(old, without_outcomes((780, 220, 800, 3_200))))["Selection rate, g: b"] == "noise"
    with pytest.raises(auditor.InputError, match="different outcomes"):
        auditor.compare(old, without_outcomes(USUAL, positive=0))


def test_crossing_four_fifths_is_a_regression_only_beyond_noise():
    # Group a has 1,600 flagged, so the limit is at 1,280.
    usual, over, under = (
        without_outcomes((tp, 1_000 - tp, 800, 3_200), favourable="positive") for tp in (800, 490, 470)
    )
    assert auditor.compare(over, under).verdict == "pass"
    assert auditor.compare(usual, under).verdict == "fail"


def test_selective_labels_do_not_close_a_want_of_skill():
    table = from_confusions(a=(200, 200, 800, 800))
    hidden = table.assign(y=table.y.mask((table.flag == 1) & (table.index % 2 == 0)))
    old, new = (auditor.audit(rows, "y", prediction="flag") for rows in (table, hidden))
    title = next(finding.title for finding in old.open_findings if finding.code == "no-skill")
    for before, reading in ((old, "worse"), (old.model_copy(update={"migrated_from": 1}), "changed")):
        change = change_named(auditor.compare(before, new), title)
        assert (change.new, change.reading) == ("not checked", reading)
    assert change_named(auditor.compare(new, old), title).reading == "worse"


def test_an_inconclusive_report_loads_draws_compares_and_gates(run):
    def leave_open(stored):
        stored["verdict"] = stored["findings"][0]["status"] = stored["checklist"][6]["status"] = "inconclusive"
        stored["findings"][0] |= {"code": "no-features", "section": "data"}

    result = auditor.load(resealed(audit().save("old.json"), leave_open))
    assert [finding.status for finding in result.open_findings] == ["inconclusive"]
    assert all("Inconclusive" in result.save(name).read_text() for name in ("again.html", "again.md"))
    assert run("compare", "old.json", "resealed.json", "--fail-on", "review", "--format", "html").returncode == 1
    assert auditor.compare("resealed.json", "old.json").verdict == "pass"
    _gate("inconclusive", build_spec({"fail_on": "fail"}))
    with pytest.raises(typer.Exit):
        _gate("inconclusive", build_spec({"fail_on": "review"}))


def ranked(seed, skill, **options):
    """Scores that correlate by `skill` with the true risk. The groups are alike."""
    random = np.random.default_rng(seed)
    risk, noise = random.normal(size=(2, 20_000))
    seen = skill * risk + (1 - skill**2) ** 0.5 * noise
    table = pd.DataFrame({"g": random.choice(list("abc"), 20_000), "p": expit(0.7 * skill * seen - 2.05)})
    table["y"] = (random.random(20_000) < expit(0.7 * risk - 2.1)) * 1
    return auditor.audit(table, "y", score="p", groups="g", **options)


@pytest.mark.parametrize("options", [{}, {"threshold": 0.16}, {"capacity": 0.1}, {"target_recall": 0.6}])
def test_scores_that_rank_better_are_no_regression(options):
    weak, strong = ranked(0, 0.37, **options), ranked(1, 1, **options)
    assert (round(weak.ranking.roc_auc.value, 1), round(strong.ranking.roc_auc.value, 1)) == (0.6, 0.7)
    assert auditor.compare(weak, strong).regressions == []
    assert readings(auditor.compare(strong, weak))["ROC AUC"] == "worse"


def test_more_false_alarms_are_never_better():
    table = scored(30_000)
    spared = table.assign(p=table.p.mask(table.g == "a", table.p * 0.9))
    fewer_positives = spared[(spared.y == 0) | (spared.index % 3 > 0)]  # so the capacity reaches further
    old, new = (auditor.audit(rows, "y", score="p", groups="g", capacity=0.2) for rows in (table, fewer_positives))
    for comparison in (auditor.compare(old, new), auditor.compare(new, old)):
        for change in (c for c in comparison.changes if c.name.startswith("False-positive rate, g")):
            rose = float(change.new.rstrip("%")) > float(change.old.rstrip("%"))
            assert change.reading != ("better" if rose else "worse")


def test_a_gap_that_closes_by_harming_the_others_is_not_better():
    wide, level = audit(b=(800, 200, 1_600, 2_400)), audit(*[(800, 200, 1_600, 2_400)] * 2)
    assert "better" not in readings(auditor.compare(wide, level)).values()
    assert readings(auditor.compare(wide, audit()))["False-positive rate gap, g (b less a)"] == "better"


def test_a_change_in_a_gap_has_an_interval():
    change = change_named(auditor.compare(audit(), audit(b=(600, 400, 800, 3_200))), "Recall gap, g (a less b)")
    # Wald's: 20 points, plus or minus 2.576 standard errors, as two gaps share a level of 2%.
    half = 257.6 * ((3 * 0.8 * 0.2 + 0.6 * 0.4) / 1_000) ** 0.5
    assert (change.reading, change.new) == ("worse", f"20 points, a change of {20 - half:.0f} to {20 + half:.0f}")


def test_halved_probabilities_are_a_regression():
    table = scored(10_000)
    old, new = (auditor.audit(table.assign(p=table.p * factor), "y", score="p") for factor in (1, 0.5))
    change = change_named(auditor.compare(old, new), "Outcomes over expected")
    assert (change.reading, change.new) == ("worse", f"{2 * table.y.mean() / table.p.mean():.2f}")


@pytest.mark.parametrize(
    ("dropped", "named"),
    [
        ({"groups": []}, "recall-gap by g"),
        ({"metric": "recall"}, "fpr-gap by g"),
        ({"no_screen": True}, "recall-gap by sex"),
        ({"by": None}, "gap-within by site"),
        ({"policy": {}}, "min-recall"),
    ],
)
def test_a_dropped_check_is_a_regression_though_it_had_passed(dropped, named):
    table = from_confusions(a=USUAL, b=USUAL)
    table = table.assign(sex=np.resize(["F", "M"], len(table)), site=np.resize(list("nse"), len(table)))
    options = {"prediction": "flag", "groups": "g", "by": "site", "policy": {"min_recall": 0.5}}
    old, new = (auditor.audit(table, "y", **options | change) for change in ({}, dropped))
    comparison = auditor.compare(old, new)
    assert (old.verdict, comparison.verdict) == ("pass", "review")
    assert named in change_named(comparison, "Checks that no longer run").old
    assert auditor.compare(new, old).regressions == []
