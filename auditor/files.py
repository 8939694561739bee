"""Bytes in and out: reading a file, decoding text, and writing a set of files whole or not at all."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import chardet

from auditor import words
from auditor.errors import InputError

PARQUET = b"PAR1"


def read_file(path: str | os.PathLike[str], most: int = -1) -> bytes:
    file = Path(path).expanduser()
    try:
        with file.open("rb") as opened:
            return opened.read(most)
    except FileNotFoundError:
        neighbours = [other.name for other in file.parent.iterdir()] if file.parent.is_dir() else []
        hint = words.nearest(file.name, neighbours) or " Check the path."
        raise InputError(f"The file {path} does not exist.{hint}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file that you may read.") from None


def is_parquet(path: Path) -> bool:
    """By its name or its content, as Hive calls its parts 000001_0."""
    return path.is_file() and (path.suffix.lower() in (".parquet", ".pq") or read_file(path, 4) == PARQUET)


def encoding_of(content: bytes) -> str:
    encodings = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    return chardet.detect(content, include_encodings=encodings, max_bytes=len(content) or 1)["encoding"] or "utf-8"


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content))


def write_together(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    """Stage every file beside its destination, then move them all into place."""
    staged = {path: path.with_name(f".{path.name[:100]}.{os.getpid()}.part") for path in contents}
    try:
        for path, part in staged.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with part.open("wb") as file:
                content = contents[path]
                file.writelines([content] if isinstance(content, bytes) else content)
        with _interrupt_deferred():
            for path, part in staged.items():
                part.replace(path)
    finally:
        for part in staged.values():
            if part.exists():
                part.unlink()


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # Ctrl-C reaches only the main thread
        yield
        return
    received: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if received:
        signal.raise_signal(signal.SIGINT)
