"""Long simulations and timings. `python -m benchmarks` runs the simulations; docs/performance.md has the timings."""

# Each is a module with `measure(trial)`, and has this many runs a line.
SIMULATIONS = {
    "false_alarms": 200,
    "hidden_gaps": 200,
    "verdicts": 500,
    "weights": 1000,
    "subgroups": 400,
    "selection": 400,
    "validation": 400,
    "regressions": 200,
    "data_quality": 20,
    "alternatives": 40,
    "thresholds": 20,
    "sampling": 3,
}
