"""Loading WeasyPrint, which needs a library that pip cannot install."""

import contextlib
import io
import sys
from types import ModuleType

from auditor.errors import MachineError

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in MSYS2, from msys2.org)",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (or: sudo dnf install pango)",
}


def load_weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own before it raises
            import weasyprint
    except OSError as error:
        command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO["linux"])
        raise MachineError(
            f"The PDF needs the Pango library, which was not found. Install it with: {command}"
        ) from error
    module: ModuleType = weasyprint
    return module
