"""Runs the simulations, and writes their tables into docs/accuracy.md."""

import argparse
import importlib
import multiprocessing
import os
import time

from benchmarks import SIMULATIONS
from benchmarks.simulation import Trial


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(SIMULATIONS)}. Default: all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the usual number of runs")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    names = arguments.names or SIMULATIONS
    if unknown := set(names) - set(SIMULATIONS):
        parser.error(f"no such simulation: {', '.join(sorted(unknown))}")
    if "data_quality" in names and not os.environ.get("AUDITOR_REAL_DATA"):
        parser.error("data_quality needs AUDITOR_REAL_DATA, a folder of public data sets. Set it, or name the others")
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")  # each worker has one core
    with multiprocessing.get_context("spawn").Pool() as pool:
        for name in names:
            start, module = time.monotonic(), importlib.import_module(f"benchmarks.{name}")
            runs = max(1, round(SIMULATIONS[name] * arguments.scale))
            module.measure(Trial(name, runs, arguments.seed, pool))
            print(f"{name} took {time.monotonic() - start:.0f} s.\n", flush=True)


if __name__ == "__main__":
    main()
