"""Handicaps: the cards that some players are dealt beyond `deal.cards`, or short of it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from unosim.cards.deck import MAX_CARDS
from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import COMMA, named_entries, one_or_many, plain_signs
from unosim.reading.numbers import whole_number
from unosim.rules.keys import Rules
from unosim.rules.seats import why_not_seated
from unosim.strategy.lineup import Lineup

HandicapLike: TypeAlias = str | Iterable[str] | Mapping[str, int] | Mapping[int, int] | Mapping[str | int, int | str]

EXAMPLE = "`mia=-3,dad=2`"


def read_handicap(handicap: HandicapLike, lineup: Lineup) -> Lineup:
    """Give the line-up this handicap. Whether some rules can deal it is for `why_not_dealt` to say."""
    cards: dict[int, int] = {}
    for who, typed in _entries(handicap):
        player = _find_player(who, lineup.names)
        if player in cards:
            raise InputError(f"The handicap names {quoted(lineup.names[player])} twice.")
        cards[player] = whole_number(f"handicap {quoted(who)[1:-1]}", typed, -MAX_CARDS, MAX_CARDS)
    return handicapped(lineup, tuple(cards.get(player, 0) for player in range(len(lineup.strategies))))


def handicapped(lineup: Lineup, cards: tuple[int, ...]) -> Lineup:
    """Give the line-up these cards. All zeros are no handicap, so that it has one label and one folder."""
    return replace(lineup, handicap=cards if any(cards) else ())


def _entries(handicap: HandicapLike) -> Iterator[tuple[str, object]]:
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
    for known in (names, [str(place) for place in range(1, len(names) + 1)]):
        alike = [player for player, name in enumerate(known) if _folded(name) == _folded(who)]
        if len(alike) == 1:
            return alike[0]
    raise InputError(f"The handicap names {quoted(who)}, who is not among the players.{near_miss_or_list(who, names)}")


def _folded(name: str) -> str:
    return plain_signs(name).casefold()


def why_not_dealt(rules: Rules, lineup: Lineup) -> str | None:
    """Say in a clause why these rules cannot seat this line-up and deal its hands, or return None if they can."""
    if why := why_not_seated(rules, len(lineup.strategies)):
        return why
    for name, cards in zip(lineup.names, lineup.handicap, strict=False):
        hand = rules.deal_cards + cards
        if hand < 1:
            return f"the handicap {quoted(f'{name}={cards}')} leaves no card of `deal.cards={rules.deal_cards}`"
        if 0 < rules.knockout_cards <= hand:
            return (
                f"the handicap {quoted(f'{name}={cards}')} makes a hand of {hand:,} cards, "
                f"which reaches `knockout.cards={rules.knockout_cards}`"
            )
    if (needed := sum(lineup.hands(rules.deal_cards)) + 1) > rules.total_cards:
        return (
            f"with the handicap {quoted(lineup.typed_handicap)}, the hands and a start card take {needed:,} cards, "
            f"and the deck has {rules.total_cards}"
        )
    return None
