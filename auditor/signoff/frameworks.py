"""The optional appendix: which sections bear on a framework, and what it asks for besides."""

import tomllib
from importlib import resources

from auditor import words
from auditor.errors import InputError
from auditor.results.review import Framework


def frameworks_named(names: list[str]) -> list[Framework]:
    if not names:
        return []
    known = tomllib.loads(resources.files(__package__).joinpath("frameworks.toml").read_text("utf-8"))
    for name in names:
        if name not in (*known, "all"):
            raise InputError(
                f"--framework {words.quoted(name)} is not known.{words.nearest(name, known)} Choose from "
                f"{', '.join(known)}, or all."
            )
    return [Framework(**entry) for name, entry in known.items() if name in names or "all" in names]
