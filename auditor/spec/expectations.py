"""The user's own rules for a column's values."""

from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from auditor import words
from auditor.results.basics import Record
from auditor.spec.fields import Many, Text, as_share


def _as_written(value: Any) -> str:
    return (
        value.isoformat() if isinstance(value, date) else words.exact(value) if isinstance(value, float) else str(value)
    )


Value = Annotated[str, BeforeValidator(_as_written)]


class Expectation(Record):
    min: Value | None = None
    max: Value | None = None
    values: Annotated[Many[Value], Field(min_length=1)] | None = None
    unique: bool = False
    max_missing: Annotated[float, Field(ge=0, le=1), BeforeValidator(as_share)] | None = None
    not_before: Text | None = None
