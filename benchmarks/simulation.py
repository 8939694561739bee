"""Running a simulation on many seeds, and writing its table into the manual."""

from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import Pool

import numpy as np
from scipy.stats import binom

from benchmarks import tables

PAGE = "accuracy.md"


def _once(simulate, seed, run):
    return simulate(np.random.default_rng([seed, run]))


def results(simulate, runs, seed=0, pool=None):
    return list((pool.map if pool else map)(partial(_once, simulate, seed), range(runs)))


def share(simulate, runs, seed=0):
    return float(np.mean(results(simulate, runs, seed)))


@dataclass
class Trial:
    """One run of a benchmark, which its `measure` is given."""

    name: str
    runs: int  # for each line
    seed: int
    pool: Pool | None

    def results(self, simulate, line=0):
        """Lines with one number share their random draws."""
        return results(simulate, self.runs, 100 * self.seed + line, self.pool)

    def bounded(self, found, least=0, most=1):
        """A share, marked if it is outside its bounds."""
        if least <= found <= most:
            return f"{found:.1%}"
        low, high = binom.interval(0.9, self.runs, least if found < least else most)
        return f"{found:.1%}: **missed**" + ", within chance" * bool(low <= found * self.runs <= high)

    def write(self, header, rows):
        source = f"Runs a line: {self.runs:,}. From `python -m benchmarks {self.name}`, with seed {self.seed}."
        tables.write(PAGE, self.name, f"{tables.table(header, rows)}\n\n{source}")

    def write_shares(self, simulations):
        """Each is named by what it counts, and has the least and the most that its share may be."""
        rows = []
        for name, (simulate, least, most) in simulations.items():
            bound = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
            rows.append([name, self.bounded(np.mean(self.results(simulate)), least, most), bound])
        self.write(["Simulation", "Share", "Must be"], rows)
