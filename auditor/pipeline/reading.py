"""From whatever the user passed to a dataset; for large data, a sample of it and counts of the whole."""

import importlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from auditor.counting.counts import Counts
from auditor.counting.whole import Whole, count_whole
from auditor.errors import InputError
from auditor.population.dataset import Dataset
from auditor.population.prepare import prepare, spelled_as_in
from auditor.reading import engines as large
from auditor.reading.engines.table import LargeTable
from auditor.reading.schema import Parser
from auditor.reading.source import Source, open_source, plain_hash
from auditor.spec import Spec

_FEWEST_SAMPLED = 20


def read(data: Any, spec: Spec, with_model: bool, score_array: Any = None) -> tuple[Dataset, Counts | None]:
    table = large.open_large(data, spec) if score_array is None else None
    if table is None:
        return prepare(open_source(data, spec, score_array), spec), None
    trains = with_model and not spec.supplied
    if large.fits_in_memory(table, spec, trains):
        return prepare(large.as_source(table, table.sample(table.rows + 1, 0)), spec), None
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
    sample = table.sample(large.sample_rows(table, trains), spec.seed)
    source = large.as_source(table, sample)
    spec = spelled_as_in(spec, source.table.columns)
    # A reference model's intervals come from its sample, so the whole table's people need no counting.
    whole = count_whole(
        table, Parser(source.table, spec.model_copy(update={"id": None}) if trains else spec), with_model
    )
    dataset = _prepared_sample(table, sample, source, spec, whole, trains)
    counts, selection = whole.counts, whole.selection
    if dataset.subject_column and not (spec.id or trains):  # people were found to repeat, so count again by them
        by_subject = spec.model_copy(update={"id": dataset.subject_column.name})
        counts = count_whole(table, Parser(source.table, by_subject), with_model).counts
    elif dataset.clusters is not None and not dataset.subject_column:
        sizes = np.bincount(dataset.clusters)
        counts = replace(counts, rows_per_unit=float((sizes**2).sum() / sizes.sum()))
    summary = replace(
        dataset.summary,
        rows_audited=round(counts.rows.sum()),
        positives=round(counts.positives.sum()) if selection.target else None,
        rows_left_out=selection.left_out,
        unlabelled=selection.unlabelled,
        unscored=selection.unscored,
        notes=dataset.summary.notes + whole.notes,
    )
    return replace(dataset, spec=spec, summary=summary, target=selection.target), counts


def _prepared_sample(
    table: LargeTable, sample: pa.Table, source: Source, spec: Spec, whole: Whole, trains: bool
) -> Dataset:
    target, rows, positives = whole.selection.target, whole.counts.rows.sum(), whole.counts.positives.sum()
    spec = spec.model_copy(update={"positive": target.positive_values if target else []})
    rare = round(min(positives, rows - positives))
    if not target or rare * len(sample) / rows >= _FEWEST_SAMPLED:
        return prepare(source, spec)
    if trains:
        raise InputError(
            f"The rarer class has {rare:,} rows in {rows:,.0f}: too few for a sample to train on. Audit your own "
            "model with --score."
        )
    # The checks that need labels would see next to none of one class, so they are skipped. But a leak must not be
    # missed, so that one is sought with the rarer rows added.
    rare_rows = table.rows_where(target.name, whole.rare_labels, large.CHECKED_ROWS // 10)
    enriched = prepare(replace(source, table=large.as_raw(table, pa.concat_tables([sample, rare_rows]))), spec)
    unlabelled = dict.fromkeys(("target", "prediction", "cost_fn", "cost_fp")) | {"ignore": [*spec.ignore, target.name]}
    dataset = prepare(source, spec.model_copy(update=unlabelled))
    return replace(dataset, left_out=enriched.left_out, leaks=enriched.leaks)
