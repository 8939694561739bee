"""A saved model, which scores a table as raw as the audited one."""

import hashlib
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from auditor import words
from auditor.arrays import Array
from auditor.errors import InputError
from auditor.models.encode import FeatureLayout
from auditor.models.saved.estimators import scorer
from auditor.models.saved.format import Feature, Manifest, is_saved_model, unpack
from auditor.models.trained import Scorer
from auditor.reading import dates, numbers
from auditor.reading.column import Column
from auditor.reading.column_type import ColumnType
from auditor.reading.header import name_key
from auditor.reading.raw import RawColumn, RawTable
from auditor.reading.source import open_source
from auditor.spec import Spec

_BATCH_CELLS = 10_000_000
FEWEST_TO_REFUSE = 20  # rows of a column, if the model knows none of their values


def unknown_column(name: str) -> str:
    return f"The model knows none of the values in {words.quoted(name)}. Write them as they were when it was fitted."


@dataclass(frozen=True)
class SavedModel:
    """A model from --save-model or --save-alternative. A table is a path, or a pandas, Polars or PyArrow table."""

    manifest: Manifest = field(repr=False)
    threshold: float
    sha256: str  # of its file
    _score: Scorer = field(repr=False)

    @classmethod
    def of(cls, content: bytes, name: str) -> "SavedModel":
        try:
            if not is_saved_model(content):
                raise InputError(f"{words.quoted(name)} is not a whole model file, as --save-model writes one.")
            manifest, parts = unpack(content, name)
            score = scorer(manifest.learner, parts, FeatureLayout(manifest.slots))
            return cls(manifest, manifest.threshold, hashlib.sha256(content).hexdigest(), score)
        except InputError:
            raise
        except (ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{words.quoted(name)} is damaged. Save the model again.") from error

    @property
    def classes_(self) -> Array:
        """1 is the audit's positive class."""
        return np.array([0, 1])

    @property
    def feature_names_in_(self) -> Array:
        return np.array([feature.name for feature in self.manifest.features], object)

    def predict_proba(self, table: Any) -> Array:
        """For each row, the chance of a negative and of a positive."""
        source = open_source(table, Spec())
        blocks = source.engine.blocks() if source.engine else [source.table]
        scores = np.concatenate([np.zeros(0), *(batch for block in blocks for batch in self._scores(block))])
        return np.column_stack([1 - scores, scores])

    def predict(self, table: Any) -> Array:
        """1 for each row that scores the threshold or more."""
        return np.asarray(self.predict_proba(table)[:, 1] >= self.threshold, np.int64)

    def _scores(self, table: RawTable) -> list[Array]:
        by_key = {name_key(raw.name): raw for raw in table.columns} | {raw.name: raw for raw in table.columns}
        found = {f.name: by_key.get(f.name) or by_key.get(name_key(f.name)) for f in self.manifest.features}
        if absent := [name for name, raw in found.items() if raw is None]:
            raise InputError(f"The model reads {words.names(absent, 8)}, which the table lacks.")
        columns = [self._read(feature, raw) for feature in self.manifest.features if (raw := found[feature.name])]
        layout = FeatureLayout(self.manifest.slots)
        step = max(1, _BATCH_CELLS // layout.width)
        batches = (np.arange(at, min(at + step, len(table))) for at in range(0, len(table), step))
        return [self._score(layout.apply(columns, rows)) for rows in batches]

    def _read(self, feature: Feature, raw: RawColumn) -> Column:
        """The table's own values settle how it is written. Where they do not, it is written as the audited one was."""
        notation = feature.model_dump(exclude={"name"})
        if raw.is_text and feature.kind == "number":
            notation["decimal"] = numbers.marks_used(raw.values)[0] or feature.decimal
        if raw.is_text and feature.kind == "date" and (proved := dates.order_used(raw.values)[0]) is not None:
            notation["dayfirst"] = proved
        written = ColumnType(missing=tuple(self.manifest.missing), **notation)
        column = written.read(raw if feature.kind == "text" else raw.coded)
        known = [
            slot.places(column.values.tolist())
            for slot in self.manifest.slots
            if slot.feature == feature.name and slot.names
        ]
        is_read = (known[0] >= 0).any() if known else len(column.values)
        if not is_read and (column.stray or column).present >= FEWEST_TO_REFUSE:
            raise InputError(unknown_column(feature.name))
        return replace(column, name=feature.name)
