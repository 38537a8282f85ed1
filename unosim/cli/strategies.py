"""`unosim strategies`."""

import sys
from collections.abc import Iterator

import click
from rich.console import RenderableType

from unosim.cli.options import options
from unosim.cli.output import show, write_in_utf8
from unosim.errors import printable
from unosim.strategy.language import Decision
from unosim.strategy.script import Strategy, built_in_strategies, find_strategy, lines_of, script_keys


@click.command()
@click.argument("name", required=False)
@options("format")
def strategies(name: str | None, format: str) -> None:
    """List the built-in strategies, or show what NAME resolves to.

    NAME is a strategy or a script file. What is shown can be saved as a script of your own.
    """
    if name is None:
        scripts = [find_strategy(name) for name in built_in_strategies()]
        rows = [{"name": script.name, "description": script.description} for script in scripts]
        show(format, lambda: rows, lambda: _catalogue(scripts))
    else:
        script = find_strategy(name)
        if not sys.stdout.isatty():
            write_in_utf8()
        show(format, lambda: _rows(script), lambda: map(printable, script.to_toml(whole=True).rstrip().split("\n")))


def _catalogue(scripts: list[Strategy]) -> Iterator[RenderableType]:
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    for script in scripts:
        grid.add_row(script.name, script.description)
    yield from (grid, "", "To read one, and to see which is best:", "  unosim strategies expert")
    yield "  unosim tournament expert casual random"


def _rows(script: Strategy) -> Iterator[dict[str, object]]:
    entries = [(decision.name.lower(), str(line)) for decision in Decision for line in lines_of(script, decision)]
    entries += [(f"slips.{slip}", str(rate)) for slip, rate in script_keys(script)["slips"].items()]
    return ({"strategy": script.name, "key": key, "value": value} for key, value in entries)
