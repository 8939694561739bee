"""Tries to work out small counts from a report's JSON, by integer programming. It imports nothing of the product's.

The unknowns are the rows in each cell: group of one column, group of the other, outcome and decision.
"""

from itertools import product

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.stats import norm

KINDS = ["tp", "fn", "fp", "tn", "unlabelled_flagged", "unlabelled_unflagged"]
LABELLED, FLAGGED = KINDS[:4], ["tp", "fp", "unlabelled_flagged"]
COUNTS = {"n": LABELLED, "decided": KINDS, "flagged": FLAGGED, "positives": ["tp", "fn"]} | {k: [k] for k in LABELLED}
RATES = {
    "recall": (["tp"], ["tp", "fn"]),
    "fpr": (["fp"], ["fp", "tn"]),
    "specificity": (["tn"], ["fp", "tn"]),
    "precision": (["tp"], ["tp", "fp"]),
    "accuracy": (["tp", "tn"], LABELLED),
    "f1": (["tp", "tp"], ["tp", "tp", "fp", "fn"]),
    "outcome_rate": (["tp", "fn"], LABELLED),
    "selection": (FLAGGED, KINDS),
}


def _subsets(size):
    return np.array(list(product([0, 1], repeat=size))[1:])


class Attacker:
    def __init__(self, report):
        columns = [each for each in report["fairness"] if len(each["columns"]) == 1][:2]
        self.names = [[group["name"] for group in column["groups"]] for column in columns]
        self.shape = (*map(len, self.names), len(KINDS))
        self.facts = []
        # Without a target, every row has `n`, and none an outcome.
        self.counts = COUNTS | ({} if report["data"]["target"] else {"n": KINDS})
        self._read_totals(report)
        for axis, column in enumerate(columns):
            self._read_column(axis, column)

    def cells(self, kinds, axis=0, group=None):
        chosen = np.zeros(self.shape) + [kinds.count(kind) for kind in KINDS]
        if group is not None:
            others = [at for at, name in enumerate(self.names[axis]) if name != group]
            np.moveaxis(chosen, axis, 0)[others] = 0
        return chosen.ravel()

    def count(self, value, kinds, *where):
        if value is not None:
            self.facts.append((self.cells(kinds, *where), value))

    def rate(self, rate, hits, among, *where):
        if isinstance(rate, dict):  # Wilson's interval, solved for its number of rows
            value, end = rate["value"], rate["high" if rate["value"] < 0.5 else "low"]
            rows = norm.ppf(0.975) ** 2 * end * (1 - end) / (value - end) ** 2
            if abs(rows - round(rows)) < 1e-4:
                self.count(round(rows), among, *where)
            rate = value
        if rate is not None:
            self.facts.append((self.cells(hits, *where) - rate * self.cells(among, *where), 0))

    def _read(self, record, *where):
        for name, kinds in self.counts.items():
            self.count(record.get(name), kinds, *where)
        for name, (hits, among) in RATES.items():
            self.rate(record.get(name), hits, among, *where)

    def _read_totals(self, report):
        data, point, selection = report["data"], report["operating_point"] or {}, report["selection"] or {}
        public = report["public"] or {}
        self._read(point)
        self._read(point.get("intervals", {}))
        self._read({"decided": data["rows"], "n": data["rows_audited"], "positives": data["positives"]})
        self._read({"decided": selection.get("rows"), "flagged": selection.get("flagged")})
        self._read({"selection": selection.get("rate"), "outcome_rate": (report["ranking"] or {}).get("chance")})
        self._read({"outcome_rate": (report["imbalance"] or {}).get("positive_rate")})
        self._read({"decided" if public.get("leads_with") == "decisions" else "n": public.get("rows")})
        if public and selection and data["target"] and not public["partly_labelled"]:
            self.count(0, KINDS[4:])

    def _read_column(self, axis, column):
        groups = {group["name"]: group for group in column["groups"]}
        for name, group in groups.items():
            self._read(group, axis, name)
        for gap in (gap for gap in column["gaps"] if gap["value"] is not None):
            for known, other, sign in (("lower_group", "higher_group", 1), ("higher_group", "lower_group", -1)):
                if rate := groups[gap[known]][gap["metric"]]:
                    self._read({gap["metric"]: rate["value"] + sign * gap["value"]}, axis, gap[other])
        for table in column["four_fifths"]:
            hits, among = RATES["outcome_rate" if table["basis"] == "outcomes" else "selection"]
            hits = hits if table["favourable"] == "positive" else [kind for kind in among if kind not in hits]
            for impact in table["impacts"]:
                self.count(impact["rows"], among, axis, impact["group"])
                self.count(impact["favoured"], hits, axis, impact["group"])
                if ratio := table["ratios"][impact["group"]]:
                    for name, other in table["ratios"].items():
                        self.rate(impact["rate"]["value"] * other / ratio, hits, among, axis, name)

    def _solve(self, aim):
        rows, values = map(np.array, zip(*self.facts or [(0 * aim, 0)], strict=True))
        known = LinearConstraint(rows, values - 1e-6, values + 1e-6)
        found = milp(aim, constraints=known, integrality=np.ones(len(aim)), bounds=Bounds(0, 10_000))
        assert found.success, "the report's figures contradict each other"
        return found.x.round().reshape(self.shape)

    def pinned(self):
        """A sum from 1 to 10 that the report leaves no doubt of, over any groups of each column and any kinds of row.

        That takes in single cells, a group's flagged or positives, and one figure less another.
        """
        sets = [_subsets(size) for size in self.shape]

        def sums(cells):
            return np.einsum("abk,ia,jb,lk->ijl", cells, *sets, optimize=True)

        first = sums(self._solve(np.zeros(np.prod(self.shape))))
        suspects = (first >= 1) & (first <= 10)
        while suspects.any():
            at = tuple(np.argwhere(suspects)[0])
            aim = np.einsum("a,b,k->abk", *(each[i] for each, i in zip(sets, at, strict=True))).ravel()
            for sign in (1, -1):
                if suspects[at]:
                    suspects &= sums(self._solve(sign * aim)) == first
            if suspects[at]:
                labels = [*self.names, KINDS]
                return first[at], [list(np.compress(s[i], names)) for s, i, names in zip(sets, at, labels, strict=True)]
        return None
