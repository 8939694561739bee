"""A commented audit.toml, from a file's columns."""

from pathlib import Path

from auditor.analyses.profile import describe_data
from auditor.api.suggestions import suggested_rules
from auditor.errors import InputError
from auditor.files import write_together
from auditor.population.prepare import prepare
from auditor.reading.source import open_source
from auditor.report.pages import fill
from auditor.spec import Spec


def write_starter(data: str, spec: Spec) -> Path:
    path = (spec.out or Path()) / "audit.toml"
    if path.exists():
        raise InputError(f"{path} exists already. Move it, or choose another folder with --out.")
    dataset = prepare(open_source(data, spec), spec, with_model=False)[0]
    summary = describe_data(dataset)
    # Only an example for the commented line. The outcome is most often the last column with few values.
    guess = [c for c in summary.columns if 2 <= c.distinct <= 3 or c is summary.columns[0]][-1].name
    text = fill(
        "starter.toml",
        name=summary.name,
        columns=summary.columns,
        left_out=summary.left_out,
        target=dataset.spec.target,
        positive=summary.positive_values,
        groups=dataset.spec.groups,
        guess=guess,
        found={kind: name for name, kind in dataset.unused_weights.items()},
        small=[c.name for c in summary.columns if 2 <= c.distinct <= 8 and c.name not in (guess, dataset.spec.target)][
            :1
        ],
        reading=dict(spec),
        expected=suggested_rules(dataset),
    )
    write_together({path: text.encode()})
    return path
