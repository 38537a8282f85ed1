"""Which files of a folder are unosim's, and writing one so that it is there whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from unosim.errors import InputError, quoted
from unosim.store.disk import Draft, as_path

MANIFEST = "manifest.json"
SUMMARY = "summary.csv"
TALLIES = "tallies"
GAMES = "games"
SCRATCH = ".unosim"  # the lock, and files that are not yet whole

FILE_NAMES = {
    TALLIES: re.compile(r"jobs-([0-9]{6})\.parquet"),
    GAMES: re.compile(r"job-([0-9]{6})-games-([0-9]{10})-([0-9]{10})\.parquet"),
    SCRATCH: re.compile(r".*\.draft"),
}


class Damage(Exception):
    """A clause that says what is wrong with a folder's files."""


def read_path(name: str, typed: object) -> Path:
    if (path := as_path(typed)) is None:
        raise InputError(f"`{name}` must be the path of a folder, not {quoted(repr(typed))}.")
    return path


def draft_path(folder: Path, name: str) -> Path:
    return folder / SCRATCH / f"{name}.draft"


def unosim_files(folder: Path, subfolder: str) -> dict[Path, tuple[int, ...]]:
    """Our files in one of the subfolders, in order, with the numbers in their names."""
    paths = sorted((folder / subfolder).iterdir()) if (folder / subfolder).is_dir() else []
    names = {path: FILE_NAMES[subfolder].fullmatch(path.name) for path in paths}
    return {path: tuple(map(int, name.groups())) for path, name in names.items() if name}


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Whatever goes wrong in making sense of the file is damage."""
    name = quoted(path.name if path.name == MANIFEST else f"{path.parent.name}/{path.name}")
    if not path.is_file():  # opening a pipe would wait for ever
        raise Damage(f"{name} is missing")
    with path.open("rb") as file:
        try:
            yield file
        except Damage as damage:
            raise Damage(f"{name} {damage}") from None
        except InputError:
            raise
        except Exception as error:  # a parser can raise almost anything
            raise Damage(f"{name} is cut short, or is not as unosim wrote it") from error


@contextmanager
def writing(folder: Path, name: str, mode: str = "wb", **options: Any) -> Iterator[IO[Any]]:
    draft = Draft(draft_path(folder, Path(name).name), mode, **options)
    try:
        yield draft.file
        draft.publish(folder / name)
    finally:
        draft.discard()


def settle(folder: Path) -> None:
    """Make the names in a folder outlast a power cut, before anything is written that relies on them."""
    with suppress(OSError):  # not every system can
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
