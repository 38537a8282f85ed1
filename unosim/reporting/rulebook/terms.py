"""What the rules call a deck's cards: by their own names, or by what they share if they are many."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass

from unosim.cards.deck import Card
from unosim.cards.effects import MOVES, Action
from unosim.errors import join_words
from unosim.rules.card_keys import bundled_cards
from unosim.rules.keys import Rules
from unosim.strategy.relevance import DeckContents
from unosim.wording.phrases import capital, with_article

MAX_CARDS_NAMED = 2


def plural(name: str) -> str:
    """Put a card's name in the plural.

    >>> [plural(name) for name in ("+2", "Skip", "Tax", "Swap Hands", "税")]
    ['+2s', 'Skips', 'Tax cards', 'Swap Hands cards', '税 cards']
    """
    return f"{name}s" if re.fullmatch(r"\+?\d+|[A-Za-z]*[a-gi-nprtw]", name) else f"{name} cards"


def only_reverses(card: Card) -> bool:
    """Such a start card lets the dealer start, under `start.card=official`."""
    return card.actions & MOVES == {Action.REVERSE} and not card.has_penalty


def reading_order(card: Card) -> tuple[bool, bool, int, bool, int]:
    """Sort coloured cards first: the numbers, then other plain ones by their points."""
    number = int(card.name) if card.name.isdecimal() and not card.black else card.number
    return card.black, number is None, number or 0, not card.is_plain, card.points if card.is_plain else 0


@dataclass(frozen=True)
class Term:
    """Some cards, to fill into a sentence: `{term}` is "+2 or +4", `{term.a}` "a +2 or +4". False if there are none."""

    cards: tuple[Card, ...]
    in_general: str = ""
    """This stands in for a long list of names."""

    def __bool__(self) -> bool:
        return bool(self.cards)

    def __str__(self) -> str:
        names = list(dict.fromkeys(card.name for card in self.cards))
        return self.in_general if self.in_general and len(names) > MAX_CARDS_NAMED else join_words(names)

    @property
    def a(self) -> str:
        return with_article(str(self))

    @property
    def opening(self) -> str:
        """Return the words for the start of a sentence."""
        return capital(self.a)


class Terms:
    """The groups of cards that rules speak of, on either side of the deck."""

    def __init__(self, rules: Rules) -> None:
        self.deck, self.names = DeckContents(rules), {card.id: card.name for card in rules.deck_keys.cards.values()}
        self.can_have_two_players = not rules.has_teams or rules.seats_can_leave
        of_uno = {card.get("name") for card in bundled_cards().values() if card.get("black") or card.get("does")}
        self.call = "UNO" if any(card.name in of_uno for card in rules.deck.cards.values()) else '"last card"'
        """A player with one card calls this. It is "UNO" only if the deck has one of UNO's own action cards."""
        self.cards = tuple(sorted(rules.deck.cards.values(), key=reading_order))
        self.black = self.where(lambda card: card.black, "black card")
        self.coloured_penalty = self.where(lambda card: card.penalty and not card.black, "coloured penalty card")
        self.black_penalty = self.where(lambda card: card.penalty and card.black, "black penalty card")
        self.restricted = self.where(lambda card: card.restricted)
        self.seven_zero = Term(rules.seven_zero_cards)
        numbers_are_plain = all(card.is_plain == card.id.isdigit() == card.name.isdigit() for card in self.cards)
        self.plain = "number" if numbers_are_plain else "plain card"

    def where(self, test: Callable[[Card], object], in_general: str = "") -> Term:
        return Term(tuple(filter(test, self.cards)), in_general)

    def doing(self, actions: Container[Action], in_general: str = "") -> Term:
        return self.where(lambda card: any(it.action in actions for it in (*card.does, *card.outcomes)), in_general)
