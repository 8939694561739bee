"""The command line: the only place that prints or exits."""

import atexit
import gc
import os
import signal
import sys
import tempfile
import traceback

from auditor import words
from auditor.errors import InputError, MachineError
from auditor.runtime import scratch_folder


def main() -> None:
    from auditor.cli.commands import app

    atexit.register(gc.freeze)  # or Python spends a third of a second collecting on its way out
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are still removed
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115 - it was closed
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a group's name must not crash a terminal that lacks its letters
    try:
        tempfile.tempdir = scratch_folder().name
        app(prog_name="auditor")
    except KeyboardInterrupt:
        sys.exit(130)
    except InputError as error:
        _stop(str(error), 2)
    except MachineError as error:
        _stop(str(error), 3)
    except OSError as error:
        _stop(f"{error}. Check the disk's space and the folder's permissions.", 3)
    except MemoryError:
        _stop("The machine ran out of memory. Use fewer --jobs, or --ignore some columns.", 3)
    except Exception as error:  # noqa: BLE001 - exit 1 would read as a verdict
        traceback.print_exc()
        _stop(f"auditor has a fault ({type(error).__name__}). Please report it with the lines above.", 3)


def _stop(message: str, code: int) -> None:
    sys.stderr.write(f"Error: {words.printable(message)}\n")
    sys.exit(code)
