"""A few lines of plain Python that rebuild the recommended model and its threshold."""

import textwrap

import pyarrow as pa

from auditor import words
from auditor.models.encode import MOST_CATEGORIES, RATE_SMOOTHING
from auditor.models.learners import Learner
from auditor.models.strategies import Strategy
from auditor.population.conditions import Condition
from auditor.population.dataset import Dataset
from auditor.population.population import rarer_class
from auditor.reading.column import Column
from auditor.reading.numbers import parse_numbers

_WIDTH = 104


def write_recipe(data: Dataset, learner: Learner, strategy: Strategy, threshold: float) -> str:
    module, _, estimator = learner.class_path.rpartition(".")
    settings = ", ".join(
        f"{key}={value!r}" for key, value in (learner.settings | {"random_state": data.spec.seed}).items()
    )
    steps = ["learner" if learner.own is not None else f"{estimator}({settings})"]
    imports = ["import pandas as pd", "from imblearn.pipeline import make_pipeline"]
    if "pyreadstat" in (data.summary.loader or ""):
        imports.append("import pyreadstat")
    if learner.own is None:
        imports.append(f"from {module} import {estimator}")
    if strategy.sampler:
        package, sampler = strategy.sampler.split(".")
        imports.append(f"from imblearn.{package} import {sampler}")
        steps.insert(0, f"{sampler}({'' if sampler == 'TomekLinks' else f'random_state={data.spec.seed}'})")
    encoding = []
    if not learner.encodes_for_itself:
        imports.append("from sklearn import compose, impute, preprocessing")
        if any(not column.is_ordered and len(column.values) > MOST_CATEGORIES for column in data.features):
            imports.append("from numpy import random")
        encoding, steps = _encoding(data), ["encode", *steps]
    weights, fit_options = _weights(data, strategy), ""
    if weights:
        fit_options = f', **{{model.steps[-1][0] + "__{learner.weight_parameter}": weights}}'
    body = [
        *_table(data, resamples=bool(strategy.sampler)),
        *encoding,
        f"model = make_pipeline({', '.join(steps)})",
        *weights,
        f"model.fit(X, y{fit_options})",
        f"threshold = {words.exact(threshold)}",
        "flagged = model.predict_proba(X)[:, 1] >= threshold"
        if learner.gives_probabilities
        else "flagged = 1 / (1 + 2.718281828 ** -model.decision_function(X)) >= threshold",
    ]
    return "\n".join([*imports, "", *map(_wrapped, body)])


def _table(data: Dataset, resamples: bool) -> list[str]:
    assert data.target
    loader = data.summary.loader
    target = f"data[{data.target.name!r}].astype(str).str.strip().str.lower()"
    positive = sorted({spelling for value in data.target.positive_values for spelling in _spellings(value)})
    lines = [
        f"data = {loader.replace('{path}', repr(data.summary.name), 1)}.rename(columns=str.strip)"
        if loader
        else "# `data` is the audited table, as a pandas DataFrame."
    ]
    lines += [_excluding(Condition.parse(rule, [c.name for c in data.columns], ""), data) for rule in data.spec.exclude]
    if data.summary.rows_left_out.get("no label"):
        lines.append(
            f"data = data[~{target}.isin({data.target.missing_spellings!r}) & data[{data.target.name!r}].notna()]"
        )
    if data.spec.count:
        lines.append(f"data = data.loc[data.index.repeat({_column(data, data.spec.count)})].reset_index(drop=True)")
    if data.spec.weight and resamples:  # a sampler takes no weights, so the rows are drawn by them
        drawn = f"weights={_column(data, data.spec.weight)}, random_state={data.spec.seed}"
        lines.append(f"data = data.sample(frac=1, replace=True, {drawn}).reset_index(drop=True)")
    lines.append(f"y = {target}.isin({positive!r}).astype(int)")
    kinds = {
        "numbers": [c for c in data.features if c.kind == "number"],
        "dates": [c for c in data.features if c.kind == "date"],
        "categories": [c for c in data.features if not c.is_ordered and len(c.values) <= MOST_CATEGORIES],
        "codes": [c for c in data.features if not c.is_ordered and len(c.values) > MOST_CATEGORIES],
    }
    lines += [
        f"{kind} = {[column.name for column in columns]!r}"
        for kind, columns in kinds.items()
        if columns or kind == "numbers"
    ]
    texts = " + ".join(kind for kind in ("categories", "codes") if kinds[kind])
    lines.append(
        f"X = data[{texts}].astype(object).fillna('').astype(str)" if texts else "X = pd.DataFrame(index=data.index)"
    )
    if kinds["numbers"]:
        lines.append(f"X = X.join({_as_numbers(data, 'data[numbers]', kinds['numbers'])})")
    if kinds["dates"]:
        dayfirst = any(data.types[column.name].dayfirst for column in kinds["dates"])
        lines += [
            "for name in dates:",
            f"    day = pd.to_datetime(data[name], errors='coerce', format='mixed', utc=True, dayfirst={dayfirst}).dt",
            "    X[name], X[name + ' weekday'], X[name + ' month'] = day.year + day.day_of_year / 366, "
            "day.day_of_week, "
            "day.month",
            "    numbers += [name, name + ' weekday', name + ' month']",
        ]
    return lines


