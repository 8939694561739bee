"""Memory follows the data that exists. `benchmarks/speed/limits.py` measures whole processes, at full size."""

import gzip
import tomllib
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import auditor
from auditor.analyses.data_quality.near_copy_columns import _correlated
from auditor.reading import limits
from auditor.reading.column import Column
from auditor.reading.engines.on_duckdb import connect


@contextmanager
def within(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 10**6
    finally:
        tracemalloc.stop()


def test_a_file_that_unpacks_to_too_much_is_not_kept(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 150 * 10**6)
    Path("a.gz").write_bytes(gzip.compress(b"[" + b'{"a":1,"y":0},' * 12_000_000, 1))
    with within(100), pytest.raises(auditor.InputError, match="unpacks to more"):
        auditor.check("a.gz")


def test_a_huge_cell_is_refused_unread(monkeypatch):
    monkeypatch.setattr(limits, "MOST_TEXT_BYTES", 10**7)
    Path("a.gz").write_bytes(gzip.compress(b"a,y\n1,0\n" + b"x" * 200_000_000, 1))
    with within(150), pytest.raises(auditor.InputError, match="Line 3 has a cell longer"):
        auditor.check("a.gz")


def test_all_pairs_of_a_wide_table_are_never_held_at_once():
    numbers = np.random.default_rng(0).random((5_000, 40))
    numbers[-1] = 2 * numbers[700]
    columns = [Column.of_numbers(f"x{at}", "number", np.arange(40), row) for at, row in enumerate(numbers)]
    with within(50):  # their correlations are 100 MB
        assert list(_correlated(columns, 40)) == [("x700", "x4999")]


def test_duckdb_gets_the_memory_that_its_threads_need():
    ((limit,),) = connect(16).sql("SELECT current_setting('memory_limit')").fetchall()
    assert float(limit.removesuffix(" GiB")) * 2**30 > 16 * 125e6


def test_installing_leaves_a_users_xgboost_alone():
    needed = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [name.partition(">")[0] for name in needed if "xgboost" in name] == ["xgboost"]
