"""What all written files share: a path as typed, and a file that is there whole or not at all."""

import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

Returned = TypeVar("Returned")

PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.0)  # seconds between tries


def as_path(typed: object) -> Path | None:
    """None if it cannot name a file."""
    text = os.fspath(typed) if isinstance(typed, os.PathLike) else typed
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        return None
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def patiently(action: Callable[..., Returned], *arguments: Any, **options: Any) -> Returned:
    """Windows refuses to replace or remove a file while a reader or a virus scanner has it open."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return action(*arguments, **options)
        time.sleep(pause)
    return action(*arguments, **options)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A write that fails does not say to which file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) if error.errno else error from None


def draft_beside(path: Path) -> Path:
    return path.with_name(f".unosim-{secrets.token_hex(8)}.draft")


def check_writable(folder: Path) -> None:
    """Raises OSError if it is not. `tempfile` would try two billion names in a protected folder on Windows."""
    Draft(draft_beside(folder / "file"), "xb").discard()


class Draft:
    """A file that is being written, out of the sight of readers."""

    def __init__(self, path: Path, mode: str = "wb", **options: Any) -> None:
        self._path = path
        self.file = path.open(mode, **options)

    def finish(self) -> None:
        """Put it safely on disk, still out of sight."""
        if not self.file.closed:
            self.file.flush()
            os.fsync(self.file.fileno())
            self.file.close()

    def publish(self, path: Path) -> None:
        self.finish()
        path.parent.mkdir(exist_ok=True)
        patiently(self._path.replace, path)

    def discard(self) -> None:
        with suppress(OSError):  # closing writes what is left, and the disk may be full
            self.file.close()
        patiently(self._path.unlink, missing_ok=True)
