"""Reading what people type: names, lists and paths, and every number, as its plain value or not at all."""

import math
import numbers
import os
import re
import stat
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from unosim.errors import InputError, quoted

MAX_FILE_BYTES = 1 << 20
MAX_EXTENDS_DEPTH = 32
COMMA = re.compile("[,，]")
QUOTES = "\"'“”‘’„＂＇ "
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
# An underscore only groups the digits of a long number, so that `1_3`, which may be a range, is never 13.
DIGITS = r"\d{1,60}(?:(?:_\d{2,60}){0,20}_\d{3,60})?"
DECIMALS = r"\d{1,60}(?:_\d{1,60}){0,20}"
DECIMAL = re.compile(rf"[+-]?(?:{DIGITS}(?:\.(?:{DECIMALS})?)?|\.{DECIMALS})(?:e[+-]?\d{{1,3}})?")
GROUPED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*(?:\.\d+)?")
DOT_FOR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
SUFFIXES = {"k": 10**3, "m": 10**6}
RANGE_SIGN = r"(?:[-‐–—~]|\.\.)"
RANGE_END = r"\d[\d_]*+(?:\.\d++)?(?:e\+?\d++)?[km]?"
RANGE = re.compile(rf"({RANGE_END}) *{RANGE_SIGN} *({RANGE_END})(?: *: *({RANGE_END}))?")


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


def read_file(path: Path, max_bytes: float = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            cause = f"it is a {'folder' if stat.S_ISDIR(status.st_mode) else 'pipe or device'}, not a file"
        elif status.st_size > max_bytes:
            cause = f"it is larger than {max_bytes / 2**20:g} MiB"
        else:
            return path.read_bytes()
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).lower()
    raise InputError(f"Cannot read {quoted(path)}: {cause}.")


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


def as_typed(value: object) -> str:
    """Turn text or a Python value into lower-case text with ordinary signs."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "1e60 or more"  # Python refuses to print a very long integer
    return plain_signs(str(value)).replace("−", "-").strip().lower()


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """Read one whole number within limits.

    >>> [whole_number("games", typed, 1, 10**12) for typed in ("1e6", "1,000", "1_000", "2.5M", 500.0)]
    [1000000, 1000, 1000, 2500000, 500]
    """
    text = as_typed(value)
    if isinstance(value, str) and DOT_FOR_THOUSANDS.fullmatch(text):
        raise InputError(f"`{name}` is {quoted(text)}, which can be read in two ways. Write it without the point.")
    digits, factor = (text[:-1].rstrip(), SUFFIXES[text[-1]]) if text[-1:] in SUFFIXES else (text, 1)
    if GROUPED_THOUSANDS.fullmatch(text):
        digits = re.sub("[, ]", "", text)
    if DECIMAL.fullmatch(digits):
        number = Fraction(digits) * factor
        if least <= number <= most and number.denominator == 1:
            if isinstance(value, float) and number != int(value):
                raise InputError(f"`{name}` is a float too large to hold all its digits. Give it as an integer.")
            return int(number)
    hint = " It takes one number here, not a range." if RANGE.fullmatch(text) else ""
    raise InputError(f"`{name}` must be a whole number from {least:,} to {most:,}, not {quoted(text)}.{hint}")


def whole_numbers(name: str, value: object, least: int, most: int) -> range:
    """Read one number, or a range with both of its ends and perhaps a step.

    >>> [list(whole_numbers("cards", typed, 0, 20)) for typed in ("7", "2-4", "0-20:10")]
    [[7], [2, 3, 4], [0, 10, 20]]
    """
    span = RANGE.fullmatch(as_typed(value)) if isinstance(value, str) else None
    first, last = (whole_number(name, end, least, most) for end in ((span[1], span[2]) if span else (value, value)))
    if first > last:
        raise InputError(f"`{name}` has the range {quoted(value)} backwards. Did you mean `{last}-{first}`?")
    step = whole_number(f"{name} step", span[3], 1, 10**18) if span and span[3] else 1
    return range(first, last + 1, step)


def decimal_number(value: object) -> float:
    """Return the value, or else NaN, which fails every check of a limit. A comma reads two ways, and gives NaN.

    >>> decimal_number(".5"), decimal_number("1,500")
    (0.5, nan)
    """
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        with suppress(TypeError, OverflowError):  # NumPy's time spans claim to be numbers
            return float(value)
    text = as_typed(value)
    return float(text) if DECIMAL.fullmatch(text) else math.nan


def fraction_or_percentage(value: object) -> float:
    """Read a share, or else return NaN.

    >>> fraction_or_percentage("10%"), fraction_or_percentage(0.1), fraction_or_percentage("ten")
    (0.1, 0.1, nan)
    """
    text = as_typed(value)
    return decimal_number(text[:-1]) / 100 if text.endswith("%") else decimal_number(value)


def positive_number(name: str, value: object, example: str) -> float:
    number = decimal_number(value)
    if not 0 < number < math.inf:
        raise InputError(f"`{name}` must be a number above 0, like {example}, not {quoted(as_typed(value))}.")
    return number
