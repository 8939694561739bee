"""A typed column: its sorted distinct values, and a code for each row."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from auditor import words
from auditor.arrays import Array, total_by_code
from auditor.results.data import Kind

# In a number column or the target these mean "no value". In a text column they may be real answers.
PLACEHOLDERS = frozenset(
    {"na", "n/a", "n.a.", "n.a", "nan", "nat", "null", "none", "nil", "missing", "unknown", "<na>", "(null)", "\\n"}
    | {"?", "-", "--", "–", "—", ".", "#n/a", "#value!", "#div/0!", "#ref!", "#num!", "#null!", "#name?"}
    | {"not available", "not recorded", "(blank)"}
)
NO_ANSWER = PLACEHOLDERS - {"none", "nil"}  # those two usually are an answer
_TELL = r"(answer|say|state|disclose|specify|respond|provide|report|share|(self[- ]?)?(identify|disclose))\b(?! as ).*"
# How forms say that a person was asked, and gave no answer.
_NOT_TOLD = re.compile(
    r"(i |i['’]d |patient |applicant |candidate |race |sex |gender |ethnicity |information |asked but )?("
    rf"(declined?|declines|refused?|refusal|opt(ed)?[- ]out)( to {_TELL})?"
    rf"|((do|does|did) not|(do|does|did)n['’]?t) (know|((wish|want) to )?{_TELL})"
    rf"|((would )?(prefers?|rather)|cho(o?se|oses)|wish) not( to)? {_TELL}"
    r"|(not |un)(specified|disclosed|stated|provided|reported|answered|ascertained|applicable|available|known|given"
    r"|collected|identified|declared)( by .*)?|no (answer|response)|unable to (obtain|answer)|invalid)"
)
OPPOSITES = {"1": "0", "true": "false", "yes": "no", "y": "n", "t": "f"}
FEW_VALUES = 12


@lru_cache(maxsize=10_000)
def is_not_told(key: str) -> bool:
    """Of lower-case text, such as "prefer not to say" or "unknown/not reported"."""
    parts = re.split(r" ?/ ?| or ", key)
    return any(all(part in NO_ANSWER or _NOT_TOLD.fullmatch(part) for part in each) for each in ([key], parts))


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    codes: Array  # -1 where the value is missing
    values: Array  # float64 for numbers and for dates (days since 1970), otherwise text
    stray: "Column | None" = None  # the text found among numbers or dates
    infinite: int = 0  # rows
    respelled: int = 0  # rows that were merged into another spelling
    cases: Array | None = None  # how many each row stands for, if not one

    @classmethod
    def of_numbers(cls, name: str, kind: Kind, codes: Array, numbers: Array) -> "Column":
        """`codes` point into `numbers`, which may be unsorted, repeated or not finite."""
        finite = np.isfinite(numbers)
        renumbered = np.full(len(numbers) + 1, -1, np.int32)
        values, renumbered[:-1][finite] = np.unique(numbers[finite] + 0.0, return_inverse=True)
        infinite = int(np.append(np.isinf(numbers), False)[codes].sum()) if not finite.all() else 0
        return cls(name, kind if len(values) else "empty", renumbered[codes], values, infinite=infinite)

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("number", "date")

    @property
    def is_discrete(self) -> bool:
        """Whether single values mean something, as opposed to points on a scale."""
        return not self.is_ordered or len(self.values) <= FEW_VALUES

    @cached_property
    def is_integer(self) -> bool:
        return self.kind == "number" and bool(
            ((self.values == np.floor(self.values)) & (abs(self.values) < 2**63)).all()
        )

    @cached_property
    def counts(self) -> Array:
        """Rows for each value."""
        return total_by_code(self.codes, len(self.values), self.cases)

    @cached_property
    def present(self) -> int:
        return int(self.counts.sum())

    @property
    def missing(self) -> Array:
        return self.codes < 0

    @property
    def numbers(self) -> Array:
        return np.append(self.values.astype(float), np.nan)[self.codes]

    @cached_property
    def placeholders(self) -> Array:
        """Which text values probably stand for "no value"."""
        if self.is_ordered:
            return np.zeros(len(self.values), bool)
        return np.array([len(value) < 14 and value.casefold() in NO_ANSWER for value in self.values], bool)

    @cached_property
    def absent(self) -> Array:
        """Rows with no value, or with a placeholder for one."""
        return np.append(self.placeholders, True)[self.codes] if self.placeholders.any() else self.missing

    def totals(self, weights: Array | None) -> Array:
        return self.counts if weights is None else total_by_code(self.codes, len(self.values), weights)

    def count_where(self, rows: Array, weights: Array | None = None) -> Array:
        at = np.flatnonzero(rows)  # several times as fast as a mask
        return total_by_code(self.codes[at], len(self.values), None if weights is None else weights[at])

    def bands(self, count: int, rows: Array | slice = slice(None)) -> Array:
        """Each row's band, from 0, or -1 if missing: quantiles of a scale, or the commonest categories and the rest."""
        if not self.is_ordered:
            of_value = np.minimum(np.argsort(np.argsort(-self.counts, kind="stable")), 4 * count)
        elif len(self.values) <= count:
            of_value = np.arange(len(self.values))
        else:
            quantiles = (np.cumsum(self.counts) - self.counts / 2) * count // self.present
            of_value = np.cumsum(np.diff(quantiles, prepend=quantiles[0]) > 0)
        return np.asarray(np.append(of_value, -1)[self.codes[rows]])

    def spell(self, code: int | np.integer) -> str:
        return self.spell_value(self.values[code])

    def spell_value(self, value: float | str) -> str:
        if isinstance(value, str):
            return value
        if self.kind == "date":
            return str(np.datetime64(round(value * 86_400), "s")).removesuffix("T00:00:00")
        return words.exact(value)

    def as_codes(self) -> "Column":
        """Whole numbers that name things, as categories."""
        return replace(self, kind="text", values=np.array([words.exact(value) for value in self.values], object))

    def take(self, rows: Array) -> "Column":
        codes = self.codes[rows]
        used = total_by_code(codes, len(self.values)) > 0
        renumbered = np.append(np.cumsum(used) - 1, -1).astype(np.int32)
        stray = self.stray.take(rows) if self.stray else None
        return replace(
            self,
            codes=renumbered[codes],
            values=self.values[used],
            stray=stray if stray and stray.present else None,
            cases=None if self.cases is None else self.cases[rows],
        )
