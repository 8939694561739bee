"""An organisation's own cover, header, footer and CSS, from the folder that --template names."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from jinja2 import FunctionLoader, StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from auditor import words
from auditor.errors import InputError
from auditor.files import decode, read_file

BLOCKS = ("cover", "header", "footer")
STYLE = "style.css"
# All that a template is given, each as text.
FIELDS = ("title", "verdict", "date", "data", "digest", "model_name", "model_version", "owner", "purpose", "logo")
_REFERENCE = re.compile(r"""(\bsrc\s*=\s*|\burl\(\s*)(?:"([^"]*)"|'([^']*)'|([^\s"'>)]+))""", re.IGNORECASE)
_FETCHES = re.compile(r"@import|<(?:script|link|meta|base|iframe|object|embed)\b|\bsrcset\b", re.IGNORECASE)


class HouseStyle:
    """Making one tries each template, so that a slip is found before the audit runs."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.expanduser().resolve()
        self._blocks = [name for name in BLOCKS if (self._folder / f"{name}.html").exists()]
        has_css = (self._folder / STYLE).exists()
        if not (self._blocks or has_css):
            wanted = words.listing([*(f"{name}.html" for name in BLOCKS), STYLE], last="or")
            raise InputError(f"--template needs a folder that holds {wanted}, and {folder} is none.")
        self._environment = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._source), autoescape=True, undefined=StrictUndefined
        )
        self.css = Markup(self._source(STYLE).replace("</", r"<\/") if has_css else "")
        self.blocks(dict.fromkeys(FIELDS, "text"))

    @property
    def colours(self) -> dict[str, str]:
        """For the PDF's charts, which no style sheet reaches."""
        stated = re.findall(r"--(accent|soft|ink|muted)\s*:\s*([#\w(),.%/ ]+)", re.sub(r"(?s)/\*.*?\*/", "", self.css))
        return dict(reversed(stated))

    def blocks(self, fields: Mapping[str, str]) -> dict[str, Markup]:
        filled = {}
        for name in self._blocks:
            try:
                filled[name] = Markup(self._environment.get_template(f"{name}.html").render(fields))
            except (TemplateError, ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
                line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
                raise InputError(
                    f"The template {name}.html{line} cannot be filled: {str(error).rstrip('.')}. "
                    f"It may use {', '.join(FIELDS)}."
                ) from error
        return filled

    def _source(self, name: str) -> str:
        """With each picture and font inside it, so that the report needs no other file."""
        text = decode(self._read(name))
        if found := _FETCHES.search(text):
            raise InputError(f"The template {name} has {found[0]}. A report runs and fetches nothing: remove it.")
        return _REFERENCE.sub(self._embedded, text)

    def _embedded(self, reference: re.Match[str]) -> str:
        name = "".join(filter(None, reference.groups()[1:]))
        if name.startswith(("data:", "#", "{{")):
            return reference[0]
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        url = f"data:{kind};base64,{base64.b64encode(self._read(unquote(name))).decode()}"
        return f'{reference[1]}"{url}"' if reference[1].lower().startswith("src") else reference[1] + url

    def _read(self, name: str) -> bytes:
        path = (self._folder / name).resolve()
        if not (path.is_relative_to(self._folder) and path.is_file()):
            raise InputError(
                f"A template asks for {words.quoted(name)}, which is no file in its folder. Nothing else is fetched."
            )
        return read_file(path)
