"""Work that is done for each column on its own."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_FEWEST_ROWS = 20_000  # with fewer, threads mostly wait for each other's turn in Python
Item = TypeVar("Item")
Found = TypeVar("Found")


def for_each(work: Callable[[Item], Found], columns: Iterable[Item], rows: int, cores: int) -> list[Found]:
    if rows < _FEWEST_ROWS or cores == 1:
        return list(map(work, columns))
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(work, columns))
