"""Who is at the table, how they are seated, their handicaps, and whether some rules can seat them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeAlias

from unosim.cards.deck import MAX_CARDS
from unosim.errors import InputError, near_miss, near_miss_or_list, quoted
from unosim.reading import COMMA, named_entries, one_or_many, plain_name, plain_signs, whole_number
from unosim.rules.keys import Rules
from unosim.strategy.script import Strategy, StrategyLike, find_strategy

Finder: TypeAlias = Callable[[StrategyLike], Strategy]
SeatsLike: TypeAlias = str | Iterable[StrategyLike | tuple[str, StrategyLike]] | Mapping[str, StrategyLike]
HandicapLike: TypeAlias = str | Iterable[str] | Mapping[str, int] | Mapping[int, int] | Mapping[str | int, int | str]
EXAMPLE = "`mia=-3,dad=2`"
MIN_PLAYERS, USUAL_PLAYERS, MAX_PLAYERS = 2, 4, 10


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


def read_handicap(handicap: HandicapLike, lineup: Lineup) -> Lineup:
    """Give the line-up this handicap. Whether some rules can deal it is for `why_not_dealt` to say."""
    cards: dict[int, int] = {}
    for who, typed in _handicaps(handicap):
        player = _find_player(who, lineup.names)
        if player in cards:
            raise InputError(f"The handicap names {quoted(lineup.names[player])} twice.")
        cards[player] = whole_number(f"handicap {quoted(who)[1:-1]}", typed, -MAX_CARDS, MAX_CARDS)
    return handicapped(lineup, tuple(cards.get(player, 0) for player in range(len(lineup.strategies))))


def handicapped(lineup: Lineup, cards: tuple[int, ...]) -> Lineup:
    """Give the line-up these cards. All zeros are no handicap, so that it has one label and one folder."""
    return replace(lineup, handicap=cards if any(cards) else ())


def _handicaps(handicap: HandicapLike) -> Iterator[tuple[str, object]]:
    if (entries := named_entries(handicap)) is not None:
        yield from ((str(who).strip(), cards) for who, cards in entries)
        return
    for text in one_or_many(handicap):
        if not isinstance(text, str):
            raise InputError(f"A handicap is text like {EXAMPLE}, or a dict of players, not {quoted(handicap)}.")
        for entry in filter(str.strip, COMMA.split(text)):
            if not (match := re.fullmatch(r"(.*\S)\s*[=＝](.*)", entry.strip())):
                raise InputError(f"A handicap gives players cards fewer or more, like {EXAMPLE}, not {quoted(entry)}.")
            yield match[1], match[2]


def _find_player(who: str, names: Sequence[str]) -> int:
    """Find a player by name, in any case, or else by place in the list of seats."""
    if who in names:
        return names.index(who)
    typed = plain_signs(who).casefold()
    for known in (names, [str(place) for place in range(1, len(names) + 1)]):
        folded = [plain_signs(name).casefold() for name in known]
        if folded.count(typed) == 1:
            return folded.index(typed)
    raise InputError(f"The handicap names {quoted(who)}, who is not among the players.{near_miss_or_list(who, names)}")


def why_not_dealt(rules: Rules, lineup: Lineup) -> str | None:
    """Say in a clause why these rules cannot seat this line-up and deal its hands, or return None if they can."""
    if why := why_not_seated(rules, len(lineup.strategies)):
        return why
    for name, cards in zip(lineup.names, lineup.handicap, strict=False):
        hand, handicap = rules.deal_cards + cards, f"the handicap {quoted(f'{name}={cards}')}"
        if hand < 1:
            return f"{handicap} leaves no card of `deal.cards={rules.deal_cards}`"
        if 0 < rules.knockout_cards <= hand:
            return f"{handicap} makes a hand of {hand:,} cards, which reaches `knockout.cards={rules.knockout_cards}`"
    if (needed := sum(lineup.hands(rules.deal_cards)) + 1) > rules.deck.size:
        return (
            f"with the handicap {quoted(lineup.typed_handicap)}, the hands and a start card take {needed:,} cards, "
            f"and the deck has {rules.deck.size}"
        )
    return None


def why_not_teamed(rules: Rules, players: int) -> str | None:
    if players % rules.teams_size or players == rules.teams_size:
        return f"they do not make two or more teams of {rules.teams_size} (`teams.size`)"
    return None


def why_not_seated(rules: Rules, players: int) -> str | None:
    """Say in a clause why these rules cannot seat so many players, or return None if they can."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        return f"a game has {MIN_PLAYERS} to {MAX_PLAYERS} players"
    if why := why_not_teamed(rules, players):
        return why
    if (needed := players * rules.deal_cards + 1) > rules.deck.size:
        return (
            f"`deal.cards={rules.deal_cards}` and a start card take {needed:,} cards, "
            f"and the deck has {rules.deck.size}"
        )
    return None
