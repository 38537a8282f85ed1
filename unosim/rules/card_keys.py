"""The keys that are named after a card, a colour or a side: `cards.tax.points`, `deck.red.7`, `back.pairs`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from unosim.cards.deck import MAX_CARDS, MAX_COLOURS
from unosim.cards.effects import MAX_EFFECTS
from unosim.errors import InputError, quoted
from unosim.reading import plain_name, plain_signs
from unosim.rules.effects import check_together, effect_text, read_effect
from unosim.rules.values import MAX_TEXT, Key, ListKey, TextKey

MAX_POINTS = 10_000
SIDES = FRONT, BACK = "deck", "back"
SHARED_BY_SIDES = ("colours", "highest_number", "copies")
SCORES = ("action", "black", "special")
ID = re.compile(r"[^\W_]\w{0,39}")


def as_word(name: str) -> str:
    """Spell an id or a colour's name as keys do.

    >>> as_word("Light Blue")
    'light_blue'
    """
    return "_".join(plain_name(name).split())


def _tidy_effects(texts: Sequence[str]) -> tuple[str, ...]:
    effects = [read_effect(effect) for text in texts for effect in re.split("[,，]", text) if effect.strip()]
    check_together(effects)
    return tuple(map(effect_text, effects))


def _tidy_colours(names: Sequence[str]) -> tuple[str, ...]:
    words = [as_word(name) for name in names]
    for name, word in zip(names, words, strict=True):
        if not 0 < len(word) <= MAX_TEXT:
            raise InputError(f"a name has 1 to {MAX_TEXT} characters.")
        if words.count(word) > 1:
            raise InputError(f"two colours are called {quoted(name)}.")
    return tuple(names)


def _tidy_pairs(pairs: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(_tidy_pair, pairs))


@lru_cache(maxsize=4096)
def _tidy_pair(pair: str) -> str:
    faces = [face.split() for face in plain_name(pair).split("/")]
    if len(faces) != len(SIDES) or not all(faces):
        raise InputError(f"{quoted(pair)} is no pair. Write the front and then the back, like `red 1 / pink 3`.")
    return " / ".join(" ".join(face) for face in faces)


FIELDS = {
    "name": TextKey("What reports and replays call the card.", kind=str),
    "black": Key("The card has no colour, and matches anything.", kind=bool),
    "does": ListKey("The card's effects, in order.", high=MAX_EFFECTS, kind=tuple, tidy=_tidy_effects),
    "points": Key("The card's points, or their `score.*` key.", 0, MAX_POINTS, words=SCORES),
    "restricted": Key("`wild4.restriction` applies to the card.", kind=bool),
    "may_finish": Key("The card may be laid as a seat's only card.", kind=bool),
}


@lru_cache(maxsize=4096)
def card_key(typed: str) -> Key | None:
    """Find the key that `typed` spells. Whether its card and its colour exist depends on the other keys."""
    words = [as_word(word) for word in plain_signs(typed).split(".")]
    name = ".".join(words)
    match words:
        case ["cards", card, field] if ID.fullmatch(card) and field in FIELDS:
            return replace(FIELDS[field], name=name)
        case ["deck" | "back", "colour_names"]:
            return ListKey("What the colours are called.", 0, MAX_COLOURS, name=name, kind=tuple, tidy=_tidy_colours)
        case ["back", "pairs"]:
            return ListKey("The two faces of each printed card.", 0, MAX_CARDS, name=name, kind=tuple, tidy=_tidy_pairs)
        case ["deck" | "back", card] if ID.fullmatch(card) and card not in (*SHARED_BY_SIDES, "pairs"):
            return Key("Copies in each colour, or in all for a black card.", 0, MAX_CARDS, name=name)
        case ["deck" | "back", colour, "zero"] if colour:
            return card_key(f"{words[0]}.{colour}.0")
        case ["deck" | "back", colour, card] if colour and ID.fullmatch(card):
            return Key("Copies in this colour.", 0, MAX_CARDS, name=name)
    return None
