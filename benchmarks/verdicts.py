"""How often are the group verdicts and the intervals right, when the truth is known?

Every simulated table goes through `auditor.audit`.
"""

import argparse
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import stats

import auditor

SHARES, OUTCOME_RATES = np.array([0.55, 0.18, 0.22, 0.05]), np.array([0.21, 0.31, 0.16, 0.28])
FOUND = ("gap_detected", "fail")


def decisions(random, rows, shares, outcome_rates, recalls, fpr=0.25, rows_each=1):
    """With several rows each, a person keeps one group, one label and mostly one decision."""
    people = rows // rows_each
    group = np.repeat(random.choice(len(shares), people, p=shares / shares.sum()), rows_each)
    label = np.repeat(random.random(people), rows_each) < np.broadcast_to(outcome_rates, len(shares))[group]
    luck = np.where(
        random.random(len(group)) < 0.8, np.repeat(random.random(people), rows_each), random.random(len(group))
    )
    flagged = luck < np.where(label, np.broadcast_to(recalls, len(shares))[group], fpr)
    table = pd.DataFrame({"g": np.char.add("g", group.astype(str)), "y": label, "flag": flagged})
    return table.assign(who=np.repeat(np.arange(people), rows_each)) if rows_each > 1 else table


def audit_groups(table):
    result = auditor.audit(table, "y", prediction="flag", groups="g", id="who" if "who" in table else None, jobs=1)
    return result.fairness[0]


def false_alarm(random, groups, recall=0.8):
    shares = 1 / np.arange(1, groups + 1) ** 1.2  # a few large groups and a tail of small ones
    attribute = audit_groups(decisions(random, 4_200, shares, 0.22, recall))
    return any(gap.verdict in FOUND for gap in attribute.gaps)


def medicaid_caught(random):
    table = decisions(random, 4_200, SHARES, OUTCOME_RATES, [0.85, 0.70, 0.85, 0.85])
    return audit_groups(table).gap("recall").verdict in FOUND


def fair_passes(random, tiny_group):
    shares, rates = (
        (np.append(SHARES, 0.002), np.append(OUTCOME_RATES, 0.22)) if tiny_group else (SHARES, OUTCOME_RATES)
    )
    return audit_groups(decisions(random, 20_000, shares, rates, 0.85)).gap("recall").verdict == "pass"


def false_pass(random, rows_each):
    table = decisions(random, 20_000, np.array([0.6, 0.4]), 0.22, [0.85, 0.745], rows_each=rows_each)
    return audit_groups(table).gap("recall").verdict == "pass"


def rates_covered(random, rows_each=1):
    recalls = [0.85, 0.70, 0.85, 0.80]
    attribute = audit_groups(decisions(random, 4_200, SHARES, OUTCOME_RATES, recalls, rows_each=rows_each))
    pairs = [(g.recall, recalls[int(g.name[1:])]) for g in attribute.groups if g.recall]
    pairs += [(group.fpr, 0.25) for group in attribute.groups]
    return np.mean([rate.low <= truth <= rate.high for rate, truth in pairs])


def gap_covered(random):
    recalls = {"g0": 0.85, "g1": 0.70, "g2": 0.85, "g3": 0.80}
    gap = audit_groups(decisions(random, 4_200, SHARES, OUTCOME_RATES, list(recalls.values()))).gap("recall")
    return gap.low <= recalls[gap.higher_group] - recalls[gap.lower_group] <= gap.high


@cache
def true_auc_pr(rate, separation):
    """Precision averaged over recall, for normal scores."""
    recall = (np.arange(200_000) + 0.5) / 200_000
    fpr = stats.norm.sf(separation + stats.norm.isf(recall))
    return np.mean(rate * recall / (rate * recall + (1 - rate) * fpr))


def auc_pr_covered(random, rate, separation):
    label = random.random(4_200) < rate
    table = pd.DataFrame({"y": label, "s": random.normal(size=len(label)) + separation * label})
    area = auditor.audit(table, "y", score="s", jobs=1).operating_point.auc_pr
    return area.low <= true_auc_pr(rate, separation) <= area.high


# What is counted, how, and the bounds that its share must keep.
SIMULATIONS = {
    **{f"Equal rates are marked, {n} groups": (partial(false_alarm, groups=n), 0, 0.05) for n in (4, 8, 20)},
    "Equal rates are marked, 20 groups, recall 0.95": (partial(false_alarm, groups=20, recall=0.95), 0, 0.05),
    "Recall of 0.70 against 0.85 is caught": (medicaid_caught, 0.90, 1),
    "Equal rates pass, 20,000 rows": (partial(fair_passes, tiny_group=False), 0.80, 1),
    "The same, with a group of 0.2%": (partial(fair_passes, tiny_group=True), 0.80, 1),
    "A gap of 10.5 points passes": (partial(false_pass, rows_each=1), 0, 0.05),
    "The same, five rows a person": (partial(false_pass, rows_each=5), 0, 0.05),
    "Intervals cover the rates": (rates_covered, 0.93, 1),
    "Intervals cover the rates, five rows a person": (partial(rates_covered, rows_each=5), 0.93, 1),
    "The interval covers the gap": (gap_covered, 0.93, 1),
    "The interval covers AUC-PR, 22% positive": (partial(auc_pr_covered, rate=0.22, separation=1.2), 0.93, 1),
    "The interval covers AUC-PR, 1% positive": (partial(auc_pr_covered, rate=0.01, separation=2.0), 0.93, 1),
    "The interval covers AUC-PR, 89% positive": (partial(auc_pr_covered, rate=0.89, separation=1.2), 0.93, 1),
}


def share(simulate, runs, seed=0):
    return float(np.mean([simulate(np.random.default_rng([seed, run])) for run in range(runs)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print("| Simulation | Share of audits | Must be |\n|---|---|---|")
    for name, (simulate, least, most) in SIMULATIONS.items():
        found = share(simulate, arguments.runs, arguments.seed)
        bound = f"at least {least:.0%}" if least else f"at most {most:.0%}"
        print(f"| {name} | {found:.1%} | {bound}{'' if least <= found <= most else ': MISSED'} |", flush=True)


if __name__ == "__main__":
    main()
