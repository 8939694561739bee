"""Data quality, class imbalance and fairness audits, as a report that a reviewer can sign.

Example:
    result = auditor.audit("readmission.csv", target="readmitted", groups=["insurance"])
    result.save("review.pdf")
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.errors import InputError, MachineError

if TYPE_CHECKING:
    from auditor.api import Audit, audit, check, compare, load, load_model, verify

# templates/ and scenarios/ are installed inside this package. In a checkout they lie beside it.
if not (Path(__file__).parent / "templates").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

__all__ = ["Audit", "InputError", "MachineError", "audit", "check", "compare", "load", "load_model", "verify"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `auditor --help` answers at once.
    if name in __all__:
        from auditor import api

        return getattr(api, name)
    raise AttributeError(f"module 'auditor' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
