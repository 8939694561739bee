"""Sizes past which an input is refused, or stays in an engine."""

import pyarrow as pa
import pyarrow.compute as pc

from auditor import words
from auditor.errors import InputError

COLUMNS = 20_000
GROUPS = 2_000
GROUP_COLUMNS = 12
SEGMENTS = 200
CELL_CHARACTERS = 1_000_000
UNPACKED_BYTES = 2 * 2**30

# The most that is ever held in memory as rows.
MOST_ROWS = 2_000_000
MOST_CELLS = 70_000_000
MOST_TEXT_BYTES = 2**28  # a larger text file is read in blocks, even if its rows then fit
# Beyond that, the samples for training and for the data-quality checks.
TRAINING_ROWS = 1_000_000
CHECKED_ROWS = 200_000


def is_large(rows: float, columns: int) -> bool:
    return rows > MOST_ROWS or rows * columns > MOST_CELLS


def sample_rows(columns: int, trains: bool) -> int:
    return min(TRAINING_ROWS if trains else CHECKED_ROWS, int(0.7 * MOST_CELLS) // columns)


def check_width(columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns and the limit is {COLUMNS:,}. "
            "Check that each case is a row, or drop the columns that the model does not use."
        )


def check_cells(name: str, texts: pa.Array) -> None:
    if (pc.max(pc.binary_length(texts)).as_py() or 0) > CELL_CHARACTERS and (
        pc.max(pc.utf8_length(texts)).as_py() > CELL_CHARACTERS
    ):
        raise InputError(
            f"A cell in {words.quoted(name)} is longer than the limit of {CELL_CHARACTERS:,} characters. "
            "Look for an unclosed quote, or drop the column."
        )


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {UNPACKED_BYTES // 2**30} GiB. "
            "Unpack it first, or save it as Parquet."
        )
