"""The time and the memory of one process."""

import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    mebibytes: float  # the peak of the process and its children together
    output: str
    was_stopped: bool

    def __str__(self):
        return f"{'over ' * self.was_stopped}{self.seconds:.1f} s, {self.mebibytes:,.0f} MiB"


def measure(command, folder, exit_code=0, patience=float("inf")):
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None and time.perf_counter() - started < patience:
            peak = max(peak, _memory(process))
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        if was_stopped := process.poll() is None:
            process.terminate()
            process.wait()
        output.seek(0)
        if process.returncode != exit_code and not was_stopped:
            sys.exit(f"{command} failed:\n{output.read()}")
        return Run(seconds, peak / 2**20, output.read(), was_stopped)


def _memory(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children()))
    except psutil.NoSuchProcess:  # it ended between two looks
        return 0


def best(command, folder, patience=float("inf")):
    """A short run is noisy, so it is the best of three."""
    runs = [measure(command, folder, patience=patience)]
    while len(runs) < 3 and runs[0].seconds < 10:
        runs.append(measure(command, folder))
    return min(runs)
