"""Time and memory on awkward files, and on those that are refused at a stated limit."""

import gzip
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.speed.processes import measure

ROWS = b"1.5,north,0\n2.5,south,1\n" * 100_000


def numbers(rows, columns):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, columns - 1)).round(3)).add_prefix("x")
    return table.assign(y=random.integers(2, size=rows))


def packed(head, block, times, tail=b""):
    def write(path):
        with gzip.open(path, "wb", compresslevel=1) as file:
            file.writelines([head, *[block] * times, tail])

    return write


def zipped(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.csv", b"a,b,y\n" + ROWS * 170)


def stray_cell(path):
    numbers(300, 3).to_excel(path, index=False)
    book = openpyxl.load_workbook(path)
    book.active["XFD5000"] = "x"
    book.save(path)


def many_groups(path):
    numbers(1_500_000, 2).assign(g=lambda t: "g" + (t.index % 60_000).astype(str)).to_csv(path, index=False)


# Each with the file's name, what writes it, further options, and the exit code.
CASES = {
    "200 rows × 20,000 columns": ("a.csv", lambda path: numbers(200, 20_000).to_csv(path, index=False), [], 0),
    "A sheet with a stray cell at XFD5000": ("a.xlsx", stray_cell, [], 0),
    "A gzip that holds 400 MB": ("a.gz", packed(b"a,b,y\n", ROWS, 170), [], 0),
    "A zip that holds 400 MB": ("a.zip", zipped, [], 0),
    "5 million JSON lines": ("a.gz", packed(b"", b'{"a":1,"y":0}\n{"a":2,"y":1}\n' * 100_000, 25), [], 0),
    "3.2 million × 64, `--jobs 16`": (
        "a.parquet",
        lambda path: numbers(3_200_000, 64).to_parquet(path),
        ["--jobs=16"],
        0,
    ),
    "Refused: 20,001 columns": ("a.csv", lambda path: numbers(200, 20_001).to_csv(path, index=False), [], 2),
    "Refused: a cell of 400 MB": ("a.gz", packed(b"a,y\n1,0\n", b"x" * 10**6, 400, b",1\n"), [], 2),
    "Refused: a JSON array of 2.4 GB": ("a.gz", packed(b"[", b'{"a":1,"y":0},' * 100_000, 1_700), [], 2),
    "Refused: 60,000 groups": ("a.csv", many_groups, ["--group=g"], 2),
}


def checked(file, write, options, exit_code):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, file))
        command = [sys.executable, "-m", "auditor", "check", file, "--target=y", "--format=json", *options]
        return measure(command, folder, exit_code)
