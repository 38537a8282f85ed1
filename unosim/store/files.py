"""Writing files. Each is there whole or not at all, and a checksum in it shows any later change.

Of the files that a user names, unosim replaces only those that it wrote itself and nobody has edited.
"""

import io
import os
import re
import secrets
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from unosim.errors import InputError, quoted
from unosim.request.options import read_switch

RETRY_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.0)  # seconds
BLOCK = 1 << 20  # bytes read at a time
BLANK_CHECKSUM = "crc32:00000000"
CHECKSUM = re.compile(rb"crc32:[0-9a-f]{8}")
MARK = f"Written by unosim ({BLANK_CHECKSUM})"
"""Every file has this near its end: as a comment, a last JSON value or Parquet metadata, or after a PNG or PDF."""
TOML_MARK, MARKUP_MARK = f"# {MARK}\n", f"\n<!-- {MARK} -->\n"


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


class OutputFile:
    """A file that may be written. Making one refuses any other, so that the refusal comes before play."""

    def __init__(self, out: object, overwrite: object, way_out: str = "Give `--overwrite` to replace it.") -> None:
        self._way_out = way_out
        self.path, self._overwrite = read_path("out", out, "a file"), read_switch("overwrite", overwrite)
        self._check()

    def _check(self) -> None:
        try:
            cause = self._obstacle()
        except OSError as error:
            cause = f"{str(error.strerror).lower()}."
        except (ValueError, RuntimeError) as error:  # a name that the system cannot spell, or a loop of links
            cause = f"{error}."
        if cause:
            raise InputError(f"Cannot write {quoted(self.path)}: {cause}")

    def _obstacle(self) -> str | None:
        path = self.path
        if path.exists():
            if not path.is_file():
                return "it is a folder." if path.is_dir() else "it is not an ordinary file."
            if not os.access(path, os.W_OK):
                return "it is read-only."
            if not (self._overwrite or _is_ours(path)):
                return f"it was not written by unosim, or has been edited. {self._way_out}"
        Draft(next(folder for folder in path.resolve().parents if folder.exists())).close()
        return None

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        """Give a file to write the content to, with `MARK` near its end. It appears whole when the block ends."""
        self._check()  # again, as someone may have edited the file during play
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target, target.parent) as file:
                yield file
                fill_in_checksum(file)
        except OSError as error:  # a write that fails does not say to which file
            raise OSError(error.errno, error.strerror, str(self.path)) if error.errno else error from None

    def write_toml(self, text: str) -> None:
        write_texts({self: text}, TOML_MARK)


def write_texts(texts: Mapping[OutputFile, str], mark: str) -> None:
    """Write files that belong together. None is replaced until all are written, and the first is replaced last."""
    with ExitStack() as stack:
        for output, text in texts.items():
            file = stack.enter_context(output.writing())
            file.write((text + mark).encode())
            file.flush()


def _is_ours(path: Path) -> bool:
    """An empty file counts too, since replacing it loses nothing."""
    with path.open("rb") as file:
        return not file.read(1) or matches_its_checksum(file) or _is_of_release_1(path)


def _is_of_release_1(path: Path) -> bool:
    """That release put a checksum first in a TOML file, and none in a page or in the figures that it links."""
    if path.suffix == ".svg":
        link = f"]({quote(path.name, errors='surrogateescape')})".encode()
        pages = (page for page in path.parent.iterdir() if page.suffix.lower() in (".md", ".markdown"))
        return any(page.is_file() and link in page.read_bytes() and _is_of_release_1(page) for page in pages)
    with path.open("rb") as file:
        first = file.readline(100)
        if signed := re.fullmatch(rb"# Written by unosim \w+ \(([0-9a-f]{8})\)\.\n", first):
            return int(signed[1], 16) == zlib.crc32(file.read())
        is_page = first.startswith((b"<!doctype html>", b"# Balance report: "))
        return is_page and b"This report was made by unosim 1.0.0." in file.read()
