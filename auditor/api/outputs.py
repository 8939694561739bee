"""Where a run's files go. The plan is checked before the work starts, and written only after it ends."""

import os
import re
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.errors import InputError, MachineError
from auditor.files import is_parquet, write_together
from auditor.report.tracker import HEADERS
from auditor.report.worker import Renderer
from auditor.results import Result
from auditor.spec import Spec

CONFIDENTIAL = "confidential"  # with --public, the folder of all that is not for publication
_PUBLIC = "public."
_OUR_PDF_COMMENT = b"%\xf0\x9f\x96\xa4"
_DATA_ENDINGS = re.compile(
    r"(\.(csv|tsv|txt|psv|tab|dat|xlsx|xlsm|xls|ods|parquet|pq|jsonl|ndjson|json"
    r"|feather|arrow|dta|z?sav|por|sas7bdat|xpt))?(\.gz|\.zip)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Outputs:
    reports: dict[str, Path]  # by format
    saved: dict[str, Path]  # by the option that names each

    @classmethod
    def plan(cls, data: Any, spec: Spec, with_model: bool, folder: Path | None) -> "Outputs":
        """Without a folder, no report is written."""
        source = Path(data).expanduser() if isinstance(data, str | os.PathLike) else None
        name = (
            "table"
            if source is None
            else "stdin"
            if data == "-"
            else _DATA_ENDINGS.sub("", source.absolute().name, count=1)
        )
        stem = f"{name}-{'audit' if with_model else 'check'}"
        reports: dict[str, Path] = {}
        if folder and spec.public:
            reports = {_PUBLIC + kind: folder.expanduser() / f"{stem}-public.{kind}" for kind in spec.format}
            folder /= CONFIDENTIAL
        if folder:  # the digest in a public report must lead to a file that can be verified
            formats = [*spec.format, *["json"] * (spec.public and "pdf" not in spec.format)]
            reports |= {kind: folder.expanduser() / f"{stem}.{kind}" for kind in formats}
        if folder and spec.wants_posting:
            kinds = ["html"] + ["pdf"] * ("pdf" in spec.format)
            reports |= {f"summary.{kind}": folder.expanduser() / f"{stem}-summary.{kind}" for kind in kinds}
        named = {option: getattr(spec, option) for option in ("save_scores", "save_model", "save_alternative")}
        outputs = cls(reports, {option: path.expanduser() for option, path in named.items() if path and with_model})
        taken = [path for path in (source, spec.config_path) if path]
        taken += [Path(each).expanduser() for each in spec.other_inputs if isinstance(each, str | os.PathLike)]
        for path in outputs.paths:
            if any(_replaces(path, given) for given in taken):
                raise InputError(
                    f"Writing {path} would overwrite the data, a model, the config file or another output. "
                    "Choose another name."
                )
            taken.append(path)
            check_destination(path)
        return outputs

    @property
    def paths(self) -> list[Path]:
        return [*self.reports.values(), *self.saved.values()]

    def write(
        self, result: Result, public: Result | None, files: dict[str, Iterable[bytes]], render: Renderer
    ) -> list[Path]:
        """`files` has what there is to save, by option."""

        def draw(kinds: set[str]) -> dict[str, bytes]:
            wanted = {kind.removeprefix(_PUBLIC) for kind in kinds if kind.startswith(_PUBLIC)}
            drawn = render(result, {kind for kind in kinds if not kind.startswith(_PUBLIC)})
            return drawn | {_PUBLIC + kind: file for kind, file in (render(public, wanted) if public else {}).items()}

        others = {path: files[option] for option, path in self.saved.items() if option in files}
        write_formats(self.reports, draw, others)
        return [*self.reports.values(), *others]


def write_formats(
    paths: dict[str, Path], draw: Callable[[set[str]], dict[str, bytes]], others: dict[Path, Iterable[bytes]]
) -> None:
    """Without Pango, all but the PDF is written before the error is raised."""

    def write(kinds: set[str]) -> list[str]:
        files = {paths[kind]: content for kind, content in draw(kinds).items()} | others
        for path in files:
            refuse_to_overwrite(path)  # again, as it may have been signed in the meantime
        write_together(files)
        return list(map(str, files))

    try:
        write(set(paths))
    except MachineError as error:
        written = write({kind for kind in paths if not kind.endswith("pdf")})
        raise MachineError(f"{error}\nWritten without it: {', '.join(written) or 'nothing'}") from error


def check_destination(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder, so a file cannot be written there. Choose another name.")
    if blocking := next((parent for parent in path.parents if parent.exists() and not parent.is_dir()), None):
        raise InputError(f"{blocking} is a file, not a folder. Choose another folder with --out.")
    refuse_to_overwrite(path)


def refuse_to_overwrite(path: Path) -> None:
    if path.exists() and (reason := _reason_to_keep(path)):
        raise InputError(f"{path} {reason}, and is never overwritten. Move it, or choose another name or folder.")


def _reason_to_keep(path: Path) -> str | None:
    if not path.is_file():
        return "is no ordinary file"
    if not path.stat().st_mode & stat.S_IWUSR:
        return "is read-only"
    if path.suffix.lower() == ".csv" and not _is_our_csv(path):
        return "holds a table that auditor did not write, or that was saved again"
    content = path.read_bytes() if path.suffix.lower() == ".pdf" else b""
    if b"/ByteRange" in content:  # every signature states the bytes that it covers, and never compresses that
        return "carries a digital signature"
    # An editor either writes the file anew, with a first comment of its own, or appends to it.
    if content.startswith(b"%PDF") and (_OUR_PDF_COMMENT not in content[:20] or content.count(b"startxref") > 1):
        return "was saved by another program, so it may be filled in"
    return None


def _is_our_csv(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.readline(1_000).rstrip()
    return not header or header.startswith(b"row,label,score,") or header in HEADERS


def _replaces(path: Path, given: Path) -> bool:
    if given.is_dir():
        return path.resolve().is_relative_to(given.resolve()) and is_parquet(path)
    return path.resolve() == given.resolve() or (path.exists() and given.exists() and path.samefile(given))
