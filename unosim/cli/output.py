"""Where commands write: a console for people, and rows for programs."""

import csv
import io
import json
import sys
from typing import Any

from rich.console import Console


def console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show Chinese names
    return Console(markup=False, emoji=False, highlight=False)


def write_rows(rows: list[dict[str, Any]], format: str) -> None:
    if format == "json":
        print(json.dumps(rows, indent=2))
    elif rows:
        writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
