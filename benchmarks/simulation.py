"""Running a simulation on many seeds, on every core."""

import argparse
import multiprocessing
import os
from functools import partial

import numpy as np


def _once(simulate, seed, run):
    return simulate(np.random.default_rng([seed, run]))


def results(simulate, runs, seed=0, pool=None):
    return list((pool.map if pool else map)(partial(_once, simulate, seed), range(runs)))


def share(simulate, runs, seed=0, pool=None):
    return float(np.mean(results(simulate, runs, seed, pool)))


def workers():
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    return multiprocessing.get_context("spawn").Pool()


def print_shares(simulations, runs, seed):
    """Each is named by what it counts, and has the least and the most that its share may be."""
    print("| Simulation | Share | Must be |\n|---|---|---|")
    with workers() as pool:
        for name, (simulate, least, most) in simulations.items():
            found = share(simulate, runs, seed, pool)
            bound = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
            print(f"| {name} | {found:.1%} | {bound}{'' if least <= found <= most else ': MISSED'} |", flush=True)


def main(description, simulations):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print_shares(simulations, arguments.runs, arguments.seed)
