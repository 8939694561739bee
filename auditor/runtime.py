"""The process: its garbage collector and its temporary files."""

import gc
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@cache
def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """Only its owner can read it, and it is removed when Python exits."""
    return tempfile.TemporaryDirectory(prefix="auditor-", ignore_cleanup_errors=True)


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Importing the libraries and laying out pages make millions of objects that all stay alive.

    At its usual rate, the collector spends a fifth of an audit looking through them.
    """
    usual = gc.get_threshold()
    gc.set_threshold(500_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
