"""A report beside its rerun, and the circumstances in which releases part ways."""

import re
from dataclasses import dataclass

from auditor.analyses.groups.gaps import SMALL_SHARE
from auditor.population.groups import is_unknown
from auditor.results import Result
from auditor.results.groups import POOL, Attribute

_LEARNING = ("numpy", "scipy", "scikit-learn", "imbalanced-learn", "xgboost", "xgboost-cpu")
_ENGINES = ("duckdb", "pyspark")
_MOST_THAT_BINS_MOVE_AN_AREA = 0.01


@dataclass(frozen=True)
class RunPair:
    """Where it can be, a circumstance is read from the rerun, which nobody can have edited."""

    stated: Result
    again: Result
    has_clusters: bool  # people or copies repeat
    by_period: bool  # the folds are periods

    @property
    def named(self) -> list[Attribute]:
        """The rerun's groups, but for the views that nobody asked for."""
        return [attribute for attribute in self.again.fairness if not (attribute.screened or attribute.part)]

    def option(self, name: str) -> object:
        return self.again.provenance.options.get(name)

    @property
    def other_software(self) -> list[str]:
        """The packages that the report was made with, where this machine has another version or none."""
        now = {name.removesuffix("-cpu"): version for name, version in self.again.provenance.versions.items()}
        stated = self.stated.provenance.versions
        return [name for name, version in stated.items() if now.get(name.removesuffix("-cpu")) != version]

    @property
    def other_learner(self) -> bool:
        return self.is_trained and any(name in _LEARNING for name in self.other_software)

    @property
    def other_sampler(self) -> bool:
        """An engine draws its sample by its own hash, which another version need not repeat."""
        return bool(self.again.data.sample_rows) and any(name in _ENGINES for name in self.other_software)

    @property
    def accepts_findings(self) -> bool:
        policy = self.option("policy")
        return isinstance(policy, dict) and bool(policy.get("accept"))

    @property
    def has_cost_column(self) -> bool:
        return any(isinstance(self.option(name), str) for name in ("cost_fn", "cost_fp"))

    @property
    def is_trained(self) -> bool:
        return self.again.subject == "reference_model"

    @property
    def is_early_build(self) -> bool:
        """From before 0.1.0 was released, which gives every what-if its selection rate."""
        return any(option.selection is None for attribute in self.stated.fairness for option in attribute.what_ifs)

    @property
    def is_supplied(self) -> bool:
        return self.again.subject in ("supplied_scores", "supplied_predictions")

    @property
    def is_large(self) -> bool:
        return bool(self.stated.data.sample_rows or self.again.data.sample_rows)

    @property
    def has_partial_rows(self) -> bool:
        """Rows that lack a label, a score or a time."""
        return any(reason.startswith("no ") for reason in self.again.data.rows_left_out)

    @property
    def selects_among_more(self) -> bool:
        """Some rows have a decision, and cannot be judged."""
        selection, validation = self.again.selection, self.again.validation
        return bool(self.is_supplied and selection and validation and selection.rows > validation.rows_judged)

    @property
    def has_other_folds(self) -> bool:
        """The user's scores were dealt out at random, or cut into periods over other rows."""
        return bool(self.option("score")) and (not self.by_period or self.has_partial_rows or self.is_large)

    @property
    def tunes_on_folds(self) -> bool:
        rule = self.again.selection.rule if self.again.selection else None
        return rule not in (None, "threshold", "decisions") and not self.option("test_from")

    @property
    def has_other_threshold(self) -> bool:
        stated, now = self.stated.operating_point, self.again.operating_point
        if not (self.is_supplied and stated and now) or now.rule in ("threshold", "decisions"):
            return False
        can_move = self.is_large or (now.rule == "capacity" and self.has_partial_rows)
        return can_move and stated.threshold != now.threshold

    @property
    def has_like_roc_auc(self) -> bool:
        stated, now = self.stated.ranking, self.again.ranking
        return bool(stated and now and abs(stated.roc_auc.value - now.roc_auc.value) < _MOST_THAT_BINS_MOVE_AN_AREA)

    @property
    def has_other_groups(self) -> bool:
        """Small groups were pooled, or numbers banded, over other rows."""
        stated, now = ([g.name for a in each for g in a.groups] for each in (self.stated.fairness, self.named))
        is_banded = any(c.kind in ("number", "date") and c.name in self._group_columns for c in self.again.data.columns)
        is_pooled = POOL in stated + now or len(self.stated.fairness) != len(self.named)
        return self.has_regrouped_rows or (stated != now and (is_pooled or is_banded))

    @property
    def has_regrouped_rows(self) -> bool:
        """A group's size changed, since others joined it: too few for a pool, or the same with a final .0."""
        stated, now = ({g.name for a in each for g in a.groups} for each in (self.stated.fairness, self.named))
        merged = any(name.endswith(".0") or name + ".0" in now for name in stated - now)
        return merged or any(attribute.joined for attribute in self.named)

    @property
    def has_unknown_group(self) -> bool:
        return any(is_unknown(group.name) for attribute in self.named for group in attribute.groups)

    @property
    def has_small_lowest_group(self) -> bool:
        return any(
            attribute.group(table.lowest_group).n < SMALL_SHARE * sum(group.n for group in attribute.groups)
            for attribute in self.named
            for table in attribute.four_fifths
        )

    @property
    def has_other_features(self) -> bool:
        """A column has another role, another type, or other categories."""
        stated, now = ([(c.kind, c.distinct) for c in r.data.columns] for r in (self.stated, self.again))
        return self.stated.data.features != self.again.data.features or (stated != now and not self.is_large)

    @property
    def has_other_copies(self) -> bool:
        """Like rows were taken for copies, or a column now marks people."""
        stated, now = (
            [(f.code, f.status) for f in result.findings if f.code in ("duplicate-rows", "repeated-subjects")]
            for result in (self.stated, self.again)
        )
        return sorted(stated) != sorted(now)

    @property
    def has_other_text(self) -> bool:
        """A value such as "not flood" was the positive one, or bytes were read with their b and quotes."""
        stated = self.stated.data.positive_values + [g.name for a in self.stated.fairness for g in a.groups]
        denied = self.stated.data.positive_values != self.again.data.positive_values and not self.option("positive")
        return any(name.startswith("b'") for name in stated) or (denied and "".join(stated).lower().startswith("no"))

    @property
    def blanked_columns(self) -> set[str]:
        """Those in which a number given to --missing now matches more cells."""
        if not self._misses_a_number:
            return set()
        stated = {column.name: column.missing_share for column in self.stated.data.columns}
        return {c.name for c in self.again.data.columns if c.missing_share > stated.get(c.name, 1) + 1e-9}

    @property
    def has_large_furniture(self) -> bool:
        return self.is_large and bool({"repeats the header", "a row of totals"} & self.again.data.rows_left_out.keys())

    @property
    def has_other_rows(self) -> bool:
        """Other rows are audited, or they are in other groups."""
        fewer = self.again.data.rows_audited < self.stated.data.rows_audited
        regrouped = not self.is_large and bool(self.blanked_columns & self._group_columns)
        headers = [result.data.rows_left_out.get("repeats the header", 0) for result in (self.stated, self.again)]
        return regrouped or headers[0] > headers[1] or (fewer and (self._misses_a_number or self.has_large_furniture))

    @property
    def has_other_findings(self) -> bool:
        stated, now = ([(f.code, f.columns, f.status) for f in r.findings] for r in (self.stated, self.again))
        return stated != now

    @property
    def _group_columns(self) -> set[str]:
        return {column for attribute in self.named for column in attribute.columns}

    @property
    def _misses_a_number(self) -> bool:
        return bool(re.search(r"\d", str(self.option("missing"))))
