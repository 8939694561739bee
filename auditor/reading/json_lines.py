"""JSON records."""

import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as pa

from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import unique_names
from auditor.reading.raw import RawTable, as_texts, encoded_columns

_BLOCK_CELLS = 500_000
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SECOND_LINE_IS_A_RECORD = re.compile(rb'(#|//|```).*\s+\{"[^\t\n]*\}\s*\n')


def looks_like_json(content: bytes) -> bool:
    """Also under a comment or another stray line, so that the error names that line."""
    start = content[:100_000]
    return b"".join(start[:200].split()).startswith((b'{"', b'[{"')) or bool(_SECOND_LINE_IS_A_RECORD.match(start))


def is_array(content: bytes) -> bool:
    return content[:1_000].lstrip().startswith(b"[")


def read_json_lines(content: bytes) -> RawTable:
    """One object a line, or one array of objects."""
    records = Records(lambda: io.BytesIO(content), is_array(content))
    table = pa.concat_tables(list(records.blocks()), promote_options="default")
    return replace(records.blank, columns=encoded_columns(records.names, table.columns))


@dataclass(frozen=True)
class Records:
    open: Callable[[], BinaryIO]  # UTF-8
    is_array: bool = False
    keys: dict[str, None] = field(default_factory=dict)  # those seen so far

    @property
    def names(self) -> list[str]:
        return unique_names(as_texts([*self.keys]).to_pylist())

    @property
    def blank(self) -> RawTable:
        return RawTable([], ["Read as JSON records."], locate=self._locate)

    def blocks(self) -> Iterator[pa.Table]:
        """Their columns are named by number. Numbers keep their spelling."""
        block, cells = [], 0
        for record in self._records():
            block.append(record)
            if not record.keys() <= self.keys.keys():
                self.keys.update(dict.fromkeys(record))
                limits.check_width(len(self.keys))
            if (cells := cells + len(self.keys)) > _BLOCK_CELLS:
                yield self._table(block)
                block, cells = [], 0
        yield self._table(block)

    def _table(self, block: list[dict[str, Any]]) -> pa.Table:
        return pa.table({f"c{at}": as_texts([record.get(key) for record in block]) for at, key in enumerate(self.keys)})

    def _lines(self) -> Iterator[tuple[int, str]]:
        text = io.TextIOWrapper(self.open(), "utf-8-sig")
        return ((at, line) for at, line in enumerate([text.read()] if self.is_array else text, start=1) if line.strip())

    def _locate(self, row: int) -> str:
        return f"record {row + 1}" if self.is_array else f"line {next(islice(self._lines(), row, None))[0]}"

    def _records(self) -> Iterator[dict[str, Any]]:
        parsed = (_parsed(number, line) for number, line in self._lines())
        for row, record in enumerate(next(parsed) if self.is_array else parsed):
            if not isinstance(record, dict):
                raise InputError(
                    f"{self._locate(row).capitalize()} is not a JSON object. Each case needs one, with columns as keys."
                )
            yield record


def _parsed(number: int, line: str) -> Any:
    try:
        return _DECODER.decode(line.strip())
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {number + error.lineno - 1} is not valid JSON: {error.msg}. Mend or remove it."
        ) from None
    except RecursionError:
        raise InputError(f"Line {number} is nested too deeply to be a record. Flatten it.") from None
