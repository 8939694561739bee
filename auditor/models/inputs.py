"""Everything that an audit reads: the data, any fitted models, and the rows that they were built on."""

from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor import words
from auditor.errors import InputError
from auditor.models.fitted.loading import FittedModel, open_model
from auditor.population.cohort import cohort_of
from auditor.population.conditions import names_a_column
from auditor.population.data_rows import DataRows
from auditor.population.dataset import Dataset
from auditor.population.definition import Cuts, Definition
from auditor.population.named_columns import spelled_as_in
from auditor.population.prepare import RowByRow, prepare
from auditor.population.target import Target, decision_classes, label_key
from auditor.reading import furniture
from auditor.reading.header import name_key
from auditor.reading.schema import Schema
from auditor.reading.source import Source, is_path, open_source, with_column
from auditor.results.review import InputFile
from auditor.spec import Spec

if TYPE_CHECKING:
    from auditor.models.fitted.scoring import Scorer

_READING = {"encoding", "missing", "decimal", "dayfirst", "columns", "seed", "jobs", "lower_is_positive"}


@dataclass(frozen=True)
class Inputs:
    data: Dataset
    row_by_row: RowByRow
    asked: Spec  # as a report records it: columns as the file spells them, and files by their names
    files: list[InputFile] = field(default_factory=list)
    importance: dict[str, float] = field(default_factory=dict)  # of a fitted model's columns
    made: list[str] = field(default_factory=list)  # the columns that hold fitted models' scores

    @property
    def as_given(self) -> Dataset:
        """With only the user's own columns."""
        return replace(self.data, columns=[column for column in self.data.columns if column.name not in self.made])


def read_inputs(data: Any, spec: Spec, with_model: bool, score_array: Any) -> Inputs:
    if not with_model:
        spec = spec.model_copy(update={"model": None, "versus": [], "per_id": False, "period": None})
    trains = with_model and not spec.supplied
    model = None if spec.model is None else open_model(spec.model, "--model", spec.trust_model)
    source = open_source(data, spec, trains, score_array)
    # A sample that was drawn for training often has weights, where the later rows need none.
    weighs_only_train = spec.train is not None and spec.weight and not _has(source, spec.weight)
    own = spec.model_copy(update={"weight": None} if weighs_only_train else {})
    files, importance, rivals, given = [], {}, [], len(source.table.columns)
    if model:
        source, name, scorer, look, target = _scored(source, own, model, "--model", data)
        importance, own = scorer.importance(look, target), own.model_copy(update={"score": name})
        threshold = scorer.threshold if spec.rule == "lowest_cost" else None
        own = own if threshold is None else own.model_copy(update={"threshold": threshold})
        files.append(_described("model", model, columns=list(scorer.inputs.columns.values()), threshold=threshold))
    for rival in spec.versus:
        if _is_model(rival, source):
            other = open_model(rival, "--versus", spec.trust_model)
            source, rival, *_ = _scored(source, own, other, "--versus", data)
            files.append(_described("versus", other))
        rivals.append(rival)
    dataset, row_by_row = prepare(source, own.model_copy(update={"versus": rivals}), with_model)
    made = [column.name for column in source.table.columns[given:]]
    del source
    named: dict[str, Any] = {"weight": spec.weight} if weighs_only_train else {}
    named |= {"model": model.name, "score": None, "threshold": spec.threshold} if model else {}
    if spec.train is not None:
        train = _training_rows(dataset, spec.weight if weighs_only_train else None, model, trains)
        dataset, summary = replace(dataset, train=train), train.summary
        files.append(InputFile(role="train", name=summary.name, sha256=summary.sha256, is_file=is_path(spec.train)))
        named["train"] = summary.name
    return Inputs(dataset, row_by_row, dataset.spec.model_copy(update=named), files, importance, made)


def _has(source: Source, name: str | None) -> bool:
    return name is not None and any(name_key(column.name) == name_key(name) for column in source.table.columns)


