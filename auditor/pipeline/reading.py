"""From whatever the user passed to a dataset; for large data, a sample of it and counts of the whole."""

import importlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from auditor.data import large
from auditor.data.dataset import Dataset
from auditor.data.header import match_column
from auditor.data.large.table import LargeTable
from auditor.data.parse import Parser
from auditor.data.prepare import prepare, spelled_as_in
from auditor.data.source import open_source, plain_hash
from auditor.errors import InputError
from auditor.spec import Spec
from auditor.tally.counts import Counts
from auditor.tally.whole import count_whole

_FEWEST_SAMPLED = 20


def read(data: Any, spec: Spec, with_model: bool, score_array: Any = None) -> tuple[Dataset, Counts | None]:
    table = large.open_large(data, spec) if score_array is None else None
    if table is None:
        return prepare(open_source(data, spec, score_array), spec), None
    trains = with_model and not spec.supplied
    if large.fits_in_memory(table, spec, trains):
        return prepare(large.as_source(table, table.sample(table.rows + 1, None, 0)), spec), None
    if large.needs_every_row(spec):
        raise InputError(
            "--save-scores, and --test-from with your own scores, need every row in memory. Filter the table first."
        )
    if not (with_model and spec.groups):
        return _read_large(table, spec, with_model, trains)
    importlib.import_module("pandas")  # first, as both threads need it
    with ThreadPoolExecutor(1) as pool:  # fairlearn takes a second to load, and the engine leaves Python idle
        loading = pool.submit(importlib.import_module, "fairlearn.metrics")
        counted = _read_large(table, spec, with_model, trains)
        loading.result()
    return counted


def data_hash(data: Any, spec: Spec) -> str:
    """The SHA-256 that an audit of this data would state."""
    table = large.open_large(data, spec)
    return table.identify()[0] if table else plain_hash(data)


def _read_large(table: LargeTable, spec: Spec, with_model: bool, trains: bool) -> tuple[Dataset, Counts]:
    together = match_column(spec.id, table.columns, "--id") if spec.id else None
    source = large.as_source(table, table.sample(large.sample_rows(table, trains), together, spec.seed))
    spec = spelled_as_in(spec, source.table.columns)
    selection, counts = count_whole(table, Parser(source.table, spec), with_model)
    rows, positives, target = round(counts.rows.sum()), round(counts.positives.sum()), selection.target

    for_sample = spec.model_copy(update={"positive": target.positive_values if target else []})
    if target and min(positives, rows - positives) * len(source.table) / rows < _FEWEST_SAMPLED:
        if trains:
            raise InputError(
                f"The rarer class has {min(positives, rows - positives):,} rows in {rows:,}: too few for a sample to "
                "train on. Audit your own model with --score."
            )
        # The checks that need labels would see next to none of one class, so they are skipped.
        for_sample = spec.model_copy(
            update=dict.fromkeys(("target", "prediction", "cost_fn", "cost_fp"))
            | {"ignore": [*spec.ignore, target.name]}
        )
    dataset = prepare(source, for_sample)
    census = replace(
        dataset.census,
        rows_audited=rows,
        positives=positives if target else None,
        rows_left_out=selection.left_out,
        unlabelled=selection.unlabelled,
        unscored=selection.unscored,
    )
    left_out = {name: reason for name, reason in dataset.left_out.items() if name != spec.target}
    if dataset.units is not None:  # as if each person's rows were all alike, which can only widen an interval
        sizes = np.bincount(dataset.units)
        counts = replace(counts, rows_per_unit=float((sizes**2).sum() / sizes.sum()))
    return replace(dataset, spec=spec, census=census, target=target, left_out=left_out), counts
