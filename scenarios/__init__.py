"""Worked examples: each is a table and the audit.toml that goes with it."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from auditor import words
from auditor.errors import InputError
from auditor.files import write_together

# Each name is a module here, with `CONFIG` and `build(seed)`, and perhaps `other_tables(seed)`.
SCENARIOS = {
    "readmission": "4,200 patients. The model misses more readmissions for Medicaid.",
    "churn": "20,000 subscribers, of whom 8.2% leave. A miss costs 36 false alarms.",
    "manufacturing": "100,000 sensor readings, of which 0.4% precede a failure.",
    "hiring": "12,000 applicants, and no outcomes. Women are behind in one job family only.",
    "lending": "Eight quarters of loans, a scorecard and its challenger. A new channel shifts the scores.",
    "market": "Will the index rise tomorrow? Accuracy without skill.",
}


@contextmanager
def written(name: str, folder: Path, seed: int, prices: Path | None = None) -> Iterator[tuple[Path, Path]]:
    """The paths of the CSV file and of audit.toml. If their audit is refused or interrupted, they are taken back."""
    if name not in SCENARIOS:
        raise InputError(
            f"There is no scenario {words.quoted(name)}.{words.nearest(name, SCENARIOS)} Choose from "
            f"{', '.join(SCENARIOS)}."
        )
    if prices and name != "market":
        raise InputError("--prices belongs to the market scenario. Drop it, or run `auditor scenario market`.")
    module = _module(name)
    table, config = (module.from_prices(prices), module.REAL_CONFIG) if prices else (module.build(seed), module.CONFIG)
    data_path, config_path = folder / f"{name}.csv", folder / "audit.toml"
    tables = {data_path.name: table} | (module.other_tables(seed) if hasattr(module, "other_tables") else {})
    files = {folder / file: each.to_csv(index=False, lineterminator="\n").encode() for file, each in tables.items()}
    for path, csv in files.items():
        _refuse_to_replace(path, path.is_file() and path.read_bytes() != csv)
    _refuse_to_replace(config_path, config_path.is_file() and config_path.read_bytes() not in _all_configs())
    files[config_path] = config.encode()
    earlier = {path: path.read_bytes() for path in files if path.is_file()}
    write_together(files)
    try:
        yield data_path, config_path
    except (InputError, KeyboardInterrupt):
        write_together(earlier)
        for path in files.keys() - earlier.keys():
            path.unlink()
        raise


def _module(name: str) -> Any:
    return importlib.import_module(f"{__name__}.{name}")


def _all_configs() -> set[bytes]:
    return {_module("market").REAL_CONFIG.encode(), *(_module(name).CONFIG.encode() for name in SCENARIOS)}


def _refuse_to_replace(path: Path, is_the_users: bool) -> None:
    if is_the_users:
        raise InputError(f"{path} exists, and is not what this scenario writes. Choose another folder with --out.")
