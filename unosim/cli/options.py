"""The options that commands share. Their text goes unchanged to the Python function, which checks it."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

import click
from click.shell_completion import CompletionItem

from unosim.errors import InputError, notify, quoted
from unosim.reading import bundled

Decorator: TypeAlias = Callable[[Any], Any]

SHARED = {
    "players": ("COUNTS", "Player counts, like 4, 2-6 or 2,4,8.  [default: 2-10]"),
    "games": ("N", "Games for each rule set and player count, like 1e6 or 500k.  [default: 1e6]"),
    "matches": ("N", "Matches for each rule set and player count.  [default: 1e5]"),
    "strategy": ("NAME", "A strategy or script file, for every seat.  [default: casual]"),
    "seats": ("LIST", "One strategy a player, like mia=novice,expert,casual."),
    "seating": ("fixed|shuffle", "Whether players are seated afresh each time.  [default: fixed]"),
    "handicap": ("WHO=CARDS...", "Deal players of --seats fewer or more cards, like mia=-3,dad=2."),
    "rules": ("RULES", "The rules to play by.  [default: tang]"),
    "seed": ("N", "Another seed deals other games.  [default: 0]"),
    "slot": ("MINUTES", "Also give the share that is won within this time, like 20 or 10-15."),
    "drama": ("", "Also count lead changes, comebacks, choices and waits."),
    "precision": ("METRIC=WIDTH...", "Play until intervals are this narrow, like win_rate=0.0005 or turns=0.1%."),
    "margin": ("PERCENT", "The difference that is too small to matter.  [default: 2%]"),
    "threads": ("N", "Threads to play on.  [default: every core]"),
    "cluster": ("ADDRESS", "Play on a Dask cluster: its scheduler's address, or local."),
    "out": ("FOLDER", "Keep the results here. The same command again resumes."),
    "overwrite": ("", "Start the results folder again, and replace any --plot file."),
    "save-games": ("", "Also keep a Parquet row for each game or match in the results folder."),
    "plot": ("FILE", "Also draw the results, in a .png, .svg or .pdf file."),
    "format": ("[table|csv|json]", "A table for people, or rows for programs.  [default: table]"),
}
LINEUP = ("strategy", "seats", "seating", "handicap")
EXECUTION = ("format", "plot", "threads", "cluster", "out", "overwrite")
FORMAT = {"type": click.Choice(["table", "csv", "json"], case_sensitive=False), "default": ["table"]}


def option(name: str, value: str, help: str, **settings: Any) -> Decorator:
    """Declare an option. It is a switch if it has no `value`, and a list that adds up if that ends in `...`."""
    if not value:
        return click.option(name, is_flag=True, default=None, help=help)
    spellings = dict.fromkeys([name, name.replace("colour", "color")])  # either spelling is taken
    settings |= {"callback": None if value.endswith("...") else _last_value, "shell_complete": COMPLETIONS.get(name)}
    return click.option(*spellings, metavar=value.removesuffix("..."), multiple=True, help=help, **settings)


def _last_value(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    """Where click would silently take the last of several values, this says so."""
    if len(set(values)) > 1 and not context.resilient_parsing:
        notify(f"`{parameter.opts[0]}` is given more than once, and only the last counts: {quoted(values[-1])}.")
    return values[-1] if values else None


def options(*names: str, **own_help: str) -> Decorator:
    """Add shared options to a command, in this order. One that is given as a keyword has a help of its own."""

    def decorate(command: Any) -> Any:
        for name in reversed([*names, *own_help]):
            (value, help), settings = SHARED[name], FORMAT if name == "format" else {}
            command = option(f"--{name}", value, own_help.get(name, help), **settings)(command)
        return command

    return decorate


def _completion(*folders: str) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """Complete what follows the last `+` or comma with a name from these folders of configs/, or else with a file."""

    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        start = re.split("[+,]", typed)[-1]
        names = (name for folder in folders for name in bundled(folder) if name.startswith(start))
        found = [CompletionItem(typed.removesuffix(start) + name) for name in names]
        return found or [CompletionItem(typed, type="file")]

    return complete


complete_rules, complete_strategy = _completion("rules", "house-rules"), _completion("strategies")
COMPLETIONS = {
    "--rules": complete_rules,
    "--toggle": _completion("house-rules"),
    **dict.fromkeys(("--out", "--plot"), _completion()),
    **dict.fromkeys(("--strategy", "--field", "--seats"), complete_strategy),
}


def given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were typed. The function's own defaults stand for the rest."""
    if arguments.get("save_games") and arguments["out"] is None:
        raise InputError("`--save-games` keeps the games in a results folder, so it needs `--out FOLDER`.")
    return {name: value for name, value in arguments.items() if value not in (None, ())}
