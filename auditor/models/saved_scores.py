"""The file that --save-scores writes, a block of rows at a time."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv

from auditor.arrays import Array
from auditor.population.population import UNKNOWN, Population


@dataclass(frozen=True)
class ScoredRows:
    population: Population
    scores: Array  # on the user's own scale; NaN where there is none
    flagged: Array
    folds: Array
    extra: dict[str, Array]  # the weight or the count, where the figures cannot be recomputed without


def scores_csv(blocks: Iterable[ScoredRows]) -> Iterator[bytes]:
    for at, block in enumerate(blocks):
        outcome = block.population.outcome
        columns = {
            "row": block.population.positions + 1,
            "label": pa.array(outcome, mask=outcome == UNKNOWN),
            "score": pa.array(block.scores + 0.0, from_pandas=True),
            "flagged": np.asarray(block.flagged, np.int8),
            "fold": block.folds,
        } | block.extra
        written = io.BytesIO()
        written.write((",".join(columns) + "\n").encode() * (at == 0))
        pyarrow.csv.write_csv(pa.table(columns), written, pyarrow.csv.WriteOptions(include_header=False))
        yield written.getvalue()
