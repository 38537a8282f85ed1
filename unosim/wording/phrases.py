"""Counts, lists and names as they read in a sentence."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from more_itertools import consecutive_groups

from unosim.errors import join_words, printable
from unosim.strategy.lineup import USUAL_PLAYERS

if TYPE_CHECKING:  # the rules in words load no NumPy
    from unosim.stats.figures import Slot

MAX_NAMED = 3  # things that each get a sentence or a clause
MAX_LISTED = 6  # names in a plain list
VOWEL_SOUND = re.compile(r"[aeio]|u(?!n[io])|8|1[18]\b", re.IGNORECASE)
PRONOUNS = {"i", "me", "myself", "you", "we", "us", "he", "him", "she", "her", "they", "them"}
SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def in_words(count: int) -> str:
    return SMALL_NUMBERS[count] if count < len(SMALL_NUMBERS) else f"{count:,}"


def many(count: int | str, singular: str, plural: str = "") -> str:
    """
    >>> many(1, "match", "matches"), many(2000, "game"), many("1.0", "card")
    ('1 match', '2,000 games', '1.0 cards')
    """
    written = count if isinstance(count, str) else f"{count:,}"
    return f"{written} {singular if written in ('1', '+1', '-1') else plural or plural_of(singular)}"


def plural_of(noun: str) -> str:
    return noun + ("es" if noun.endswith("ss") else "s")


def listed(names: Iterable[str], joiner: str = "and") -> str:
    """Join names, and count the rest of a long list."""
    shown = list(names)
    if len(shown) > MAX_LISTED + 1:
        shown[MAX_LISTED:] = [f"{len(shown) - MAX_LISTED:,} more"]
    return join_words(shown, joiner)


def span(least: str, most: str) -> str:
    return least if least == most else f"{least} to {most}"


def least_to_most(numbers: Iterable[int]) -> str:
    """
    >>> least_to_most([2000, 500, 900]), least_to_most([7, 7])
    ('500 to 2,000', '7')
    """
    ordered = sorted(numbers)
    return span(f"{ordered[0]:,}", f"{ordered[-1]:,}")


def counts(players: Iterable[int], joiner: str = "or") -> str:
    """
    >>> counts([2, 3, 4, 5, 8, 9])
    '2 to 5, 8 or 9'
    """
    spans = []
    for run in consecutive_groups(sorted(players)):
        in_a_row = list(map(str, run))
        spans += in_a_row if len(in_a_row) < 3 else [f"{in_a_row[0]} to {in_a_row[-1]}"]
    return join_words(spans, joiner)


def nearest_count(players: Iterable[int], wanted: int = USUAL_PLAYERS) -> int:
    """Choose the player count to look at, where only one can be shown."""
    return min(players, key=lambda count: (abs(count - wanted), count))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def one_line(text: str) -> str:
    """Put a text on one line, with nothing in it that could steer a terminal or reverse the text."""
    return printable(re.sub(r"[^\S\u3000]+", " ", text))


def with_article(name: str) -> str:
    """
    >>> [with_article(name) for name in ("+2", "8", "Ace", "10", "11", "UNO card")]
    ['a +2', 'an 8', 'an Ace', 'a 10', 'an 11', 'a UNO card']
    """
    return f"{'an' if VOWEL_SOUND.match(name) else 'a'} {name}"


def named(name: str) -> str:
    return f"“{name}”"


def player(name: str, title: str = "Player") -> str:
    """Write a name so that it can be the subject of a sentence.

    >>> [f"{player(name)} wins" for name in ("mia", "me", "2")]
    ['mia wins', 'Player “me” wins', 'Player 2 wins']
    """
    return f"{title} {named(name)}" if name.lower() in PRONOUNS else f"{title} {name}" if name.isdigit() else name


def brief(name: str) -> str:
    """Shorten a name enough for a figure's title."""
    return name if len(name) <= 64 else f"{name[:30]}…{name[-30:]}"


def seat(place: int, seats: int) -> str:
    return "the first seat" if place == 1 else "the dealer" if place == seats else f"seat {place}"


def slot_minutes(slot: "Slot") -> str:
    return many(span(f"{slot.shortest or slot.longest:,g}", f"{slot.longest:,g}"), "minute")


def a_slot(slot: "Slot") -> str:
    """
    >>> from unosim.stats.figures import Slot
    >>> a_slot(Slot(20)), a_slot(Slot(8)), a_slot(Slot(18)), a_slot(Slot(180)), a_slot(Slot(15, 10))
    ('a 20-minute slot', 'an 8-minute slot', 'an 18-minute slot', 'a 180-minute slot', 'a slot of 10 to 15 minutes')
    """
    return f"a slot of {slot_minutes(slot)}" if slot.shortest else with_article(f"{slot.longest:,g}-minute slot")
