"""What unosim writes: single files, and results folders in the format of docs/results-folders.md.

This file names the files that a folder has, and opens them.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from unosim.errors import InputError, quoted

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
    """A folder's files are not as unosim wrote them. The message is a clause that says how."""


def unosim_files(folder: Path, subfolder: str) -> dict[Path, tuple[int, ...]]:
    """Return unosim's own files in one of the subfolders, in order, with the numbers in their names."""
    paths = sorted((folder / subfolder).iterdir()) if (folder / subfolder).is_dir() else []
    names = {path: FILE_NAMES[subfolder].fullmatch(path.name) for path in paths}
    return {path: tuple(map(int, name.groups())) for path, name in names.items() if name}


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open one of a folder's files. Whatever goes wrong in making sense of it is raised as `Damage`."""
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
