"""The options that commands share. Their text goes unchanged to the Python function, which checks it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from unosim.errors import InputError, notify, quoted
from unosim.reading import bundled

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

_OPTIONS: dict[str, dict[str, Any]] = {
    "players": {"metavar": "COUNTS", "help": "Player counts, like 4, 2-6 or 2,4,8.  [default: 2-10]"},
    "games": {"metavar": "N", "help": "Games for each rule set and player count, like 1e6 or 500k.  [default: 1e6]"},
    "matches": {"metavar": "N", "help": "Matches for each rule set and player count.  [default: 1e5]"},
    "strategy": {"metavar": "NAME", "help": "A strategy or script file, for every seat.  [default: casual]"},
    "seats": {"metavar": "LIST", "help": "One strategy a player, like mia=novice,expert,casual."},
    "seating": {"metavar": "fixed|shuffle", "help": "Whether players are seated afresh each time.  [default: fixed]"},
    "handicap": {
        "metavar": "WHO=CARDS",
        "multiple": True,
        "help": "Deal players of --seats fewer or more cards, like mia=-3,dad=2.",
    },
    "seed": {"metavar": "N", "help": "Another seed deals other games.  [default: 0]"},
    "slot": {"metavar": "MINUTES", "help": "Also give the share that is won within this time, like 20 or 10-15."},
    "drama": {"is_flag": True, "help": "Also count lead changes, comebacks, choices and waits."},
    "precision": {
        "metavar": "METRIC=WIDTH",
        "multiple": True,
        "help": "Play until intervals are this narrow, like win_rate=0.0005 or turns=0.1%.",
    },
    "margin": {"metavar": "PERCENT", "help": "The difference that is too small to matter.  [default: 2%]"},
    "threads": {"metavar": "N", "help": "Threads to play on.  [default: every core]"},
    "cluster": {"metavar": "ADDRESS", "help": "Play on a Dask cluster: its scheduler's address, or local."},
    "out": {"metavar": "FOLDER", "help": "Keep the results here. The same command again resumes."},
    "overwrite": {"is_flag": True, "help": "Start the results folder again, and replace any --plot file."},
    "save-games": {"is_flag": True, "help": "Also keep a Parquet row for each game or match in the results folder."},
    "plot": {"metavar": "FILE", "help": "Also draw the results, in a .png, .svg or .pdf file."},
    "format": {
        "type": click.Choice(["table", "csv", "json"], case_sensitive=False),
        "default": ["table"],
        "show_default": True,
        "help": "A table for people, or rows for programs.",
    },
}
MATCHES_HELP = "Play this many whole matches in place of single games."
LINEUP = ("strategy", "seats", "seating", "handicap")
EXECUTION = ("plot", "threads", "cluster", "out", "overwrite")


def option(*names: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    """Declare an option. Where click would silently take the last of several values, this one says so."""
    if not (settings.get("multiple") or settings.get("is_flag")):
        settings |= {"multiple": True, "callback": _last_value}
    return click.option(*names, shell_complete=_COMPLETIONS.get(names[0]), **settings)


def _last_value(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(set(values)) > 1 and not context.resilient_parsing:
        notify(f"`{parameter.opts[0]}` is given more than once, and only the last counts: {quoted(values[-1])}.")
    return values[-1] if values else None


def options(*names: str, **other_help: str) -> Callable[[Decorated], Decorated]:
    """Add shared options to a command, in this order. A keyword replaces an option's help."""

    def decorate(command: Decorated) -> Decorated:
        for name in reversed(names):
            settings = _OPTIONS[name] | ({"help": other_help[name]} if name in other_help else {})
            command = option(f"--{name}", **settings)(command)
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
_COMPLETIONS = {"--rules": complete_rules, "--toggle": _completion("house-rules"), "--out": _completion()}
_COMPLETIONS["--plot"] = _completion()
_COMPLETIONS |= dict.fromkeys(("--strategy", "--field", "--seats"), complete_strategy)


def given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were typed. The function's own defaults stand for the rest."""
    if arguments.get("save_games") and arguments["out"] is None:
        raise InputError("`--save-games` keeps the games in a results folder, so it needs `--out FOLDER`.")
    return {name: value for name, value in arguments.items() if value not in (None, False, ())}


def expressions(words: Iterable[str]) -> list[str]:
    """Put back together what the shell split at a space beside `+` or `=`. A word like `+stacking` stays apart.

    >>> expressions(["tang", "+", "challenge", "+jump-in", "deal.cards", "=", "5"])
    ['tang + challenge', '+jump-in', 'deal.cards = 5']
    """
    joined: list[str] = []
    for word in words:
        if joined and (re.search(r"[+=]\s*$", joined[-1]) or re.match(r"\s*(\+\s*$|=)", word)):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def as_one(words: Sequence[str]) -> list[str]:
    """Take all the words as one rule set, if there are any."""
    return [" ".join(words)] if words else []


def one_base(words: Iterable[str], lists: Iterable[str]) -> list[str]:
    """Return the rule set, if one was typed, to which the `lists` after `--toggle` and `--vary` make their changes."""
    if len(bases := expressions(words)) > 1:
        raise InputError(f"The changes are made to one rule set, and {quoted(bases[1])} is a second.")
    for listed in lists:
        if bases and listed.endswith(","):  # what follows the space would be taken for RULES
            raise InputError(f"{quoted(listed)} ends in a comma. A list has commas and no spaces.")
    return bases


def separate_rule_sets(words: Iterable[str]) -> list[list[str]]:
    """Return the list of rule sets, if any was typed. Here `official +stacking` is two, which gets a notice."""
    typed = expressions(words)
    for later in typed[1:]:
        if later.startswith("+") and not typed[0].startswith(("+", "tang")):
            notify(
                f"{quoted(later)} is a rule set of its own here. "
                f"To add it to the first, leave out the space: {quoted(typed[0] + later)}."
            )
    return [typed] if typed else []


PRACTISED = click.option(
    "--practised/--no-practised",
    default=None,
    callback=lambda _, __, value: None if value is None else str(value),  # as text, or `given` would drop a no
    help="Also play with `learned`, which practises first.  [default: where the deck rewards it]",
)
