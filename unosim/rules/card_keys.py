"""The keys that are named after a card, a colour or a side: `cards.tax.points`, `deck.red.7`, `back.pairs`.

The `cards.ID.field` keys define cards, over the bundled ones.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from unosim.cards.deck import GROUPS, MAX_CARDS, MAX_COLOURS, MAX_KINDS, Card
from unosim.cards.effects import MAX_EFFECTS, MAX_NUMBER, SAME_COLOUR, Action, Effect
from unosim.errors import InputError, KeyMistake, RulesConflict, near_miss, quoted
from unosim.reading import COMMA, bundled, plain_name, plain_signs
from unosim.reading.toml import read_toml
from unosim.rules.effects import BLACK_ONLY, check_together, check_when_drawn, effect_text, read_effect, with_amount
from unosim.rules.values import MAX_TEXT, Key, ListKey, TextKey, Value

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


def _tidy_effects(check: Callable[[Sequence[Effect]], None], texts: Sequence[str]) -> tuple[str, ...]:
    effects = [read_effect(effect) for text in texts for effect in COMMA.split(text) if effect.strip()]
    check(effects)
    return tuple(effect_text(effect, as_written=True) for effect in effects)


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
    "black": Key("The card has no colour, and matches anything.", kind=bool),
    "does": ListKey(
        "The card's effects, in order.", high=MAX_EFFECTS, kind=tuple, tidy=partial(_tidy_effects, check_together)
    ),
    "amount": Key("It replaces the first number or range in `does`.", 1, MAX_NUMBER),
    "when_drawn": ListKey(
        "What happens when a seat draws the card for its turn.",
        high=MAX_EFFECTS,
        kind=tuple,
        tidy=partial(_tidy_effects, check_when_drawn),
    ),
    "also_matches": ListKey(
        "The cards whose symbols this one has too.",
        high=MAX_KINDS,
        kind=tuple,
        tidy=lambda ids: sorted({*map(as_word, ids)}),
    ),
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


DECK_WORDS = frozenset({*SHARED_BY_SIDES, "zero", "number", "colour_names", "pairs"})
SCRIPT_WORDS = frozenset(
    """any coloured black number zero seven action penalty bluff same_colour same_symbol most_points linked pair
    longest_colour shortest_colour next_lacks next_holds next_unlikely scarce_colour scarce_symbol partner_colour
    opponent partner next previous fewest_cards most_cards coin unseen suspect cleared colour peek swap
    biggest_penalty smallest_penalty prefer avoid hold if and not""".split()  # noqa: SIM905
)
"""No card may have these ids. Never add one: an id wins over a newer word, so that a card file stays good."""


@dataclass(frozen=True)
class Definition:
    """A card's fields as a file has them."""

    id: str
    name: str
    black: bool = False
    does: tuple[str, ...] = ()
    points: int | str | None = None
    restricted: bool = False
    may_finish: bool = True
    amount: int | None = None
    when_drawn: tuple[str, ...] = ()
    also_matches: tuple[str, ...] = ()

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        written = tuple(map(read_effect, self.does))
        return with_amount(written, self.amount) if self.amount else written

    @cached_property
    def effects_when_drawn(self) -> tuple[Effect, ...]:
        return tuple(map(read_effect, self.when_drawn))

    @property
    def first_numbered(self) -> Effect | None:
        """Return the effect whose number `amount` replaces."""
        return next((it for effect in self.effects for it in effect.outcomes if it.shows_number), None)

    def value(self, field: str) -> Value | None:
        """Return what a field amounts to, however it was written. A range is no amount."""
        if field == "amount":
            return first.number if (first := self.first_numbered) and not first.spread else None
        return tuple(effect_text(read_effect(text)) for text in self.does) if field == "does" else getattr(self, field)

    @property
    def worth(self) -> int | str:
        """Return its points, or the name of the `score.*` key that has them."""
        return ("black" if self.black else "action") if self.points is None else self.points

    def card(self, scores: Mapping[str, int]) -> Card:
        points = scores[self.worth] if isinstance(self.worth, str) else self.worth
        rulings = self.restricted, self.may_finish, self.effects_when_drawn, self.also_matches
        return Card(self.id, self.name, self.black, self.effects, points, *rulings)

    def by_key(self) -> dict[str, Value]:
        """Return every field, so that nothing is left to a default or to the bundled cards."""
        fields = {field: getattr(self, "worth" if field == "points" else field) for field in FIELDS}
        return {f"cards.{self.id}.{field}": value for field, value in fields.items() if value is not None}


