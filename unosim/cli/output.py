"""Where commands write: a console for people, and rows for programs."""

import codecs
import io
from collections.abc import Iterable
from typing import Any, TextIO, cast

import click
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from unosim.cli.progress import terminal_width
from unosim.reporting.blocks import Block
from unosim.reporting.terminal import WIDTH, lines
from unosim.summaries.rows import write_csv, write_json

STAND_INS = {"±": "~", "×": "x", "─": "-", "“": '"', "”": '"'}  # of the same width, so that columns stay aligned


def stdout() -> TextIO:
    """Return where the answer goes. While a command runs, `sys.stdout` is stderr."""
    return cast(TextIO, click.get_current_context().obj)


def _stand_in(error: Any) -> tuple[str, int]:
    """Not every terminal can show these signs, or Chinese names."""
    lost = error.object[error.start : error.end]
    return "".join(STAND_INS.get(sign, "?" * cell_len(sign)) for sign in lost), error.end


def print_lines(found: Iterable[Text]) -> None:
    """Print lines as they are, in colour on a terminal. Nothing is wrapped."""
    if isinstance(file := stdout(), io.TextIOWrapper):
        codecs.register_error("stand-in", _stand_in)
        file.reconfigure(errors="stand-in")
    console = Console(file=file, width=terminal_width())
    for line in found:
        if console.is_terminal:
            console.print(line, soft_wrap=True)
        else:
            print(line.plain, file=file)


def write_in_utf8() -> None:
    """Output that is meant to be saved is UTF-8, whatever the locale."""
    if isinstance(file := stdout(), io.TextIOWrapper):
        file.reconfigure(encoding="utf-8", errors="backslashreplace")


def show(format: str, blocks: Iterable[Block], rows: Iterable[dict[str, Any]]) -> None:
    """Print an answer in the format asked for. Both forms may be generators, of which only one is run."""
    if format == "table":
        print_lines(lines(blocks, min(WIDTH, terminal_width())))
    else:
        write_in_utf8()
        (write_json if format == "json" else write_csv)(rows, stdout())
