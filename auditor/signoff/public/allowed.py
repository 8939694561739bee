"""Copying only what is named, so that a key which is added later stays out."""

from typing import Any, TypeVar

from auditor.results.basics import Record

Kind = TypeVar("Kind", bound=Record)


def only(record: Kind, names: str, /, **values: Any) -> Kind:
    """With these fields of the record, and these values. Any other field has its default, or is null."""
    blank = {name: None for name, field in type(record).model_fields.items() if field.is_required()}
    return type(record).model_validate(blank | {name: getattr(record, name) for name in names.split()} | values)
