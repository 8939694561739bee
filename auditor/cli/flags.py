"""The spec's fields as command-line options, so that each is defined once."""

import inspect
import shlex
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from auditor.errors import InputError
from auditor.spec.fields import Flag
from auditor.spec.options import FLAGS, OUTPUT, flag_name

Command = Callable[..., None]
_CONFIG = Flag(
    OUTPUT, "FILE", "An audit.toml with any of these options, the review's text and a policy. Flags win.", "--config"
)


class OnceEach(TyperCommand):
    """Refuses an option that is given twice and takes one value. The parser would drop the first in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        twice = ["/".join(p.opts + p.secondary_opts) for p, times in given.items() if times > 1 and not p.multiple]
        if twice:
            raise InputError("\n".join(f"{name} was given more than once, but takes one value." for name in twice))
        return super().parse_args(ctx, args)


def takes_options(wanted: Callable[[str, Flag], bool]) -> Callable[[Command], Command]:
    """Replaces a command's `**options` with these flags. Values stay text: the spec checks them."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        flags = [_parameter(name, flag) for name, flag in (FLAGS | {"config": _CONFIG}).items() if wanted(name, flag)]
        command.__signature__ = signature.replace(parameters=own + flags)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
        return command

    return decorate


def _parameter(name: str, flag: Flag) -> inspect.Parameter:
    kind: Any = bool if flag.metavar is None else list[str] if flag.repeatable else str
    repeats = " Repeatable." if flag.repeatable and name != "format" else ""
    option = typer.Option(
        flag.name or flag_name(name),
        metavar=flag.metavar or "",  # or a switch would seem to take a value
        help=flag.help + repeats,
        rich_help_panel=flag.panel,
        show_default=False,
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def as_typed(options: Mapping[str, Any]) -> str:
    """Parsed options, written out again for a shell."""
    parts = []
    for name, value in options.items():
        spellings = "--config" if name == "config" else flag_name(name)
        if isinstance(value, bool):
            parts.append(spellings.split("/")[0 if value else -1])
        elif value is not None:
            parts += [
                part for item in (value if isinstance(value, list) else [value]) for part in (spellings, str(item))
            ]
    return shlex.join(parts)