def _is_model(rival: Any, source: Source) -> bool:
    """Any other name is taken for a column, so that a misspelt one gets a hint."""
    if isinstance(rival, str):
        return not _has(source, rival) and Path(rival).expanduser().is_file()
    if hasattr(rival, "shape"):
        raise InputError("versus= takes a column's name or a model. Add the values to the table, and name that column.")
    return True


def _described(role: Any, model: FittedModel, **more: Any) -> InputFile:
    return InputFile(role=role, name=model.name, sha256=model.sha256, is_file=model.is_file, **more)


def _scored(
    source: Source, spec: Spec, model: FittedModel, option: str, data: Any
) -> tuple[Source, str, "Scorer", DataRows, Target | None]:
    """With the model's scores as one more column, and that column's name."""
    from auditor.models.fitted.scoring import Scorer  # loads pandas

    table = source.table
    schema = Schema(table, spelled_as_in(spec.model_copy(update={"versus": []}), table.columns))
    look = cohort_of(table, schema, furniture.totals_row(table))
    target = Definition.learn(look, Cuts.learn(look), None).target
    scorer = Scorer.of(model, option, look, target, data)
    for column in scorer.inputs.columns.values() if source.engine else ():
        look.read(column)  # so that every block is typed alike
    # Not "name (2)", which marks a heading that the file repeats, and is refused as unclear.
    names = chain([model.name], (f"{model.name} {number}" for number in count(2)))
    name = next(name for name in names if not _has(source, name))
    return with_column(source, name, scorer.column(source, look)), name, scorer, look, target


def _positive_in(source: Source, data: Dataset) -> list[str]:
    """The training file may have the outcome in the audited file's words, or as 0 and 1."""
    if not (data.target and _has(source, data.target.name)):
        return data.spec.positive
    raw = next(raw for raw in source.table.columns if name_key(raw.name) == name_key(data.target.name))
    classes = decision_classes(raw, data.target)
    if positive := [text for text in raw.texts.to_pylist() if classes.get(label_key(text)) == 1]:
        return positive
    wanted = words.listing(map(words.quoted, data.target.positive_values), 4, "or")
    raise InputError(
        f"No value of {words.quoted(raw.name)} is {wanted}. Spell the outcome as the audited file does, or as 0 and 1."
    )


def _training_rows(data: Dataset, only_weight: str | None, model: FittedModel | None, trains: bool) -> Dataset:
    """They are read like the audited rows, by whichever of the named columns and rules they have."""
    spec, options = data.spec, {name: getattr(data.spec, name) for name in _READING}
    try:
        source = open_source(spec.train, Spec().model_copy(update=options | {"target": spec.target}), trains)
        if only_weight and not _has(source, only_weight):
            raise InputError(f"--weight names {words.quoted(only_weight)}, and neither file has such a column.")
        names = [column.name for column in source.table.columns]
        named = {name: getattr(spec, name) for name in ("target", "id", "weight", "count", "score", "prediction")}
        options |= {
            option: name for option, name in named.items() if _has(source, name) and not (model and option == "score")
        }
        options |= {"exclude": [rule for rule in spec.exclude if names_a_column(rule, names)]}
        if spec.alternatives:
            options |= {"groups": [name for name in spec.groups if _has(source, name)]}
            options |= {
                "bins": {name: edges for name, edges in spec.bins.items() if _has(source, name) and name in spec.groups}
            }
        options |= {"weight": only_weight} if only_weight else {}
        options |= {"target": spec.target, "cost_fn": spec.cost_fn, "cost_fp": spec.cost_fp} if trains else {}
        own = Spec().model_copy(update=options | {"positive": _positive_in(source, data), "no_screen": True})
        own = own if data.target else own.model_copy(update={"target": None})
        if model:
            source, name, *_ = _scored(source, own, model, "--model", spec.train)
            own = own.model_copy(update={"score": name})
        own = own.model_copy(update={"per_id": spec.per_id and own.supplied and bool(own.id)})
        return prepare(source, own, trains or own.supplied)[0]
    except InputError as error:
        raise InputError(f"In the --train file: {error}") from None
