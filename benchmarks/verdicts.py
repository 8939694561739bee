"""How often are the verdicts on gaps and the intervals right, when the truth is known?

A simulation draws counts. The benchmark audits them with `auditor.audit`, and the tests judge them directly.
"""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

import auditor
from auditor.analyses import budget
from auditor.analyses.groups.gaps import Standard, default_tolerance, judge_gap
from auditor.analyses.groups.rates import group_rates
from auditor.counting.counts import count
from auditor.metrics import estimates
from auditor.metrics.rates import Rates, rate
from auditor.population.groups import Grouping
from auditor.population.population import AUDITED, ModelOutput, Population

SHARES, OUTCOME_RATES = np.array([0.55, 0.18, 0.22, 0.05]), np.array([0.21, 0.31, 0.16, 0.28])
METRICS = ("recall", "fpr")


class Cells(NamedTuple):
    g: np.ndarray
    y: np.ndarray
    flag: np.ndarray
    rows: np.ndarray
    who: np.ndarray | None = None


class Judged(NamedTuple):
    gaps: dict  # by metric
    rates: dict  # by metric, an estimate or None for each group's number

    @property
    def is_marked(self):
        return any(gap.is_detected for gap in self.gaps.values())


def by_audit(cells):
    table = pd.DataFrame(
        {name: np.repeat(part, cells.rows) for name, part in cells._asdict().items() if part is not None}
    )
    table = table.drop(columns="rows").assign(g=lambda t: "g" + t.g.astype(str))
    options = {"id": "who"} if "who" in table else {}
    attribute = auditor.audit(table, "y", prediction="flag", groups="g", jobs=1, **options).fairness[0]
    return Judged(
        {metric: attribute.gap(metric) for metric in METRICS},
        {metric: {group.name: group.rate(metric) for group in attribute.groups} for metric in METRICS},
    )


def _counts(outcome, rows, output, groups=(), clusters=None, cost=1.0):
    amounts = dict.fromkeys(("rows", "weight", "squared_weight", "fourth_weight"), rows * 1.0)
    costs = {"cost": rows * cost, "squared_cost": rows * cost**2}
    parts = {"groups": list(groups), "outputs": {AUDITED: output}, "clusters": clusters}
    return count(Population(np.arange(len(rows)), outcome.astype(np.int8), **amounts, **costs, **parts))


def by_counts(cells):
    groups = [Grouping(("g",), [f"g{at}" for at in range(cells.g.max() + 1)], cells.g)]
    counts = _counts(cells.y, cells.rows, ModelOutput(decisions=cells.flag), groups, cells.who)
    flagged = counts.flagged_at(None)
    tables = {metric: group_rates(counts, counts.shown_groups[0], flagged, metric) for metric in METRICS}
    level = budget.NAMED_GAPS / sum(table.pairs for table in tables.values())
    return Judged(
        {m: judge_gap(t, Standard(default_tolerance(m, rate(counts, m, flagged)), level)) for m, t in tables.items()},
        {
            metric: {name: Rates(t.rates, t.trials, t.effective).estimate(at) for at, name in enumerate(t.names)}
            for metric, t in tables.items()
        },
    )


def decisions(random, rows, shares, outcome_rates, recalls, fprs=0.25):
    g, y, flag = (part.ravel() for part in np.mgrid[: len(shares), :2, :2])
    outcome_rate, recall, fpr = (np.broadcast_to(each, len(shares))[g] for each in (outcome_rates, recalls, fprs))
    flagged = np.where(y, recall, fpr)
    chances = np.asarray(shares)[g] * np.where(y, outcome_rate, 1 - outcome_rate) * np.where(flag, flagged, 1 - flagged)
    drawn = random.multinomial(rows, chances / chances.sum())
    return Cells(*(part[drawn > 0] for part in (g, y, flag, drawn)))


