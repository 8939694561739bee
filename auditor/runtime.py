"""The process: its garbage collector, its imports and its temporary files."""

import gc
import importlib
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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


@contextmanager
def importing_meanwhile(modules: list[str]) -> Iterator[None]:
    """For work that leaves Python idle. Each of its short calls would wait 5 ms for the importing thread."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        with ThreadPoolExecutor(1) as pool:
            loading = pool.map(importlib.import_module, modules)
            yield
            list(loading)
    finally:
        sys.setswitchinterval(usual)
