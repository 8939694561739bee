"""JSON records."""

import io
import json
import re
from typing import Any

from auditor.errors import InputError
from auditor.reading import limits
from auditor.reading.header import unique_names
from auditor.reading.raw import RawTable, as_texts, encoded_columns

_SECOND_LINE_IS_A_RECORD = re.compile(rb'(#|//|```).*\s+\{"[^\t\n]*\}\s*\n')


def looks_like_json(content: bytes) -> bool:
    """Also under a comment or another stray line, so that the error names that line."""
    start = content[:100_000]
    return b"".join(start[:200].split()).startswith((b'{"', b'[{"')) or bool(_SECOND_LINE_IS_A_RECORD.match(start))


def read_json_lines(content: bytes) -> RawTable:
    """One object a line, or one array of objects. Numbers keep their spelling."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    text = content.decode()
    is_array = text.lstrip().startswith("[")
    records: list[Any] = []
    lines: list[int] = []
    for number, line in enumerate([text] if is_array else io.StringIO(text, newline=None), start=1):
        if not line.strip():
            continue
        try:
            parsed = decoder.decode(line.strip())
        except json.JSONDecodeError as error:
            raise InputError(
                f"Line {number + error.lineno - 1} is not valid JSON: {error.msg}. Mend or remove it."
            ) from None
        except RecursionError:
            raise InputError(f"Line {number} is nested too deeply to be a record. Flatten it.") from None
        records += parsed if is_array else [parsed]
        lines.append(number)

    def locate(row: int) -> str:
        return f"record {row + 1}" if is_array else f"line {lines[row]}"

    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(
                f"{locate(row).capitalize()} is not a JSON object. Each case needs one, with columns as keys."
            )
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_width(len(keys))
    names = unique_names(as_texts([*keys]).to_pylist())
    columns = encoded_columns(names, [as_texts([record.get(key) for record in records]) for key in keys])
    loader = f"pd.read_json({{path}}, lines={not is_array}, dtype=False)"
    return RawTable(columns, ["Read as JSON records."], loader, locate=locate)
