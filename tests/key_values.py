"""The values at which the tests try each rule key."""

from unosim.rules.keys import KEYS

NUMBERS = {
    "deck.colours": range(1, 7),
    "deck.highest_number": (1, 6, 7, 9),
    "deal.cards": (1, 5, 9),
    "stack.limit": (0, 4, 8),
    "knockout.cards": (0, 10, 25),
    "teams.size": range(1, 6),
    **dict.fromkeys(("score.action", "score.black", "score.special", "score.knockout"), (0, 35, 10_000)),
    "match.target": (1, 500, 2000),
    "limits.turns": (1, 30, 200),
}
"""Any other number is tried at its lowest three values."""

TRIED_WITH = {
    "deck.number": "deck.zero=5",
    "start.wild4": "deck.wild4=20",
    "start.wild": "deck.wild=20",
    "draw.limit": "draw-to-match",
    "stack.any_colour": "deck.draw1=2",
    "wild4.guilt": "no-bluffing",
    "play.last_card_flips": "flip",
    "score.knockout": "knockout.cards=12",
    "match.games": "match.format=chips",
}
"""These parts go before a key, so that it comes into play."""


def values_to_try(name):
    key = KEYS[name]
    if key.kind is int:
        return NUMBERS.get(name, range(key.low, key.low + 3))
    return list(key.choices) or (False, True)
