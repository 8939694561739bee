"""Text among numbers or dates."""

from collections.abc import Iterator

from auditor import words
from auditor.analyses.data_quality.check import Check, Problem
from auditor.analyses.data_quality.evidence import each
from auditor.population.dataset import Dataset
from auditor.reading.column import Column
from auditor.results.basics import SMALLEST_SHOWN

MANY = 0.01


def find(data: Dataset) -> Iterator[Problem]:
    if strays := {column.name: column.stray for column in data.features if column.stray}:
        yield Problem(
            "review" if max(stray.present for stray in strays.values()) > MANY * len(data) else "note",
            list(strays),
            f"{words.names(strays, 3)} {words.agree(len(strays), 'has', 'have')} text among "
            f"{words.agree(len(strays), 'its', 'their')} numbers or dates.",
            f"It was read as missing: {each(strays, _described)}.",
            "Mend those cells, or confirm with --missing that they mean “no value”.",
        )


def _described(stray: Column) -> str:
    commonest = int(stray.counts.argmax())
    example = f", such as {words.quoted(stray.spell(commonest))}" if stray.counts[commonest] >= SMALLEST_SHOWN else ""
    return words.counted(stray.present, "row") + example


CHECK = Check("stray-text", "text among numbers", "No number or date column holds stray text.", find)
