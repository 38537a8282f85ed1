"""`unosim rules`: what rule sets there are, and what an expression resolves to."""

from collections.abc import Sequence
from typing import Any

import click
from rich.table import Table
from rich.text import Text

from unosim.cli.output import console, write_rows
from unosim.errors import notify, printable
from unosim.reporting.rulebook import describe
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.keys import KEYS
from unosim.rules.parts import Part, bases, house_rules
from unosim.rules.values import spelt


@click.command()
@click.argument("words", metavar="[RULES]", nargs=-1)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="Words and tables for people, or rows for programs.",
)
def rules(words: tuple[str, ...], output_format: str) -> None:
    """List the bases and house rules, or explain RULES in words.

    RULES is an expression such as official+stacking+deal.cards=5, or a rule file.
    """
    if not words:
        if output_format == "table":
            _print_catalogue()
        else:
            write_rows([_catalogue_row(part) for part in bases() + house_rules()], output_format)
        return

    rule_set = parse_rules(" ".join(words))  # the shell splits `tang + challenge`
    for notice in rule_set.notices:
        notify(notice)
    if output_format == "table":
        _print_rule_set(rule_set)
    else:
        write_rows(_key_rows(rule_set, as_typed=output_format == "csv"), output_format)


def _catalogue_row(part: Part) -> dict[str, Any]:
    return {
        "name": part.name,
        "kind": "base" if part.base else "house rule",
        "description": part.description,
        "source": part.source,
        "sets": "+".join(f"{key}={spelt(value)}" for key, value in part.keys.items()),
    }


def _key_rows(rule_set: RuleSet, *, as_typed: bool) -> list[dict[str, Any]]:
    base = parse_rules(rule_set.base).rules.by_key()
    rows = []
    for key, value in rule_set.rules.by_key().items():
        values = {"value": value, "base_value": base[key], "changed": value != base[key]}
        shown = {column: spelt(cell) for column, cell in values.items()} if as_typed else values
        rows.append({"rules": rule_set.name, "key": key, **shown, "description": KEYS[key].description})
    return rows


def _print_catalogue() -> None:
    width = max(len(part.name) for part in bases() + house_rules())
    for heading, parts in ((f"Bases (the default is {DEFAULT_BASE})", bases()), ("House rules", house_rules())):
        lines = [
            (part.name.ljust(width), part.description + (f" ({part.source})" if part.source else "")) for part in parts
        ]
        _print_block(heading, lines)
    console().print("Join them with +, and see the result in words:")
    console().print("  unosim rules official+stacking+deal.cards=5")


def _print_rule_set(rule_set: RuleSet) -> None:
    _print_block(rule_set.name, [("-", f"{part}: {description}") for part, description in rule_set.descriptions])
    for section in describe(rule_set.rules):
        _print_block(section.heading, [("-", sentence) for sentence in section.sentences])
    lines = [
        ("*", row["key"], f"{row['value']} ({rule_set.base}: {row['base_value']})")
        if row["changed"] == "true"
        else (" ", row["key"], row["value"])
        for row in _key_rows(rule_set, as_typed=True)
    ]
    _print_block(f"Keys (* differs from {rule_set.base})", lines)


def _print_block(heading: str, lines: Sequence[tuple[str, ...]]) -> None:
    table = Table.grid(padding=(0, 1))
    for _ in range(max(map(len, lines), default=0)):
        table.add_column(overflow="fold")
    for line in lines:
        table.add_row(*(Text(printable(cell)) for cell in line))
    console().print(Text(printable(heading), style="bold"), table, "", sep="\n")
