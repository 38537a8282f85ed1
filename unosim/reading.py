"""Reading what people type and save: names in any spelling, and TOML in any common encoding."""

import tomllib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unosim.errors import InputError, quoted

MAX_FILE_BYTES = 1 << 20
MAX_EXTENDS_DEPTH = 32


def plain_name(typed: str) -> str:
    """The one spelling by which names are matched.

    >>> plain_name(" Longest-Color ")
    'longest_colour'
    """
    return unicodedata.normalize("NFKC", typed).strip().lower().replace("-", "_").replace("color", "colour")


def bundled(kind: str) -> dict[str, Path]:
    """The files in a folder of configs/, by name. A wheel has it inside the package, and a checkout beside it."""
    package = Path(__file__).parent
    configs = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {path.stem: path for path in sorted((configs / kind).glob("*.toml"))}


@dataclass(frozen=True)
class TomlFile:
    text: str
    values: dict[str, Any]


def read_toml(path: Path, parse_float: Callable[[str], Any] = float) -> TomlFile:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return TomlFile(text, tomllib.loads(text, parse_float=parse_float))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {quoted(path)}: {error}.") from None
