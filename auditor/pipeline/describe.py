"""What a result says about the data itself."""

from typing import Any

import numpy as np

from auditor.analyses.costs.ratios import describe_imbalance
from auditor.analyses.groups.fairness import Background
from auditor.population.dataset import Dataset
from auditor.results.data import ColumnSummary, DataSummary


def describe_data(data: Dataset) -> dict[str, Any]:
    source = data.summary
    summary = DataSummary(
        name=source.name,
        sha256=source.sha256,
        size_bytes=source.size_bytes,
        rows=source.rows_audited + sum(source.rows_left_out.values()),
        rows_audited=source.rows_audited,
        rows_left_out=source.rows_left_out,
        sample_rows=len(data) if data.is_sample else None,
        target=data.spec.target,
        positives=source.positives,
        positive_values=data.target.positive_values if data.target else [],
        features=[column.name for column in data.features],
        left_out=data.left_out,
        columns=[
            ColumnSummary(
                name=c.name,
                kind=c.kind,
                distinct=len(c.values),
                missing_share=1 - c.present / len(data),
                placeholder_share=float(c.counts[c.placeholders].sum() / len(data)) or None,
            )
            for c in data.columns
        ],
        reading=source.notes,
    )
    return {
        "data": summary,
        "imbalance": describe_imbalance(source.positives, source.rows_audited) if source.positives else None,
    }


def group_background(data: Dataset) -> Background:
    if not data.features or not data.spec.groups:
        return Background()
    absent = np.zeros(len(data))
    for column in data.features:
        if column.present < len(data) or column.placeholders.any():
            absent += column.absent
    return Background(
        missing_shares={
            g.attribute: dict(zip(g.names, (g.sum(absent) / g.sum() / len(data.features)).tolist(), strict=True))
            for g in data.pooled_groups
        },
        proxies=data.proxies,
    )
