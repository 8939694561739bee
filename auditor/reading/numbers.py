"""Numbers as people write them: 1,234.5 or 1.234,5, with currency and percent signs."""

from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Array

Mark = Literal[".", ","]

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|BRL|kr\.?|zł|Rs\.?)"
_SPACE = "[ \u00a0\u202f\u2009]"
_REWRITES = [
    (r'^(?:="(.*)"|"(.*)"|\'(.*))$', r"\1\2\3"),  # a spreadsheet's ways to keep a number as text
    ("[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (rf"^([-+]?){_CURRENCY}{_SPACE}*", r"\1"),
    (rf"{_SPACE}*{_CURRENCY}$", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
    (rf"(\d)(?:{_SPACE}|['’])(\d\d\d)", r"\1_\2"),
    (rf"(\d)(?:{_SPACE}|['’])(\d\d\d)", r"\1_\2"),  # again, as neighbouring matches overlap
    (rf"{_SPACE}*%$", "e-2"),
    (r"^\+", ""),
]
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_PATTERNS: dict[Mark, str] = {
    ".": (
        rf"^-?(?:(?:\d+|[1-9]\d{{0,2}}(?:[,_]\d{{2,3}})*[,_]\d{{3}})(?:\.\d*)?|\.\d+){_EXPONENT}$|^-?(?i:inf|infinity)$"
    ),
    ",": rf"^-?(?:(?:\d+|[1-9]\d{{0,2}}(?:[._]\d{{3}})+)(?:,\d*)?|,\d+){_EXPONENT}$",
}
PLAIN = rf"^-?(?:\d+\.?\d*|\.\d+){_EXPONENT}$"
_SAMPLE = 1_000


def marks_used(texts: pa.Array) -> tuple[Mark | None, str | None]:
    """The decimal mark that these values prove; failing that, a value that reads either way."""
    sample = texts[:_SAMPLE]
    bare = _undecorated(sample) if plain_numbers(sample) is None else sample
    point = np.ones(len(bare), bool) if bare is sample else matches(bare, _PATTERNS["."])
    comma, marked = matches(bare, _PATTERNS[","]), matches(bare, "[.,]")
    if 2 * (point | comma).sum() <= len(sample):
        return None, None
    only_point, only_comma = (marked & point & ~comma).sum(), (comma & ~point).sum()
    if only_point or only_comma:
        return "." if only_point >= only_comma else ",", None
    either = np.flatnonzero(marked & point & comma)
    return None, sample[int(either[0])].as_py() if len(either) else None


def plain_numbers(texts: pa.Array) -> Array | None:
    """None unless all of them match `PLAIN`. One cast tells that several times as fast as the pattern does."""
    try:
        _floats(texts[:20])  # Arrow words an error for every cell that fails
        numbers = _floats(texts)
    except pa.ArrowInvalid:
        return None
    return numbers if np.isfinite(numbers).all() and not pc.any(pc.starts_with(texts, "+")).as_py() else None


def parse_numbers(texts: pa.Array, mark: Mark) -> tuple[Array, bool]:
    """The numbers, with NaN for what is none; and whether they were all written plainly."""
    if mark == "." and (numbers := plain_numbers(texts)) is not None:
        return numbers, True
    plain = matches(texts, PLAIN) if mark == "." else matches(texts, r"^-?\d+$")
    numbers = np.full(len(texts), np.nan)
    numbers[plain] = _floats(texts.filter(pa.array(plain)))
    rest = np.flatnonzero(~plain)
    if len(rest):
        bare = _undecorated(texts.take(rest))
        # The preferred mark comes last, so it wins where a value reads either way.
        for decimal in sorted(_PATTERNS, key=lambda candidate: candidate == mark):
            fits = matches(bare, _PATTERNS[decimal])
            digits = pc.replace_substring_regex(bare.filter(pa.array(fits)), "[,_]" if decimal == "." else "[._]", "")
            numbers[rest[fits]] = _floats(pc.replace_substring(digits, ",", "."))
    return numbers, not np.isfinite(numbers[rest]).any()


def are_codes(texts: pa.Array, numbers: Array) -> bool:
    """Digits that arithmetic would damage: leading zeros, or more than a float holds."""
    if (numbers != np.floor(numbers))[np.isfinite(numbers)].any():
        return False
    return bool(matches(texts, r"^(?:=?\"|')?(?:0\d+|-?\d{16,})\"?$").any())


def matches(texts: pa.Array, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False))


def _undecorated(texts: pa.Array) -> pa.Array:
    if (full_width := matches(texts, "[０-９]")).any():
        texts = pc.if_else(full_width, pc.utf8_normalize(texts, "NFKC"), texts)
    for pattern, replacement in _REWRITES:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _floats(texts: pa.Array) -> Array:
    return np.asarray(texts.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True))
