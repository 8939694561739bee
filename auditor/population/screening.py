"""Groups from the protected columns that the user did not name."""

from dataclasses import replace

from auditor.arrays import Array
from auditor.population.dataset import Dataset
from auditor.population.features import read_columns
from auditor.population.groups import Bands, GroupRule
from auditor.population.population import Population
from auditor.population.protected import as_numbers_if_plain
from auditor.reading.raw import RawTable
from auditor.reading.schema import Schema

_MOST_COLUMNS = 20


def unnamed_columns(data: Dataset) -> list[str]:
    unnamed = [name for name in data.protected if name not in data.spec.groups]
    return [] if data.spec.no_screen else unnamed[:_MOST_COLUMNS]


def grouped_by(names: list[str], rows: Population, table: RawTable, at: Array, schema: Schema) -> Population:
    """The same rows, with these columns in place of the named groups. `at` is where they are in the table."""
    columns = [replace(as_numbers_if_plain(c), cases=rows.rows) for c in read_columns(table, at, schema, names)]
    rules = [(GroupRule.learn(column, Bands.learn(column, None)), column) for column in columns]
    return replace(
        rows,
        groups=[rule.apply(column) for rule, column in rules],
        tails=[tails for rule, column in rules for tails in rule.tails(column)],
    )
