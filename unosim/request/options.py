"""Checking the options that commands and functions share. Each takes text as typed, or a Python value."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from unosim import reading
from unosim.engine.tallies.sheet import LONGEST_SLOT
from unosim.errors import InputError, quoted
from unosim.reading import DECIMAL, RANGE_SIGN, as_typed, whole_number
from unosim.rules.values import TRUTHS
from unosim.stats.figures import Slot
from unosim.strategy.lineup import MAX_PLAYERS, MIN_PLAYERS

Count: TypeAlias = int | float | str
Players: TypeAlias = int | str | Iterable[int]
SlotLike: TypeAlias = float | str | tuple[float, float] | list[float]
PrecisionLike: TypeAlias = str | Iterable[str] | Mapping[str, float | str]
AnyPath: TypeAlias = str | os.PathLike[str]
ClusterLike: TypeAlias = Any  # `local`, a scheduler's address or a Dask `Client`

MAX_GAMES = 10**12
MAX_MATCHES = 10**10
MAX_SAVED_GAMES = 10**9
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
USUAL_CAP = 10**9  # games, with a `precision`
USUAL_MARGIN = "2%"
ALL_PLAYERS = tuple(range(MIN_PLAYERS, MAX_PLAYERS + 1))


def read_games(games: Count) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def read_seed(seed: Count) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def read_threads(threads: Count | None) -> int:
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, MAX_THREADS)


def read_switch(name: str, value: object) -> bool:
    """Read a truth strictly, because text such as `no` is true to Python, and `overwrite` removes results."""
    if value is not None and as_typed(value) not in TRUTHS:
        raise InputError(f"`{name}` must be True or False, not {quoted(as_typed(value))}.")
    return value is not None and TRUTHS[as_typed(value)]


def read_players(players: Players) -> tuple[int, ...]:
    """
    >>> read_players("2-4, 8")
    (2, 3, 4, 8)
    """
    pieces = reading.one_or_many(players)
    if isinstance(players, str):
        pieces = re.sub(rf"\s*({RANGE_SIGN}|:)\s*", r"\1", as_typed(players)).replace(",", " ").split()
    counts = {count for piece in pieces for count in reading.whole_numbers("players", piece, MIN_PLAYERS, MAX_PLAYERS)}
    if not counts:
        raise InputError("`players` names no player count. Write it like `4`, `2-6` or `2,4,8`.")
    return tuple(sorted(counts))


def read_slot(slot: SlotLike | None) -> Slot | None:
    """
    >>> [str(read_slot(typed)) for typed in (20, "7.5 - 12", (10, 15), "0-15")]
    ['20', '7.5-12', '10-15', '15']
    """
    if slot is None:
        return None
    typed = "-".join(map(as_typed, slot)) if isinstance(slot, tuple | list) and len(slot) == 2 else slot
    span = re.fullmatch(rf"({DECIMAL.pattern})\s*{RANGE_SIGN}\s*({DECIMAL.pattern})", as_typed(typed))
    longest = reading.positive_number(
        "slot", span[2] if span else typed, "20 for twenty minutes, or a range like 10-15"
    )
    shortest = reading.decimal_number(span[1]) if span else 0.0
    if not 0 <= shortest <= longest:
        hint = f" Did you mean `{Slot(shortest, longest)}`?" if shortest > longest else ""
        raise InputError(f"`slot` must run from 0 or more up to its end, not {quoted(as_typed(typed))}.{hint}")
    if longest > LONGEST_SLOT:
        raise InputError(f"`slot` can be at most {LONGEST_SLOT:,} minutes, not {quoted(as_typed(typed))}.")
    return Slot(longest, shortest)


def read_margin(margin: float | str) -> float:
    """
    >>> read_margin("5%"), read_margin(0.05)
    (0.05, 0.05)
    """
    text, share = as_typed(margin), reading.fraction_or_percentage(margin)
    if not (0 <= share < 1 or (share == 1 and text.endswith("%"))):
        hint = f" Did you mean `{share:g}%`?" if 1 <= share <= 100 and not text.endswith("%") else ""
        raise InputError(f"`margin` must be from 0% to 100%, like `2%` or 0.02, not {quoted(text)}.{hint}")
    return share


def read_count(games: Count | None, matches: Count | None, usual: int) -> int:
    """Return the number of games, or of matches, for each job."""
    if matches is None:
        return usual if games is None else read_games(games)
    if games is not None:
        raise InputError("Give `games` for single games or `matches` for whole matches, not both.")
    return whole_number("matches", matches, 1, MAX_MATCHES)


@dataclass(frozen=True)
class Precision:
    metric: str
    half_width: float
    relative: bool

    def __str__(self) -> str:
        width = f"{100 * self.half_width:.12g}%" if self.relative else f"{self.half_width:.12g}"
        return f"{self.metric}={width}"


def read_precision(precision: PrecisionLike | None) -> tuple[Precision, ...]:
    """
    >>> [str(target) for target in read_precision("win-rate = 0.0005, turns=0.1%")]
    ['win_rate=0.0005', 'turns=0.1%']
    """
    if precision is None:
        return ()
    if (entries := reading.named_entries(precision)) is not None:
        precision = [f"{metric}={width}" for metric, width in entries]
    texts = reading.one_or_many(precision)
    return tuple(_target(piece) for text in texts for piece in re.split(r",(?![0-9])", as_typed(text)))


def _target(typed: str) -> Precision:
    metric, equals, width = (part.strip() for part in typed.partition("="))
    if not equals:
        raise InputError(f"`precision` is written like `win_rate=0.0005` or `turns=0.1%`, not {quoted(typed)}.")
    number = reading.positive_number("precision", width.removesuffix("%"), "`win_rate=0.0005` or `turns=0.1%`")
    return Precision(reading.plain_name(metric), number / 100 if width.endswith("%") else number, width.endswith("%"))
