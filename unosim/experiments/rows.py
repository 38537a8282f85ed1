"""Rows as CSV and JSON, with every digit kept. A figure that does not exist is empty, or null."""

import csv
import json
import math
from collections.abc import Iterable
from typing import Any, TextIO

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_csv(rows: Iterable[dict[str, Any]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(map(_cell, row))
        writer.writerow(map(_cell, row.values()))


def write_json(rows: Iterable[dict[str, Any]], file: TextIO) -> None:
    file.write("[")
    for number, row in enumerate(rows):
        text = json.dumps({column: _known(value) for column, value in row.items()}, ensure_ascii=False)
        file.write(f"{',' if number else ''}\n  {text}")
    file.write("\n]\n")


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str) and (value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else _known(value)
