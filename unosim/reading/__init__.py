"""Reading what people type and save. Names and lists are read here, and numbers and files in the modules beside it."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from unosim.errors import InputError, quoted

MAX_FILE_BYTES = 1 << 20
MAX_EXTENDS_DEPTH = 32
COMMA = re.compile("[,，]")
QUOTES = "\"'“”‘’„＂＇ "
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))


def plain_signs(typed: str) -> str:
    """Turn full-width and other look-alike characters into ordinary ones. Powers and fractions stay: 10² is not 102.

    >>> plain_signs("ｈａｎｄ＞１０²")
    'hand>10²'
    """
    pieces = re.split("([²³¹¼-¾\u2070-\u209f\u2150-\u218f\u2460-\u24ff\u3251-\u32bf\U0001f100-\U0001f10c])", typed)
    pieces[::2] = [unicodedata.normalize("NFKC", piece) for piece in pieces[::2]]
    return "".join(pieces).translate(INVISIBLE)


@lru_cache(maxsize=4096)
def plain_name(typed: str) -> str:
    """Return the one spelling by which names are matched. It is never for numbers, since it turns `1-3` into `1_3`.

    >>> plain_name(" Longest-Color ")
    'longest_colour'
    """
    name = plain_signs(typed).strip().lower()
    return re.sub("[-‐–—]", "_", name).replace("color", "colour")


def one_or_many(given: Any) -> Iterable[Any]:
    """Return the items of a list, or a list of the one item. A mapping is one item, such as a dict of rules.

    >>> one_or_many("tang"), one_or_many(["tang", "official"])
    (['tang'], ['tang', 'official'])
    """
    if getattr(given, "ndim", None) == 0 and hasattr(given, "item"):  # such an array only claims to be iterable
        return [given.item()]
    return given if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) else [given]


def named_entries(given: Any) -> list[tuple[Any, Any]] | None:
    """Return the entries of a mapping, or of a pandas Series with names for its index, and otherwise None."""
    if isinstance(given, Mapping) or (
        hasattr(given, "items") and all(isinstance(key, str) for key, _ in given.items())
    ):
        return list(given.items())
    return None


def locate(typed: str, folder: Path) -> Path:
    """Find a typed path from a folder. It may start with `~`, and have Windows' backslashes."""
    # Unlike Path.expanduser, this leaves a name such as ~draft.toml alone.
    home = typed if "\0" in typed else os.path.expanduser(typed)  # noqa: PTH111
    path, from_windows = folder / home, folder / home.replace("\\", "/")
    return from_windows if not os.path.lexists(path) and os.path.lexists(from_windows) else path


def check_extends(opened: Sequence[Path], path: Path) -> None:
    """Refuse to follow `extends` from the open files to this one, if that goes too deep or round in a cycle."""
    if len(opened) >= MAX_EXTENDS_DEPTH:
        raise InputError(f"`extends` goes more than {MAX_EXTENDS_DEPTH} files deep.")
    for at, earlier in enumerate(opened):
        if os.path.exists(path) and earlier.samefile(path):  # noqa: PTH110 (Path.exists can raise)
            cycle = " extends ".join(quoted(file.name) for file in [*opened[at:], path])
            raise InputError(f"`extends` goes round in a cycle: {cycle}.")


def bundled(kind: str) -> dict[str, Path]:
    """Find the files in a folder of configs/, by name. A wheel has it in the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    configs = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {path.stem: path for path in sorted((configs / kind).glob("*.toml"))}
