"""Text as categories: spellings that differ only in case, spacing, a final full stop or a final .0 are one."""

import re
import unicodedata
from collections.abc import Mapping

import numpy as np

from auditor.reading.column import OPPOSITES, Column
from auditor.reading.raw import RawColumn
from auditor.results.data import Kind

# Above this the values are identifiers or prose, where letter case may tell two apart.
MOST_MERGED = 5_000
_WHOLE = re.compile(r"-?(0|[1-9]\d*)\.0")  # as pandas writes a code in a column with gaps


def text_key(text: str) -> str:
    """Spellings with one key are one category."""
    key = unicodedata.normalize("NFKC", " ".join(_unquoted(text).split())).casefold()
    if _WHOLE.fullmatch(key):
        return key[:-2]
    return key[:-1] if key.endswith(".") and key[-3:-1].isalpha() and len(key) > 2 else key


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' and text.count('"') == 2 else text


def text_column(raw: RawColumn, names: Mapping[str, str] | None) -> Column:
    """A category has the name that `names` gives its key, or else its commonest spelling. None merges nothing."""
    texts: list[str] = raw.texts.to_pylist()
    keys = texts if names is None else list(map(text_key, texts))
    categories = {key: code for code, key in enumerate(sorted(set(keys)))}
    category = np.array([categories[key] for key in keys], np.int32)
    rows = raw.rows_per_value
    values, commonest = np.empty(len(categories), object), np.zeros(len(categories), np.int64)
    for at in sorted(range(len(texts)), key=lambda at: (texts[at].endswith(".0"), -rows[at], texts[at]), reverse=True):
        name = names.get(keys[at]) if names else None
        values[category[at]] = name or unicodedata.normalize("NFC", _unquoted(texts[at]))
        commonest[category[at]] = rows[at]
    is_pair = any(set(categories) == set(pair) for pair in OPPOSITES.items()) if len(categories) == 2 else False
    kind: Kind = "boolean" if is_pair else "text" if texts else "empty"
    respelled = int(rows.sum() - commonest.sum())
    return Column(raw.name, kind, raw.spread(category, -1), values, respelled=respelled, cases=raw.cases)
