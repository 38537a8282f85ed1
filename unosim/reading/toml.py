"""Reading and writing TOML files. A file that is not plain TOML in Unicode is refused, with its line and a cure."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from unosim.errors import STEERING, InputError, printable, quoted
from unosim.reading import COMMA, INVISIBLE, QUOTES, read_file

# Closing quotes are optional, so that a broken file is still scanned in one pass.
TEXT_OR_COMMENT = re.compile(
    r""" "{3} (?s: \\. | . )*? (?: "{3,5} | \Z ) | '{3} (?s: . )*? (?: '{3,5} | \Z )
       | " (?: \\. | [^"\n] )* "? | ' [^'\n]* '? | \# .* """,
    re.VERBOSE,
)
LONG_DOTTED_KEY = re.compile(r"(\.[^.\n=,]*+){32}")
PLAIN_SIGNS = str.maketrans("＝＃［］【】\xa0\u3000", "=#[][]  ") | INVISIBLE
HOW_TO_WRITE = (
    "Each line is a `[section]` or a `key = value`, and sets a key once. Text has straight quotes at both ends, "
    "and a list has a comma after each item and a `]` at its end."
)


class TomlFile(NamedTuple):
    text: str
    values: dict[str, Any]


def read_toml(path: Path, parse_float: Callable[[str], Any] = float) -> TomlFile:
    data = read_file(path)
    try:
        text = _decoded(data)
        return TomlFile(text, _parsed(text, parse_float))
    except InputError as cause:
        raise InputError(f"Cannot read {quoted(path)}: {cause}") from None


def toml_text(table: Mapping[str, Any]) -> str:
    """Write a table as TOML, with TOML's own escapes for what would steer a terminal."""
    text = tomli_w.dumps(table, indent=2)
    return STEERING.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def _decoded(data: bytes) -> str:
    try:
        return re.sub("\r{1,2}\n|\r", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        number = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise InputError(f"line {number} is not text in Unicode. Save the file as plain text in UTF-8.") from None


def _parsed(text: str, parse_float: Callable[[str], Any]) -> dict[str, Any]:
    if LONG_DOTTED_KEY.search(TEXT_OR_COMMENT.sub("s", text)):  # tomllib needs time by the square of a key's length
        raise InputError("its keys are nested too deeply.")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip("\n").split("\n")
        cause, _, place = str(error).rpartition(" (at ")  # tomllib gives the place only in its message
        number = min(int(found[0]), len(lines)) if (found := re.search(r"\d+", place)) else len(lines)
        line, cause = lines[number - 1].strip(" \t"), printable(cause[:1].lower() + cause[1:100])
        raise InputError(f"line {number}, {quoted(line)}, is not valid TOML: {cause}. {_cure(line)}") from None
    except RecursionError:
        raise InputError("its brackets are nested too deeply.") from None
    except ValueError:
        raise InputError("a number in it is too long.") from None


def _cure(line: str) -> str:
    """Show the line with its quotes put in, if that makes it TOML.

    >>> _cure("deck.light blue.7 ＝ 1,000  # many"), _cure("“avoid black”,")
    ('Write `deck."light blue".7 = "1,000"`.', 'Write `"avoid black",`.')
    """
    code = line[:1000].translate(PLAIN_SIGNS).partition(" #")[0].strip()
    key, equals, value = (part.strip() for part in code.partition("="))
    if code.startswith("[") and code.endswith("]"):
        mended = whole = f"[{_quoted_key(code[1:-1])}]"
    elif equals and not code.startswith(tuple(QUOTES)):
        mended = whole = f"{_quoted_key(key)} = {_quoted_value(value.rstrip(',;'))}"
    elif code.startswith(tuple(QUOTES)) or code.endswith(","):  # an item of a list
        mended = _quoted_value(code.rstrip(",，")) + ("," if code.endswith((",", "，")) else "")
        whole = f"a = [{mended}]"
    else:
        return HOW_TO_WRITE
    is_news = line.partition(" #")[0].replace(" ", "") != mended.replace(" ", "")
    return f"Write {quoted(mended)}." if is_news and _is_toml(whole) else HOW_TO_WRITE


def _quoted_key(key: str) -> str:
    parts = (part.strip(QUOTES) for part in key.split("."))
    return ".".join(part if re.fullmatch(r"[\w-]*", part, re.ASCII) else f'"{part}"' for part in parts)


def _quoted_value(value: str) -> str:
    if value.lower() in ("true", "false"):
        return value.lower()
    if value.startswith("[") and value.endswith("]"):
        items = (item.strip() for item in COMMA.split(value[1:-1].strip("[]")))
        return f"[{', '.join(map(_quoted_value, filter(None, items)))}]"
    text = value.strip(QUOTES)
    stays = not value or value.startswith(("[", "{")) or '"' in text or _is_toml(f"a = {value}")
    return value if stays else json.dumps(text, ensure_ascii=False)


def _is_toml(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(tomllib.loads(text))
    return False
