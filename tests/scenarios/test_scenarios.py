import shlex
import tomllib
from pathlib import Path

import pytest
from auditor.scenarios import churn, manufacturing, market, readmission

import auditor
from tests.tables import raised


def audit(scenario, table, **options):
    return auditor.audit(table, **tomllib.loads(scenario.CONFIG) | {"strategy": "plain"} | options)


def test_the_printed_command_gives_the_same_result(run):
    done = run("scenario", "readmission", "--out", "here", "--strategy", "plain", "--format", "json")
    first = auditor.load("here/readmission-audit.json")
    assert run(*shlex.split(done.stdout.splitlines()[0])[1:]).returncode == 0
    assert auditor.load("here/readmission-audit.json").operating_point == first.operating_point


def test_without_a_name_they_are_listed(run):
    assert [line.split()[0] for line in run("scenario").stdout.splitlines()] == [
        "readmission",
        "churn",
        "manufacturing",
        "hiring",
        "lending",
        "market",
    ]


def test_the_users_own_config_is_not_replaced(run):
    Path("audit.toml").write_text("# mine")
    assert (run("scenario", "readmission").returncode, Path("audit.toml").read_text()) == (2, "# mine")


@pytest.mark.parametrize("seed", range(4))
def test_readmission_misses_more_for_medicaid(seed):
    result = audit(readmission, readmission.build(seed))
    attribute = result.fairness[0]
    expected = {"medicare": (0.55, 0.21), "medicaid": (0.18, 0.31), "private": (0.22, 0.16), "self_pay": (0.05, 0.28)}
    assert {g.name: (g.n / 4_200, round(g.outcome_rate.value, 2)) for g in attribute.groups} == expected
    assert (attribute.gap("recall").lower_group, raised(result, "recall-gap")[0].unsettled) == ("medicaid", False)
    assert not raised(result, "target-leak")


@pytest.mark.parametrize(
    ("scenario", "shape", "break_even"),
    [(churn, (20_000, 1_640, 20), 0.027), (manufacturing, (100_000, 400, 25), 0.0099)],
)
def test_a_tuned_threshold_is_far_cheaper(scenario, shape, break_even):
    result = audit(scenario, scenario.build(0))
    assert (result.data.rows, result.data.positives, len(result.data.features)) == shape
    assert result.costs.break_even_precision == pytest.approx(break_even, abs=0.00005)
    assert result.operating_point.cost < 0.5 * result.ranking.plain_at_half.cost


SMALL_FOREST = {"n_estimators": 25, "max_depth": 6, "min_samples_split": 5}


def test_the_market_model_only_says_up():
    result = audit(market, market.build(0), strategy="plain,undersample", learner_settings=SMALL_FOREST)
    plain, resampled = (strategy.at_half for strategy in result.strategies)
    assert "comes from calling" in raised(result, "no-skill")[0].message
    assert plain.recall > resampled.recall + 0.2
    assert plain.specificity < resampled.specificity - 0.2


def test_real_prices(real):
    result = audit(market, market.from_prices(real / "sp500.csv"), learner_settings=SMALL_FOREST)
    validation = result.validation
    assert (validation.train_rows, validation.train_positives, validation.rows_judged) == (5_540, 2_974, 487)
    assert (result.verdict, result.ranking.skill) == ("fail", False)


def test_the_scorecard_drifts_and_is_beaten(run):
    assert run("scenario", "lending", "--format", "json,html").returncode == 0
    result = auditor.load("lending-audit.json")
    assert [finding.code for finding in result.open_findings[:2]] == ["score-drift", "beaten"]
    assert (result.timeline.first_breach, next(iter(result.timeline.moved))) == ("2026Q3", "channel")
    assert result.versus[0].lower_is_positive
