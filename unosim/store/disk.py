"""What all written files share: each is there whole or not at all, and a checksum in it shows any later change."""

import io
import os
import re
import secrets
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from unosim.errors import InputError, quoted

RETRY_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.0)  # seconds
BLOCK = 1 << 20  # bytes read at a time
BLANK_CHECKSUM = "crc32:00000000"
CHECKSUM = re.compile(rb"crc32:[0-9a-f]{8}")


def read_path(name: str, typed: object, kind: str) -> Path:
    text = os.fspath(typed) if isinstance(typed, os.PathLike) else typed
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise InputError(f"`{name}` must be the path of {kind}, not {quoted(repr(typed))}.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def retry(action: Callable[[], object]) -> object:
    """Try for a few seconds, since Windows refuses to replace or remove a file that a reader has open."""
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def remove(path: Path) -> None:
    retry(lambda: path.unlink(missing_ok=True))


def sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut, before anything is written that relies on them."""
    with suppress(OSError):  # not every system can
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


class Draft:
    """A file that is being written out of the sight of readers. Closing it drops it, unless it was published."""

    def __init__(self, folder: Path) -> None:
        # `tempfile` would make the file private, and would try two billion names in a protected folder on Windows.
        self._path = folder / f".unosim-{secrets.token_hex(8)}.draft"
        self.file = self._path.open("x+b")

    def publish(self, path: Path) -> None:
        self.file.flush()
        os.fsync(self.file.fileno())
        self.file.close()
        path.parent.mkdir(exist_ok=True)
        retry(lambda: self._path.replace(path))

    def close(self) -> None:
        with suppress(OSError):  # closing writes what is left, and the disk may be full
            self.file.close()
        remove(self._path)


@contextmanager
def replacing(path: Path, drafts: Path) -> Iterator[IO[bytes]]:
    """Give a file in the folder `drafts`, which takes the place of `path` if the block ends well."""
    with closing(Draft(drafts)) as draft:
        yield draft.file
        draft.publish(path)


def fill_in_checksum(file: IO[bytes]) -> None:
    """Put the file's checksum in the place of the `BLANK_CHECKSUM` that was written near its end."""
    place, _, true = _checksums(file)
    file.seek(place)
    file.write(true)


def matches_its_checksum(file: IO[bytes]) -> bool:
    with suppress(IndexError):  # it has none
        _, stored, true = _checksums(file)
        return stored == true
    return False


def _checksums(file: IO[bytes]) -> tuple[int, bytes, bytes]:
    """Return the place of the file's last checksum, that checksum, and the true one, taken with that place blank."""
    tail_start = file.seek(max(0, file.seek(0, io.SEEK_END) - BLOCK))
    tail = file.read()
    stored = list(CHECKSUM.finditer(tail))[-1]
    file.seek(0)
    crc = 0
    for start in range(0, tail_start, BLOCK):
        crc = zlib.crc32(file.read(min(BLOCK, tail_start - start)), crc)
    crc = zlib.crc32(tail[: stored.start()] + BLANK_CHECKSUM.encode() + tail[stored.end() :], crc)
    return tail_start + stored.start(), stored[0], b"crc32:%08x" % crc
