"""Cards as `cards.ID.field` keys define them, over the bundled ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from unosim.cards.deck import GROUPS, Card
from unosim.cards.effects import SAME_COLOUR, Action, Effect
from unosim.errors import near_miss, quoted
from unosim.reading import bundled
from unosim.reading.toml import read_toml
from unosim.rules.card_keys import FIELDS, SHARED_BY_SIDES, card_key
from unosim.rules.effects import BLACK_ONLY, effect_text, read_effect
from unosim.rules.mistakes import KeyMistake, RulesConflict
from unosim.rules.values import Value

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

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        return tuple(map(read_effect, self.does))

    @property
    def worth(self) -> int | str:
        """Return its points, or the name of the `score.*` key that has them."""
        return ("black" if self.black else "action") if self.points is None else self.points

    def card(self, scores: Mapping[str, int]) -> Card:
        points = scores[self.worth] if isinstance(self.worth, str) else self.worth
        return Card(self.id, self.name, self.black, self.effects, points, self.restricted, self.may_finish)

    def by_key(self) -> dict[str, Value]:
        """Return every field, so that nothing is left to a default or to the bundled cards."""
        return {f"cards.{self.id}.{field}": getattr(self, "worth" if field == "points" else field) for field in FIELDS}


@cache
def bundled_cards() -> dict[str, Definition]:
    """Return the bundled cards by id, in the order of their file."""
    keys: dict[str, Value] = {}
    for path in bundled("cards").values():
        for card, fields in read_toml(path).values["cards"].items():
            for field, written in fields.items():
                key = card_key(f"cards.{card}.{field}")
                assert key is not None
                keys[key.name] = key.read(written)
    return _laid_over({}, keys)


def define_cards(keys: Mapping[str, Value]) -> dict[str, Definition]:
    """Return the bundled cards and those that the keys define, once they are checked."""
    cards = _laid_over(bundled_cards(), keys)
    for card in cards.values():
        if card is not bundled_cards().get(card.id):
            _check(card, cards)
    return cards


def field_keys(card: str, *first: str) -> list[str]:
    return [f"cards.{card}.{field}" for field in (*first, *FIELDS)]


def _laid_over(known: Mapping[str, Definition], keys: Mapping[str, Any]) -> dict[str, Definition]:
    cards = dict(known)
    for name, value in keys.items():
        if name.startswith("cards."):
            _, card, field = name.split(".")
            cards[card] = replace(cards.get(card) or Definition(card, card), **{field: value})
    return cards


def _check(card: Definition, ids: Iterable[str]) -> None:
    subject = f"The card {quoted(card.id)}"
    if card.id in DECK_WORDS | SCRIPT_WORDS:
        use = "a key of `[deck]` or `[back]`" if card.id in DECK_WORDS else "a word in strategy scripts"
        raise KeyMistake(f"{subject} needs another id, because that is {use}.", *field_keys(card.id))
    words = [SAME_COLOUR, *GROUPS, *ids]
    for effect in card.effects:
        does = f"{subject} does {quoted(effect_text(effect))}"
        if effect.cards and effect.cards not in words:
            hint = near_miss(effect.cards, words) or " Write `same_colour`, `any`, `number`, `black` or a card's id."
            raise KeyMistake(f"{does}, but {quoted(effect.cards)} names no cards.{hint}", *field_keys(card.id, "does"))
        if effect.action in BLACK_ONLY and not card.black:
            raise RulesConflict(f"{does}, which needs `black = true`.", *field_keys(card.id, "does", "black"))
    challengeable = any(effect.action in (Action.PENALTY, Action.PENALTY_UNTIL_COLOUR) for effect in card.effects)
    if card.restricted and not (card.black and challengeable):
        raise RulesConflict(
            f"{subject} is `restricted`, which is only for a black card with `penalty N` or `penalty until colour`. "
            "Set `restricted = false`.",
            *field_keys(card.id, "restricted", "does", "black"),
        )
