"""A TOML file that a search writes. Its checksum tells a later search whether replacing it would lose any edits."""

import zlib
from pathlib import Path

from unosim.errors import InputError, quoted
from unosim.reading import MAX_FILE_BYTES
from unosim.store.disk import Draft, as_path, check_writable, draft_beside, naming


class SignedFile:
    """Making one checks that it may be written, so that a refusal comes before the search."""

    def __init__(self, out: object, overwrite: bool, command: str, kind: str) -> None:
        if (path := as_path(out)) is None:
            raise InputError(f"`out` must be the path of a {kind}, not {quoted(repr(out))}.")
        self.path, self._command = path, command
        try:
            self._check(path, overwrite)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Cannot write {quoted(path)}: {str(error.strerror).lower()}.") from None
        except ValueError as error:
            raise InputError(f"Cannot write {quoted(path)}: {error}.") from None

    def _check(self, path: Path, overwrite: bool) -> None:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{quoted(path)} is not a file in a folder that can be written.")
        check_writable(path.parent)
        if path.exists() and not path.is_file():
            raise InputError(f"{quoted(path)} is not an ordinary file.")
        if path.exists() and not overwrite:
            with path.open("rb") as file:
                text = file.read(MAX_FILE_BYTES)
            if text and text != self._signed(text.partition(b"\n")[2]):
                raise InputError(
                    f"{quoted(path)} was not written by `{self._command}`, or has been edited. "
                    "Give `--overwrite` to replace it."
                )

    def _signed(self, content: bytes) -> bytes:
        return b"# Written by unosim %b (%08x).\n%b" % (self._command.encode(), zlib.crc32(content), content)

    def write(self, text: str) -> None:
        with naming(self.path):
            draft = Draft(draft_beside(self.path), "xb")
            try:
                draft.file.write(self._signed(text.encode()))
                draft.publish(self.path)
            finally:
                draft.discard()
