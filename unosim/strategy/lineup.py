"""Who is at the table, and how they are seated."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from unosim.errors import InputError, near_miss, quoted
from unosim.reading import COMMA, named_entries, one_or_many, plain_name
from unosim.rules.seats import MAX_PLAYERS, MIN_PLAYERS
from unosim.strategy.script import Strategy, StrategyLike, find_strategy

Finder: TypeAlias = Callable[[StrategyLike], Strategy]
SeatsLike: TypeAlias = str | Iterable[StrategyLike | tuple[str, StrategyLike]] | Mapping[str, StrategyLike]


class Seating(IntEnum):
    """How players get their seats. ROTATE, which tournaments use, plays each deal once with each team first."""

    FIXED, SHUFFLE, ROTATE = range(3)


@dataclass(frozen=True)
class Lineup:
    typed: str
    strategies: tuple[Strategy, ...]
    names: tuple[str, ...] = ()
    """Each player has a name, if they were listed one by one."""
    seating: Seating = Seating.FIXED
    handicap: tuple[int, ...] = ()
    """Each player is dealt so many cards beyond `deal.cards`. It is empty if there is no handicap."""

    @property
    def label(self) -> str:
        players = f"{self.typed} with {self.typed_handicap}" if self.handicap else self.typed
        return f"{players} shuffled" if self.seating == Seating.SHUFFLE else players

    @property
    def typed_handicap(self) -> str:
        """Write the handicap as `--handicap` takes it."""
        return ",".join(f"{name}={cards}" for name, cards in zip(self.names, self.handicap, strict=False) if cards)

    @property
    def is_mixed(self) -> bool:
        """Tell whether anything but their seats sets the players apart."""
        return len(set(self.strategies)) > 1 or len(set(self.handicap)) > 1

    def hands(self, deal: int) -> list[int]:
        """Count the cards that each player is dealt, if `deal.cards` is `deal`."""
        return [deal + cards for cards in self.handicap or (0,) * len(self.strategies)]


def read_seating(typed: object) -> Seating:
    known = {"fixed": Seating.FIXED, "shuffle": Seating.SHUFFLE}
    if (name := plain_name(str(typed))) not in known:
        raise InputError(f"The seating is `fixed` or `shuffle`, not {quoted(typed)}.{near_miss(name, known)}")
    return known[name]


def read_seats(seats: SeatsLike, seating: Seating, find: Finder = find_strategy) -> Lineup:
    """Read the players, each a strategy with or without a name.

    >>> read_seats("mia=novice, casual", Seating.FIXED).names
    ('mia', '2')
    """
    if isinstance(seats, set | frozenset):
        raise InputError("The seats have an order, and a set has none. Give them as a list.")
    entries = COMMA.split(seats) if isinstance(seats, str) else named_entries(seats) or list(one_or_many(seats))
    if not MIN_PLAYERS <= len(entries) <= MAX_PLAYERS:
        raise InputError(
            f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} players, and the seats list {len(entries)}. "
            "Write them like `mia=novice,expert,casual`."
        )
    players = [_player(entry, find) for entry in entries]
    names = tuple(name or str(place) for place, (name, _) in enumerate(players, 1))
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two players are both known as {quoted(twice[0])}. Give each a name of its own.")
    spelt = ",".join(f"{name}={strategy.name}" if name else strategy.name for name, strategy in players)
    return Lineup(
        seats if isinstance(seats, str) else spelt, tuple(strategy for _, strategy in players), names, seating
    )


def _player(entry: StrategyLike | tuple[str, StrategyLike], find: Finder) -> tuple[str, Strategy]:
    if isinstance(entry, tuple | list) and len(entry) == 2:
        return str(entry[0]).strip(), find(entry[1])
    if isinstance(entry, str) and re.search("[=＝]", entry) and not os.path.lexists(entry.strip()):
        name, strategy = re.split("[=＝]", entry, maxsplit=1)
        return name.strip(), find(strategy)
    return "", find(entry)