def repeated(random, rows_each, shares, outcome_rates, recalls, fpr=0.25):
    """A person keeps one group and one label, and four-fifths of the luck behind their decisions."""
    g = random.choice(len(shares), len(rows_each), p=shares)
    y = random.random(len(g)) < np.broadcast_to(outcome_rates, len(shares))[g]
    bar = special.ndtri(np.where(y, np.broadcast_to(recalls, len(shares))[g], fpr))
    flags = random.binomial(rows_each, special.ndtr((bar + 0.8**0.5 * random.normal(size=len(g))) / 0.2**0.5))
    rows, who = np.append(rows_each - flags, flags), np.tile(np.arange(len(g)), 2)
    return Cells(*(part[rows > 0] for part in (g[who], y[who] * 1, np.repeat([0, 1], len(g)), rows, who)))


def pareto(random, people):
    return np.minimum(random.pareto(1.1, people) + 1, 500).astype(int)


def false_alarm(random, judge, groups, recall=0.8, fpr=0.25):
    shares = 1 / np.arange(1, groups + 1) ** 1.2  # a few large groups and a tail of small ones
    return judge(decisions(random, 4_200, shares, 0.22, recall, fpr)).is_marked


def medicaid_caught(random, judge):
    return judge(decisions(random, 4_200, SHARES, OUTCOME_RATES, [0.85, 0.70, 0.85, 0.85])).gaps["recall"].is_detected


def fair_passes(random, judge, tiny_group):
    shares, rates = (
        (np.append(SHARES, 0.002), np.append(OUTCOME_RATES, 0.22)) if tiny_group else (SHARES, OUTCOME_RATES)
    )
    return all(gap.verdict == "pass" for gap in judge(decisions(random, 20_000, shares, rates, 0.85)).gaps.values())


