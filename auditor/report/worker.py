"""Drawing in a second process, which loads the drawing libraries while the first one audits."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from auditor.errors import MachineError
from auditor.report import render
from auditor.results import Result
from auditor.runtime import fewer_collections, scratch_folder

# Laying this out loads what the report's first page would.
_REHEARSAL = '<title>A</title><table><tr><th>a<td>b</table><svg viewBox="0 0 9 9"><text y="8">c</text></svg>'
Renderer = Callable[[Result, Iterable[str]], dict[str, bytes]]


@contextmanager
def renderer(worthwhile: bool, template: Path | None) -> Iterator[Renderer]:
    """The same as `render`, only sooner."""
    if template:
        from auditor.report.house_style import HouseStyle

        HouseStyle(template)  # a slip in it is told before the audit, not after
    if not worthwhile or "weasyprint" in sys.modules or not sys.executable:
        yield partial(render, template=template)
        return
    # In a session of its own, so that Ctrl-C reaches only this process.
    start = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import serve; serve()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    env = os.environ | {"TMPDIR": scratch_folder().name}  # it is given no time to clear up
    with subprocess.Popen([sys.executable, "-c", start], start_new_session=True, env=env, **pipes) as helper:  # type: ignore[call-overload]

        def render_there(result: Result, formats: Iterable[str]) -> dict[str, bytes]:
            wanted = set(formats)
            if helper.returncode is None:
                answer, _ = helper.communicate(pickle.dumps((result, wanted, template)))
                if helper.returncode == 0:
                    files: dict[str, bytes] = pickle.loads(answer)
                    return files
            return render(result, wanted, template)  # whatever stopped the helper is then raised here

        try:
            yield render_there
        finally:
            helper.kill()


def serve() -> None:
    with fewer_collections():
        from auditor.report import charts, pages, pdf

        answer, sys.stdout = sys.stdout.buffer, sys.stderr
        pages.compile_templates()
        charts.warm_up()
        with suppress(MachineError):  # raised again when the PDF is asked for
            pdf.plain_pdf(_REHEARSAL)
        answer.write(pickle.dumps(render(*pickle.load(sys.stdin.buffer))))
        answer.flush()
        os._exit(0)  # taking the objects apart would only keep the user waiting
