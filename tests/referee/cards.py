"""Cards as a person sees them, and the deck that a rule set lists."""

from collections import Counter
from typing import NamedTuple

from unosim.cards import ALL_CARDS, BLACK_NAMES, COLOUR_NAMES, card_name, cards_in

BLACK = "black"


class Card(NamedTuple):
    colour: str
    symbol: str

    @property
    def is_black(self):
        return self.colour == BLACK

    @property
    def is_number(self):
        return self.symbol.isdigit()

    def __repr__(self):
        return self.symbol if self.is_black else f"{self.colour} {self.symbol}"


WILD, WILD4, SHUFFLE_HANDS, SWAP_HANDS = (Card(BLACK, name) for name in ("Wild", "+4", "Shuffle Hands", "Swap Hands"))

CARD_OF_CODE = {
    code: Card(BLACK, card_name(code)) if code in BLACK_NAMES else Card(*card_name(code).split())
    for code in cards_in(ALL_CARDS)
}


def colours_of(rules):
    return COLOUR_NAMES[: rules["deck.colours"]]


def deck_of(rules):
    symbols = {"0": "zero", "Skip": "skip", "Reverse": "reverse", "+2": "draw2"}
    symbols |= {str(number): "number" for number in range(1, rules["deck.highest_number"] + 1)}
    keys = {Card(colour, symbol): key for colour in colours_of(rules) for symbol, key in symbols.items()}
    keys |= {WILD: "wild", WILD4: "wild4", SHUFFLE_HANDS: "shuffle_hands", SWAP_HANDS: "swap_hands"}
    return +Counter({card: rules[f"deck.{key}"] * rules["deck.copies"] for card, key in keys.items()})


def value_of(rules, card):
    if card.is_number:
        return int(card.symbol)
    if card in (SHUFFLE_HANDS, SWAP_HANDS):
        return rules["score.special"]
    return rules["score.black" if card.is_black else "score.action"]