def false_pass(random, judge, rows_each):
    setting = [0.6, 0.4], 0.22, [0.85, 0.745]
    people = np.full(20_000 // rows_each, rows_each)
    cells = decisions(random, 20_000, *setting) if rows_each == 1 else repeated(random, people, *setting)
    return judge(cells).gaps["recall"].verdict == "pass"


def rates_covered(random, judge, rows_each=None):
    truths = {"recall": [0.85, 0.70, 0.85, 0.80], "fpr": [0.25] * 4}
    setting = SHARES, OUTCOME_RATES, truths["recall"]
    judged = judge(repeated(random, rows_each(random), *setting) if rows_each else decisions(random, 4_200, *setting))
    found = [(judged.rates[m].get(f"g{at}"), truth) for m in METRICS for at, truth in enumerate(truths[m])]
    return np.mean([estimate.low <= truth <= estimate.high for estimate, truth in found if estimate])


def five_each(_):
    return np.full(840, 5)


def marked_with_pareto(random, judge, people, recalls):
    return judge(repeated(random, pareto(random, people), SHARES, OUTCOME_RATES, recalls)).is_marked


def gap_covered(random, judge):
    recalls = {"g0": 0.85, "g1": 0.70, "g2": 0.85, "g3": 0.80}
    gap = judge(decisions(random, 4_200, SHARES, OUTCOME_RATES, list(recalls.values()))).gaps["recall"]
    return gap.low <= recalls[gap.higher_group] - recalls[gap.lower_group] <= gap.high


@cache
def true_auc_pr(positive_rate, separation):
    """Precision averaged over recall, for normal scores."""
    recall = (np.arange(200_000) + 0.5) / 200_000
    fpr = stats.norm.sf(separation + stats.norm.isf(recall))
    return np.mean(positive_rate * recall / (positive_rate * recall + (1 - positive_rate) * fpr))


def auc_pr_covered(random, judge, positive_rate, separation):
    y = random.random(4_200) < positive_rate
    scores = random.normal(size=len(y)) + separation * y
    if judge is by_audit:
        area = auditor.audit(pd.DataFrame({"y": y, "s": scores}), "y", score="s", jobs=1).operating_point.auc_pr
    else:
        area = estimates.auc_pr(_counts(y, np.ones(len(y)), ModelOutput(scores)))
    return area.low <= true_auc_pr(positive_rate, separation) <= area.high


def saving_covered(random, judge, sigma):
    """A miss has a log-normal cost with a median of 10, and a false alarm costs a tenth of their mean."""
    y, mean = random.random(5_000) < 0.05, 10 * np.exp(sigma**2 / 2)
    flag, miss = random.random(len(y)) < np.where(y, 0.7, 0.1), 10 * random.lognormal(0, sigma, len(y))
    if judge is by_audit:
        table = pd.DataFrame({"y": y, "flag": flag, "miss": miss})
        economics = auditor.audit(table, "y", prediction="flag", cost_fn="miss", cost_fp=mean / 10, jobs=1).economics
        if economics.cost_flag_everybody < economics.cost_flag_nobody:
            return False  # one vast cost has changed what the saving is against
        saving = economics.saving
    else:
        counts = _counts(y, np.ones(len(y)), ModelOutput(decisions=flag), cost=np.where(y, miss, mean / 10))
        saving = estimates.cost_saved(counts, counts.flagged_at(None), np.zeros(len(counts)))
    return saving.low <= len(y) * mean * (0.05 * 0.7 - 0.95 * 0.1 / 10) <= saving.high


# What is counted, how, and the bounds that its share must keep.
SIMULATIONS = {
    **{f"Equal rates are marked, {n} groups": (partial(false_alarm, groups=n), 0, 0.05) for n in (2, 8, 20)},
    "The same, recall 0.97 and 1% false alarms": (partial(false_alarm, groups=20, recall=0.97, fpr=0.01), 0, 0.05),
    "Recall of 0.70 against 0.85 is caught": (medicaid_caught, 0.90, 1),
    "Equal rates pass, 20,000 rows": (partial(fair_passes, tiny_group=False), 0.80, 1),
    "The same, with a group of 0.2%": (partial(fair_passes, tiny_group=True), 0.80, 1),
    "A gap of 10.5 points passes": (partial(false_pass, rows_each=1), 0, 0.05),
    "The same, five rows a person": (partial(false_pass, rows_each=5), 0, 0.05),
    "Intervals cover the rates": (rates_covered, 0.93, 1),
    "Intervals cover the rates, five rows a person": (partial(rates_covered, rows_each=five_each), 0.93, 1),
    "The interval covers the gap": (gap_covered, 0.93, 1),
    "Pareto, 1,000 people: equal rates are marked": (partial(marked_with_pareto, people=1_000, recalls=0.8), 0, 0.05),
    "Pareto, 1,000 people: intervals cover the rates": (
        partial(rates_covered, rows_each=partial(pareto, people=1_000)),
        0.93,
        1,
    ),
    **{
        f"The interval covers AUC-PR, {positive:.0%} positive": (
            partial(auc_pr_covered, positive_rate=positive, separation=separation),
            0.93,
            1,
        )
        for positive, separation in ((0.22, 1.2), (0.01, 2.0), (0.89, 1.2))
    },
    **{
        f"The interval covers the saving, log-normal costs with σ = {sigma}": (
            partial(saving_covered, sigma=sigma),
            0.93,
            1,
        )
        for sigma in (1, 2)
    },
}
POWER = {
    f"Pareto, {people:,} people: recall of {low:.2f} against 0.85 is caught": (
        partial(marked_with_pareto, people=people, recalls=[0.85, low, 0.85, 0.85]),
        0,
        1,
    )
    for people, low in ((1_000, 0.4), (5_000, 0.55), (5_000, 0.7), (30_000, 0.7))
}


def measure(trial):
    simulations = (SIMULATIONS | POWER).items()
    trial.write_shares({name: (partial(run, judge=by_audit), *bounds) for name, (run, *bounds) in simulations})
