"""Sizes past which an input is refused. All lie well above real use."""

from auditor.errors import InputError

COLUMNS = 20_000
GROUPS = 2_000
GROUP_COLUMNS = 12
CELL_CHARACTERS = 1_000_000
UNPACKED_BYTES = 2 * 2**30


def check_width(columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns and the limit is {COLUMNS:,}. "
            "Check that each case is a row, or drop the columns that the model does not use."
        )


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {UNPACKED_BYTES // 2**30} GiB. "
            "Unpack it first, or save it as Parquet."
        )
