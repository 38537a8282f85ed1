"""The keys that are named after a card, a colour or a side: `cards.tax.points`, `deck.red.7`, `back.pairs`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from unosim.cards.deck import MAX_CARDS, MAX_COLOURS, MAX_KINDS
from unosim.cards.effects import DRAWS, MAX_EFFECTS, MAX_NUMBER, PENALTIES, SAME_COLOUR, Action, Effect
from unosim.errors import InputError, join_words, quoted
from unosim.reading import COMMA, bundled, plain_name, plain_signs
from unosim.reading.toml import read_toml
from unosim.rules.effects import effect_text, read_effect
from unosim.rules.values import MAX_TEXT, Key, ListKey, TextKey, Value

MAX_POINTS = 10_000
SIDES = FRONT, BACK = "deck", "back"
SHARED_BY_SIDES = ("colours", "highest_number", "copies")
ID = re.compile(r"[^\W_]\w{0,39}")
DECK_WORDS = frozenset({*SHARED_BY_SIDES, "zero", "number", "colour_names", "pairs"})
SCRIPT_WORDS = frozenset(
    """any coloured black number zero seven action penalty bluff same_colour same_symbol most_points linked pair
    longest_colour shortest_colour next_lacks next_holds next_unlikely scarce_colour scarce_symbol partner_colour
    opponent partner next previous fewest_cards most_cards coin unseen suspect cleared colour peek swap
    biggest_penalty smallest_penalty prefer avoid hold if and not""".split()  # noqa: SIM905
)
"""No card may have these ids. Never add one: an id wins over a newer word, so that a card file stays good."""


def as_word(name: str) -> str:
    """Spell an id or a colour's name as keys do.

    >>> as_word("Light Blue")
    'light_blue'
    """
    return "_".join(plain_name(name).split())


def _tidy_effects(texts: Sequence[str]) -> list[str]:
    """Refuse effects that cannot share a card, or not in this order."""
    effects = [read_effect(effect) for text in texts for effect in COMMA.split(text) if effect.strip()]
    if len(effects) > MAX_EFFECTS:
        raise InputError(f"a card has at most {MAX_EFFECTS} effects, not {len(effects):,}.")
    rivals = [effect for effect in effects if effect.action in {*PENALTIES, Action.FLIP}]
    if len(rivals) > 1:
        raise InputError(
            f"{listed_effects(rivals[:2])} cannot share a card, which has at most one of `penalty N`, "
            "`penalty until colour`, `roulette` and `flip`."
        )
    answers = [effect for effect in effects if effect.action in (Action.BLOCK, Action.REFLECT)]
    if len(answers) > 1:
        raise InputError(f"{listed_effects(answers[:2])} cannot share a card, because each must come first.")
    if answers and effects[0] != answers[0]:
        raise InputError(f"{listed_effects(answers)} must come first.")
    actions = [effect.action for effect in effects]
    if Action.FLIP in actions[:-1]:
        raise InputError("`flip` must come last.")
    if Action.ROULETTE in actions and any(it.cards == SAME_COLOUR for effect in effects for it in effect.outcomes):
        raise InputError("`roulette` and `same_colour` cannot share a card, because its player names no colour.")
    return [effect_text(effect, as_written=True) for effect in effects]


def _tidy_draws(texts: Sequence[str]) -> Iterator[str]:
    for text in _tidy_effects(texts):
        effect = read_effect(text)
        if effect.action in (Action.CHOOSE, Action.ROLL) or effect.outcomes[0].action not in DRAWS:
            raise InputError(f"`{text}` cannot happen on a draw. Only `draws` can, with or without `if`.")
        yield text


def listed_effects(effects: Sequence[Effect]) -> str:
    return join_words([quoted(effect_text(effect)) for effect in effects], "and")


def _tidy_colours(names: Sequence[str]) -> tuple[str, ...]:
    words = [as_word(name) for name in names]
    for name, word in zip(names, words, strict=True):
        if not 0 < len(word) <= MAX_TEXT:
            raise InputError(f"a name has 1 to {MAX_TEXT} characters.")
        if words.count(word) > 1:
            raise InputError(f"two colours are called {quoted(name)}.")
    return tuple(names)


def _tidy_pairs(pairs: Sequence[str]) -> Iterator[str]:
    for pair in pairs:
        faces = [" ".join(face.split()) for face in plain_name(pair).split("/")]
        if len(faces) != len(SIDES) or not all(faces):
            raise InputError(f"{quoted(pair)} is no pair. Write the front and then the back, like `red 1 / pink 3`.")
        yield " / ".join(faces)


FIELDS = {
    "name": TextKey("What reports and replays call the card.", kind=str),
    "black": Key("The card has no colour, and matches anything.", kind=bool, off=False),
    "does": ListKey("The card's effects, in order.", high=MAX_EFFECTS, tidy=_tidy_effects),
    "amount": Key("It replaces the first number or range in `does`.", 1, MAX_NUMBER),
    "when_drawn": ListKey("What happens when a seat draws the card for its turn.", high=MAX_EFFECTS, tidy=_tidy_draws),
    "also_matches": ListKey(
        "The cards whose symbols this one has too.", high=MAX_KINDS, tidy=lambda ids: sorted({*map(as_word, ids)})
    ),
    "points": Key("The card's points, or their `score.*` key.", 0, MAX_POINTS, words=("action", "black", "special")),
    "restricted": Key("`wild4.restriction` applies to the card.", kind=bool, off=False),
    "may_finish": Key("The card may be laid as a seat's only card.", kind=bool, off=True),
}


def card_key(typed: str) -> Key | None:
    """Find the key that `typed` spells. Whether its card and its colour exist depends on the other keys."""
    words = [as_word(word) for word in plain_signs(typed).split(".")]
    name = ".".join(words)
    match words:
        case ["cards", card, field] if ID.fullmatch(card) and field in FIELDS:
            return replace(FIELDS[field], name=name)
        case ["deck" | "back", "colour_names"]:
            return ListKey("What the colours are called.", 0, MAX_COLOURS, name=name, tidy=_tidy_colours)
        case ["back", "pairs"]:
            return ListKey("The two faces of each printed card.", 0, MAX_CARDS, name=name, tidy=_tidy_pairs)
        case ["deck" | "back", card] if ID.fullmatch(card) and card not in (*SHARED_BY_SIDES, "pairs"):
            return Key("Copies in each colour, or in all for a black card.", 0, MAX_CARDS, name=name)
        case ["deck" | "back", colour, "zero"] if colour:
            return card_key(f"{words[0]}.{colour}.0")
        case ["deck" | "back", colour, card] if colour and ID.fullmatch(card):
            return Key("Copies in this colour.", 0, MAX_CARDS, name=name)
    return None


@cache
def bundled_cards() -> dict[str, dict[str, Value]]:
    """Return the fields that each bundled card sets, by id, in the order of their file."""
    return {
        card: {field: FIELDS[field].read(written) for field, written in fields.items()}
        for path in bundled("cards").values()
        for card, fields in read_toml(path).values["cards"].items()
    }