@cache
def bundled_cards() -> dict[str, Definition]:
    """Return the bundled cards by id, in the order of their file."""
    cards = {}
    for path in bundled("cards").values():
        for card, fields in read_toml(path).values["cards"].items():
            values: dict[str, Any] = {field: FIELDS[field].read(written) for field, written in fields.items()}
            cards[card] = replace(Definition(card, card), **values)
    return cards


def define_cards(keys: Mapping[str, Any]) -> dict[str, Definition]:
    """Return the bundled cards and those that the keys define, once they are checked."""
    cards = dict(bundled_cards())
    for name, value in keys.items():
        if name.startswith("cards."):
            _, card_id, field = name.split(".")
            cards[card_id] = replace(cards.get(card_id) or Definition(card_id, card_id), **{field: value})
    for card in cards.values():
        if card is not bundled_cards().get(card.id):
            _check(card, cards)
    return cards


def field_keys(card: str, *first: str) -> list[str]:
    return [f"cards.{card}.{field}" for field in (*first, *FIELDS)]


def _check(card: Definition, cards: Mapping[str, Definition]) -> None:
    subject = f"The card {quoted(card.id)}"
    if card.id in DECK_WORDS | SCRIPT_WORDS:
        use = "a key of `[deck]` or `[back]`" if card.id in DECK_WORDS else "a word in strategy scripts"
        raise KeyMistake(f"{subject} needs another id, because that is {use}.", *field_keys(card.id))
    words = [SAME_COLOUR, *GROUPS, *cards]
    for field, effects in {"does": card.effects, "when_drawn": card.effects_when_drawn}.items():
        for effect in (outcome for written in effects for outcome in written.outcomes):
            does = f"{subject} does {quoted(effect_text(effect))}"
            if effect.cards and effect.cards not in words:
                hint = (
                    near_miss(effect.cards, words) or " Write `same_colour`, `any`, `number`, `black` or a card's id."
                )
                raise KeyMistake(
                    f"{does}, but {quoted(effect.cards)} names no cards.{hint}", *field_keys(card.id, field)
                )
            if effect.action in BLACK_ONLY and not card.black:
                raise RulesConflict(f"{does}, which needs `black = true`.", *field_keys(card.id, "does", "black"))
    if card.amount and not card.first_numbered:
        message = f"{subject} has an `amount`, but its `does` has no number for that to replace."
        raise RulesConflict(message, *field_keys(card.id, "amount", "does"))
    for other in card.also_matches:
        has, keys = f"{subject} has {quoted(other)} under `also_matches`", field_keys(card.id, "also_matches")
        if other not in cards:
            raise KeyMistake(f"{has}, but no such card is defined.{near_miss(other, cards)}", *keys)
        if black := [it.id for it in (card, cards[other]) if it.black]:
            raise RulesConflict(
                f"{has}, but {quoted(black[0])} is black, and has no symbol.", *keys, *field_keys(other)
            )
    challengeable = any(effect.action in (Action.PENALTY, Action.PENALTY_UNTIL_COLOUR) for effect in card.effects)
    if card.restricted and not (card.black and challengeable):
        raise RulesConflict(
            f"{subject} is `restricted`, which is only for a black card with `penalty N` or `penalty until colour`. "
            "Set `restricted = false`.",
            *field_keys(card.id, "restricted", "does", "black"),
        )
