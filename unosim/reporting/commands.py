"""Shell commands for a reader to copy. Options at their defaults are left out."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace

from unosim.errors import InputError, printable
from unosim.reporting.blocks import Command, Paragraph
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.parts import PYTHON_LABEL
from unosim.run.job import Job
from unosim.stats.figures import Slot
from unosim.strategy.function import FUNCTION_MARK, Function
from unosim.strategy.lineup import Lineup, read_seats
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, deciders_of, find_strategy


def shell_word(word: str) -> str:
    """Quote a word for both a POSIX shell and cmd.exe. Where no quoting suits both, quote it for this computer's."""
    if re.fullmatch(r"[\w%+=:,./-]+", word):
        return word
    if not re.search(r'["\\$`!]', word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    # On Windows a backslash escapes only before a quote, and a quote is written twice.
    return '"' + re.sub(r'(\\+)(?="|$)', lambda run: 2 * run[0], word).replace('"', '""') + '"'


def command_line(words: Iterable[str]) -> str:
    return " ".join(["unosim", *map(shell_word, words)])


def deciders_in_words(strategy: Strategy) -> dict[str, str]:
    """Say what makes each decision that is not made by lines."""
    return {
        decision.name.lower(): "a Python function" if decider.mark.startswith(FUNCTION_MARK) else "learned weights"
        for decision, decider in sorted(deciders_of(strategy).items())
    }


def script(strategy: Strategy, whole: bool = False) -> str:
    """Show a script as a file. Of a strategy that no such file can hold, say what decides."""
    if deciders := deciders_in_words(strategy):
        keys = {words: [key for key in deciders if deciders[key] == words] for words in deciders.values()}
        said = (f"Decided by {words}: {', '.join(its_keys)}." for words, its_keys in keys.items())
        return "\n".join(map(printable, filter(None, [strategy.description, *said])))
    return "\n".join(map(printable, strategy.to_toml(whole=whole).rstrip().split("\n")))


def can_be_typed(jobs: Iterable[Job]) -> bool:
    """Tell whether a command could name these very rules and players. Those made in Python may have no such name."""
    parts = {part for job in jobs for part in (job.rule_set, job.lineup)}
    return all(map(_means_itself, parts))


def _means_itself(part: RuleSet | Lineup) -> bool:
    name = part.name if isinstance(part, RuleSet) else part.typed
    if printable(name) != name or any(map(PYTHON_LABEL.fullmatch, name.split("+"))):
        return False
    try:
        if isinstance(part, RuleSet):
            return parse_rules(name).rules == part.rules
        if _names_other_code(part):
            return False
        if part.names:
            return read_seats(name, part.seating) == replace(part, handicap=())
        return all(find_strategy(strategy.name) == strategy for strategy in set(part.strategies))
    except InputError:  # the rule files may be elsewhere, as they often are for a results folder
        return isinstance(part, RuleSet)


def _names_other_code(lineup: Lineup) -> bool:
    """Looking up a Python file would run it, and a results folder may name any file."""
    deciders = {strategy.name: deciders_of(strategy).values() for strategy in lineup.strategies}
    already_run = any(isinstance(it, Function) and it.file_text for found in deciders.values() for it in found)
    return not already_run and any(".py" in name.lower() for name in (lineup.typed, *deciders))


def option(name: str, value: object, usual: object = None) -> list[str]:
    return [] if value == usual else [f"--{name}", f"{value:.15g}" if isinstance(value, float) else str(value)]


def flag(name: str, given: bool) -> list[str]:
    return [f"--{name}"] if given else []


def players_option(jobs: Sequence[Job]) -> list[str]:
    counts = sorted({job.players for job in jobs})
    in_a_row = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    return option("players", f"{counts[0]}-{counts[-1]}" if in_a_row else ",".join(map(str, counts)))


def lineup_options(jobs: Sequence[Job]) -> list[str]:
    lineup = jobs[0].lineup
    if lineup.names:
        who = option("seats", lineup.typed) + option("handicap", lineup.typed_handicap, "")
    else:
        who = players_option(jobs) + option("strategy", lineup.typed, DEFAULT_STRATEGY)
    return who + option("seating", lineup.seating.name.lower(), "fixed")


def game_options(job: Job, count: int | None = None, slot: Slot | None = None) -> list[str]:
    """Return the options that play a job's very games again."""
    return lineup_options([job]) + option(job.things, count) + option("seed", job.seed, 0) + option("slot", slot)


def can_replay(job: Job) -> bool:
    return not job.matches and can_be_typed([job])


def with_replay(sentence: str, job: Job, game: int, invitation: str = "") -> Command | Paragraph:
    """Give a sentence about one game the command that replays it, if there is one."""
    if not can_replay(job):
        return Paragraph(sentence + ("" if job.matches else f" For `unosim.replay` in Python, it is game {game}."))
    words = ["replay", job.rule_set.name, *game_options(job), *option("game", game)]
    return Command(sentence + invitation, command_line(words))
