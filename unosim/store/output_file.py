"""The one rule for a file that the user names: unosim replaces only what it wrote itself and nobody has edited."""

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote

from unosim.errors import InputError, quoted
from unosim.request.options import read_switch
from unosim.store.disk import BLANK_CHECKSUM, Draft, fill_in_checksum, matches_its_checksum, read_path, replacing

MARK = f"Written by unosim ({BLANK_CHECKSUM})"
"""Every file has this near its end: as a comment, a last JSON value or Parquet metadata, or after a PNG or PDF."""
TOML_MARK, MARKUP_MARK = f"# {MARK}\n", f"\n<!-- {MARK} -->\n"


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