def _excluding(rule: Condition, data: Dataset) -> str:
    if not rule.is_limit:
        values = sorted({spelling for value in rule.values for spelling in _spellings(value)})
        listed = f"data[{rule.column!r}].astype(str).str.strip().str.lower().isin({values!r})"
        return f"data = data[{'~' * (rule.operator == '=')}{listed}]"
    written = data.types.get(rule.column)
    if written and written.kind == "date":
        options = f"errors='coerce', format='mixed', utc=True, dayfirst={bool(written.dayfirst)}"
        days = f"pd.to_datetime(data[{rule.column!r}], {options})" + ".dt.normalize()" * (":" not in rule.values[0])
        return f"data = data[~({days} {rule.operator} {rule.values[0]!r})]"
    limit = parse_numbers(pa.array(rule.values), ".")[0][0]
    return f"data = data[~({_column(data, rule.column)} {rule.operator} {words.exact(limit)})]"


def _column(data: Dataset, name: str) -> str:
    return _as_numbers(data, f"data[{name!r}]", [column for column in data.columns if column.name == name])


def _as_numbers(data: Dataset, selection: str, columns: list[Column]) -> str:
    marks = {data.types[column.name].decimal for column in columns if column.name in data.types}
    if "," in marks:
        selection += r".replace({r'[^\d,eE-]': '', ',': '.'}, regex=True)"
    elif any(marks):
        selection += r".replace(r'[^\d.eE-]', '', regex=True)"
    finite = ".replace([float('inf'), -float('inf')], float('nan'))" if any(c.infinite for c in columns) else ""
    return f"{selection}.apply(pd.to_numeric, errors='coerce'){finite}"


def _spellings(value: str) -> list[str]:
    whole = value.lower().removesuffix(".0")
    return [whole, f"{whole}.0"] if whole.lstrip("-").isdigit() else [value.lower()]


def _encoding(data: Dataset) -> list[str]:
    sizes = [len(column.values) for column in data.features if not column.is_ordered]
    parts = ["(make_pipeline(impute.SimpleImputer(strategy='median', add_indicator=True), scale()), numbers)"]
    if any(size <= MOST_CATEGORIES for size in sizes):
        parts.append("(preprocessing.OneHotEncoder(handle_unknown='ignore', sparse_output=False), categories)")
    seeding = []
    if any(size > MOST_CATEGORIES for size in sizes):
        seeding = [f"random.seed({data.spec.seed})  # for the target encoder's folds"]
        parts.append(f"(make_pipeline(preprocessing.TargetEncoder(smooth={RATE_SMOOTHING}), scale()), codes)")
    return [
        *seeding,
        "scale = preprocessing.StandardScaler",
        "encode = compose.make_column_transformer(",
        *(f"    {part}," for part in parts),
        ")",
    ]


def _weights(data: Dataset, strategy: Strategy) -> list[str]:
    of_class = _class_weights(data, strategy) if strategy.needs_weights else []
    if not data.spec.weight or strategy.sampler:
        return of_class
    return [
        f"sampling = {_column(data, data.spec.weight)}",
        *of_class,
        f"weights {'*' * bool(of_class)}= sampling / sampling.mean()",
    ]


def _class_weights(data: Dataset, strategy: Strategy) -> list[str]:
    rare, total = rarer_class(data.labels.mean()), "sampling[{}].sum()" if data.spec.weight else "({}).sum()"
    if strategy.name == "balanced" or data.spec.cost_fn is None:
        ratio = " / ".join(total.format(f"y {test} {rare}") for test in ("!=", "=="))
        return [f"weights = y.map({{{rare}: {ratio}, {1 - rare}: 1}})"]
    miss, alarm = (
        _column(data, cost) + ".fillna(0)" if isinstance(cost, str) else repr(cost)
        for cost in (data.spec.cost_fn, data.spec.cost_fp)
    )
    return [f"weights = y * {miss} + (1 - y) * {alarm}", f"weights /= weights[y != {rare}].mean()"]


def _wrapped(line: str) -> str:
    """Breaks after commas between items, which are always inside brackets."""
    if len(line) <= _WIDTH or line.startswith(" "):
        return line
    pieces, quote, start, escaped = [], "", 0, False
    for at, character in enumerate(line):
        if escaped or character == "\\":
            escaped = not escaped
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        elif not quote and line[at : at + 2] == ", ":
            pieces.append(line[start : at + 1])
            start = at + 2
    lines = [""]
    for piece in [*pieces, line[start:]]:
        if lines[-1] and len(lines[-1]) + len(piece) > _WIDTH - 5:
            lines.append("")
        lines[-1] = f"{lines[-1]} {piece}".strip()
    return "\n".join([lines[0], *(textwrap.indent(rest, "    ") for rest in lines[1:])])
