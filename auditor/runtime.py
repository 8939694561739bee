"""Sparing the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
