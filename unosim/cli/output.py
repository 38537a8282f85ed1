"""Where commands write: a console for people, and rows for programs."""

import io
import sys
from collections.abc import Callable, Iterable
from typing import Any

from rich.console import Console, RenderableType

from unosim.experiments.rows import write_csv, write_json


def console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show Chinese names
    return Console(markup=False, emoji=False, highlight=False)


def write_rows(rows: Iterable[dict[str, Any]], format: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    (write_json if format == "json" else write_csv)(rows, sys.stdout)


def show(
    format: str, rows: Callable[[], Iterable[dict[str, Any]]], table: Callable[[], Iterable[RenderableType]]
) -> None:
    """Print an answer in the format asked for. Plain strings are never wrapped, so that commands can be copied."""
    if format != "table":
        write_rows(rows(), format)
        return
    from unosim.reporting.terminal import WIDTH

    screen = console()
    for block in table():
        screen.print(block, soft_wrap=isinstance(block, str), width=None if isinstance(block, str) else WIDTH)
