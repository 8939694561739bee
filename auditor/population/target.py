"""The outcome: which values of the target are positive, and what a column of decisions says about them."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from auditor import words
from auditor.arrays import Array, total_by_code
from auditor.errors import InputError
from auditor.reading.categories import text_key
from auditor.reading.column import OPPOSITES, PLACEHOLDERS
from auditor.reading.raw import RawColumn

MISSING = -1
_TRUTH = dict.fromkeys(OPPOSITES, 1) | dict.fromkeys(OPPOSITES.values(), 0)
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d+)?")


def label_key(text: str) -> str:
    """One key for "Yes" and " yes", and for "1" and "1.0"."""
    key = text_key(text)
    return words.exact(float(key.replace(",", "."))) if _NUMBER.fullmatch(key) else key


@dataclass(frozen=True)
class Target:
    name: str
    positive_values: list[str]
    classes: dict[str, int]  # from each value's key to 1 or 0
    negative_rows: dict[str, int]  # by value
    by_code: dict[str, str]  # where the file has value labels: their keys

    def labels(self, raw: RawColumn) -> Array:
        """1, 0 or MISSING for each row."""
        return raw.spread(_looked_up(raw, self.classes), MISSING)


def has_values(raw: RawColumn) -> bool:
    return not raw.among(PLACEHOLDERS).all()


def find_target(
    raw: RawColumn,
    positive: list[str],
    weights: Array,
    describe: Callable[[dict[str, int]], str],
    role: str = "target",
    by_rarity: bool = True,
) -> Target:
    """`weights` decide which class is the rarer. Without outcomes, this reads a column of decisions.

    `describe` lists values and their rows, for an error.
    """
    labels = _labels_by_code(raw)
    wanted = [key if key in labels.values() else labels.get(key, key) for key in map(label_key, positive)]
    rows: dict[str, int] = {}
    spelling: dict[str, str] = {}
    weight: dict[str, float] = {}
    totals = total_by_code(raw.codes, len(raw.values), weights).tolist()
    texts = zip(map(round, raw.rows_per_value.tolist()), raw.texts.to_pylist(), totals, strict=True)
    for count, text, total in sorted(texts, reverse=True):
        key = label_key(text)
        rows[key], weight[key] = rows.get(key, 0) + count, weight.get(key, 0) + total
        spelling.setdefault(key, text)
    # "None" beside a single other value is an answer; elsewhere it means that the label is missing.
    stated = [key for key in rows if key not in PLACEHOLDERS or key in wanted]
    if len(stated) == 1 and "none" in rows and "none" not in stated and stated[0] not in _TRUTH:
        stated.append("none")
    name = words.quoted(raw.name)

    def listed() -> str:
        return describe({spelling[key]: rows[key] for key in stated if rows[key]})

    truths = {_TRUTH.get(key) for key in stated}
    if role != "target" and truths in ({0}, {1}):  # everybody or nobody was flagged
        stated += ["0" if truths == {1} else "1"]
        spelling[stated[-1]], rows[stated[-1]], truths = stated[-1], 0, {0, 1}
    if len(stated) < 2:
        found = f"only one class, {listed()}" if stated else "no values"
        raise InputError(f"The {role} {name} has {found}. An audit needs rows of two classes.")
    if wanted:
        chosen = [key for value in wanted for key in _matching(value, stated, truths == {0, 1}, name, listed)]
    elif affirmed := _affirmed(stated, labels):
        chosen = affirmed
    elif len(stated) == 2 and by_rarity and not math.isclose(*(weight[key] for key in stated)):
        chosen = [min(stated, key=weight.__getitem__)]
    else:
        cause = "two equally common values" if len(stated) == 2 and by_rarity else f"{len(stated):,} values"
        meant = "outcome being predicted" if role == "target" else "one that counts as flagged"
        rest = " Leave out any that is no result, such as a withdrawal, with --exclude." * (len(stated) > 2)
        raise InputError(f"The {role} {name} has {cause}: {listed()}. Name the {meant} with --positive.{rest}")
    if set(chosen) == set(stated):
        raise InputError(f"--positive names every value of {name}, which leaves only one class. Name fewer.")
    values = [spelling[key] for key in dict.fromkeys(chosen)]
    return Target(
        raw.name,
        values,
        {key: int(key in chosen) for key in stated},
        {spelling[key]: rows[key] for key in stated if key not in chosen},
        labels,
    )


def _labels_by_code(raw: RawColumn) -> dict[str, str]:
    """As keys. Empty unless the file has value labels."""
    pairs = () if raw.stored is None else zip(raw.stored.to_pylist(), raw.texts.to_pylist(), strict=True)
    return {label_key(code): label_key(label) for code, label in pairs}


def _affirmed(stated: list[str], labels: dict[str, str]) -> list[str]:
    """The values that say yes where the others say no: by their words, or else by the codes behind their labels."""
    if {_TRUTH.get(key) for key in stated} == {0, 1}:
        return [key for key in stated if _TRUTH[key]]
    if set(stated) == {"1", "-1"}:
        return ["1"]
    if set(stated) == {labels.get("0"), labels.get("1")}:
        return [labels["1"]]
    plain, longer = sorted((re.sub(r"[\W_]", "", key) for key in stated[:2]), key=len)
    denies = len(stated) == 2 and longer in (word + plain for word in ("not", "non", "no")) and longer != "noshow"
    return [min(stated, key=len)] if denies and plain else []


def _matching(value: str, stated: list[str], yes_or_no: bool, name: str, listed: Callable[[], str]) -> list[str]:
    if yes_or_no and value in _TRUTH:
        return [key for key in stated if _TRUTH[key] == _TRUTH[value]]
    if value not in stated:
        raise InputError(f"--positive names {words.quoted(value)}, but the values of {name} are {listed()}.")
    return [value]


def decision_classes(raw: RawColumn, target: Target) -> dict[str, int]:
    """Decisions are in the target's own words, or else 0 and 1 for "not flagged" and "flagged"."""
    keys = {label_key(text) for text in raw.texts.to_pylist()}
    if keys - PLACEHOLDERS <= target.classes.keys():
        return target.classes
    if raw.stored is not None and not keys - PLACEHOLDERS <= _TRUTH.keys():  # labels of its own, over codes
        by_code = decision_classes(raw.coded, target)
        return {label: by_code[code] for code, label in _labels_by_code(raw).items() if code in by_code}
    coded = {code: target.classes[label] for code, label in target.by_code.items() if label in target.classes}
    if coded and keys - PLACEHOLDERS <= coded.keys():
        return coded
    if all(key in _TRUTH for key in target.classes):
        positive = next(_TRUTH[key] for key, label in target.classes.items() if label)
        return {key: int(truth == positive) for key, truth in _TRUTH.items()}
    if keys - PLACEHOLDERS <= _TRUTH.keys():
        return _TRUTH
    own_words = len(keys & target.classes.keys()) >= len(keys & _TRUTH.keys())
    return target.classes if own_words else _TRUTH


def read_decisions(raw: RawColumn, classes: dict[str, int]) -> tuple[Array, Array]:
    """1, 0 or MISSING for each row, and which rows hold something that is no decision."""
    decisions = _looked_up(raw, classes)
    unreadable = (decisions == MISSING) & ~raw.among(PLACEHOLDERS)
    return raw.spread(decisions, MISSING), raw.spread(unreadable, False)


def _looked_up(raw: RawColumn, classes: dict[str, int]) -> Array:
    return np.array([classes.get(label_key(text), MISSING) for text in raw.texts.to_pylist()], np.int8)
