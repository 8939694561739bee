"""Every figure and sentence of a result, to set two results side by side."""

import math


def leaves(value, path=""):
    if isinstance(value, dict):
        return {key: leaf for name, item in value.items() for key, leaf in leaves(item, f"{path}.{name}").items()}
    if isinstance(value, list):
        return {key: leaf for at, item in enumerate(value) for key, leaf in leaves(item, f"{path}[{at}]").items()}
    return {path.lstrip("."): value}


def differences(first, second, apart_from=()):
    """The paths at which two results differ by more than rounding, with both values."""
    ours, theirs = (leaves(result.model_dump(mode="json")) for result in (first, second))
    skipped = ("provenance", "digest", "data.name", "data.sha256", "data.size_bytes", *apart_from)
    return {
        path: (ours.get(path), theirs.get(path))
        for path in ours | theirs
        if not path.startswith(skipped) and not _alike(ours.get(path), theirs.get(path))
    }


def _alike(first, second):
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-9)
    return first == second
