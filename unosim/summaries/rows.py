"""Rows as CSV and JSON, with every digit kept. A figure that does not exist is empty, or null."""

import csv
import functools
import io
import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

from unosim.errors import printable

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""These characters steer a terminal, or turn the text after them around."""


def write_csv(rows: Iterable[dict[str, Any]], file: "SupportsWrite[str]") -> None:
    writer = csv.writer(file, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(map(_cell, row))
        writer.writerow(map(_cell, row.values()))


def write_json(rows: Iterable[dict[str, Any]], file: IO[str]) -> None:
    file.writelines(json_list(f",\n  {json_object(row)}" for row in rows))


def json_list(items: Iterator[str]) -> Iterator[str]:
    """Put brackets around items that each start with a comma."""
    yield "[" + next(items, "").removeprefix(",")
    yield from items
    yield "\n]\n"


def json_object(row: dict[str, Any]) -> str:
    text = json.dumps({column: _known(value) for column, value in row.items()}, ensure_ascii=False)
    return STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)  # it reads back the same


def csv_cell(value: Any) -> str:
    """Spell one value as `write_csv` does."""
    csv.writer(text := io.StringIO(), lineterminator="").writerow([_cell(value), None])  # alone, None would be quoted
    return text.getvalue()[:-1]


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
