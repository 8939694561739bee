"""From the JSON of an earlier format version to the current one, and back for the digest."""

from typing import Any


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 2 only adds keys, and they are empty by default."""
    return stored | {"schema_version": 2, "migrated_from": 1} if stored["schema_version"] == 1 else stored


def as_first_written(stored: dict[str, Any]) -> dict[str, Any]:
    """The digest is printed on signed pages, so a migration must not change it."""
    if (stored.get("schema_version"), stored.get("migrated_from")) == (2, 1):
        return stored | {"schema_version": 1, "migrated_from": None}
    return stored
