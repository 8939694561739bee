"""Field types that take a value however it was typed: as a flag, in TOML or in Python."""

import base64
import csv
import io
import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from auditor.files import read_file

Item = TypeVar("Item")


@dataclass(frozen=True)
class Flag:
    """Marks a field as a command-line option. Without a metavar it is a switch."""

    panel: str
    metavar: str | None
    help: str
    name: str | None = None
    repeatable: bool = False
    needs_model: bool = False


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)


def _as_rivals(value: Any) -> Any:
    """A pipeline or a forest can be iterated, and is still one model."""
    return list(value) if isinstance(value, list | tuple) else [value]


def _as_choices(value: Any) -> Any:
    words = (part.strip().lower() for item in _as_list(value) for part in str(item).split(","))
    return list(dict.fromkeys(word for word in words if word))


def comma_separated(text: str) -> list[str]:
    """An item that holds a comma is in double quotes."""
    return [item.strip() for item in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]


def _as_names(value: Any) -> Any:
    return comma_separated(value) if isinstance(value, str) else _as_list(value)


def as_share(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip()[:-1]) / 100
    return value


def _as_cost(value: Any) -> Any:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return str(value)  # not a number, so the name of a column
    if not (1e-100 < number < 1e100):
        raise ValueError("a cost must be a number above zero, or the name of a column")
    return number


def _as_bins(value: Any) -> Any:
    if not isinstance(value, dict):
        pairs = [str(item).rpartition("=") for item in _as_list(value)]
        if not all(column for column, _, _ in pairs):
            raise ValueError("write the column and its edges, as in age=25,45,65")
        value = {column: edges.split(",") for column, _, edges in pairs}
    bins = {
        column: sorted({float(edge) for edge in _as_list(edges) if edge != "none"}) for column, edges in value.items()
    }
    if not all(all(map(math.isfinite, edges)) for edges in bins.values()):
        raise ValueError("edges must be numbers, as in age=25,45,65")
    return bins


def _as_references(value: Any) -> Any:
    if isinstance(value, dict):
        return {column: str(group) for column, group in value.items()}
    pairs = [str(item).partition("=") for item in _as_list(value)]
    if not all(column and group for column, _, group in pairs):
        raise ValueError("write the column and its group, as in race=White")
    if len({column for column, _, _ in pairs}) < len(pairs):
        raise ValueError("a column has one reference group")
    return {column.strip(): group.strip() for column, _, group in pairs}


def _as_data_url(value: Any) -> str:
    """The picture goes into the result, so that a report can be drawn again without the file."""
    if re.fullmatch(r"data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+", str(value)):
        return str(value)
    from PIL import Image

    try:
        with Image.open(io.BytesIO(read_file(value))) as image:
            image.thumbnail((900, 300))
            png = io.BytesIO()
            image.convert("RGBA").save(png, "PNG")
    except OSError:
        raise ValueError("it must be a PNG or JPEG picture") from None
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


Logo = Annotated[str, BeforeValidator(_as_data_url)]
Text = Annotated[str, BeforeValidator(str)]
Many = Annotated[list[Item], BeforeValidator(_as_list)]
Names = Annotated[list[Text], BeforeValidator(_as_names)]
Choices = Annotated[list[Item], BeforeValidator(_as_choices)]
Rivals = Annotated[list[Any], BeforeValidator(_as_rivals)]
Share = Annotated[float, Field(gt=0, le=1), BeforeValidator(as_share)]
Cost = Annotated[float | str, BeforeValidator(_as_cost)]
References = Annotated[dict[str, str], BeforeValidator(_as_references)]
Bins = Annotated[dict[str, list[float]], BeforeValidator(_as_bins)]
