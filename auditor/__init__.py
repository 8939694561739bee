"""Data quality, class imbalance and fairness audits, as a report that a reviewer can sign.

Example:
    result = auditor.audit("readmission.csv", target="readmitted", groups=["insurance"])
    result.save("review.pdf")
"""

from typing import TYPE_CHECKING, Any

from auditor.errors import InputError, MachineError

if TYPE_CHECKING:
    from auditor.api import Audit, audit, check, compare, load, verify

__all__ = ["Audit", "InputError", "MachineError", "audit", "check", "compare", "load", "verify"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `auditor --help` answers at once.
    if name in __all__:
        from auditor import api

        return getattr(api, name)
    raise AttributeError(f"module 'auditor' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
