"""Rows as CSV and JSON, with every digit kept. A figure that does not exist is empty, or null."""

import csv
import functools
import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, Any

from unosim.errors import printable

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""These characters steer a terminal, or turn the text after them around."""


def write_csv(rows: Iterable[dict[str, Any]], file: "SupportsWrite[str]", columns: Sequence[str] = ()) -> None:
    """The header is the first row's, unless there may be no row and the `columns` are given."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows([columns] if columns else [])
    for number, row in enumerate(rows):
        if number == 0 and not columns:
            writer.writerow(map(_cell, row))
        writer.writerow(map(_cell, row.values()))


def write_json(rows: Iterable[dict[str, Any]], file: IO[str]) -> None:
    file.write("[")
    for number, row in enumerate(rows):
        text = json.dumps({column: _known(value) for column, value in row.items()}, ensure_ascii=False)
        text = STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)  # it reads back the same
        file.write(f"{',' if number else ''}\n  {text}")
    file.write("\n]\n")


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return _inert(value)
    return str(value).lower() if isinstance(value, bool) else _known(value)


@functools.lru_cache(maxsize=1024)  # row after row has the same names
def _inert(text: str) -> str:
    """Control characters are spelt out, and a leading apostrophe keeps a spreadsheet from running a formula."""
    text = STEERING.sub(lambda found: printable(found[0]), text)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
