"""The `deck.*`, `back.*` and `cards.*` keys are checked here, and made into a deck."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from unosim.cards.deck import MAX_CARDS, MAX_KINDS, NUMBER_IDS, Card, Deck, Kind, Side
from unosim.errors import KeyMistake, RulesConflict, WrongTotal, near_miss, near_miss_or_list, quoted
from unosim.rules.card_keys import (
    BACK,
    DECK_WORDS,
    FRONT,
    SCORES,
    SIDES,
    as_word,
    bundled_cards,
    define_cards,
    field_keys,
)
from unosim.rules.values import Value


class DeckKeys:
    """The keys that make a deck, checked and resolved. Rule sets with the same ones share this."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self._keys = keys
        self.definitions = define_cards(keys)
        """It has the bundled cards and the defined ones, with or without copies."""
        scores = {score: keys[f"score.{score}"] for score in SCORES}
        self.cards: dict[str, Card] = {card.id: card.card(scores) for card in self.definitions.values()}
        self.sides = SIDES if self._keys_of(BACK) else SIDES[:1]
        self.colours = {side: self._colours(side) for side in self.sides}
        """It has the place of each named colour, by its word. Only the first `deck.colours` are in the deck."""
        for name in (*self._keys_of(FRONT), *self._keys_of(BACK)):
            side, *colour, card = name.split(".")
            self._check_face(side, "".join(colour), card, name, quoted(name), ["number"] if colour else DECK_WORDS)
        sides = tuple(map(self._side, self.sides))
        self._check_sizes(sides)
        pairs, self.dropped_pairs = self._pairs(sides)
        self.deck = Deck(sides, pairs)
        self._check_colour_names()

    @cached_property
    def deck_hash(self) -> int:
        return hash(self.deck)

    @cached_property
    def scored_by(self) -> dict[str, str]:
        """Name the `score.*` key of each card in the deck that takes its points from one."""
        worths = {card: self.definitions[card].worth for card in self.deck.cards}
        return {card: f"score.{worth}" for card, worth in worths.items() if isinstance(worth, str)}

    def value(self, name: str) -> Value | None:
        """Return what a key is, or amounts to if it is not set. None means that any value would change the deck."""
        match name.split("."):
            case ["cards", card, field] if card in self.cards:
                return self.cards[card].points if field == "points" else self.definitions[card].value(field)
            case [side, *_] if side not in self.sides:
                return None
            case [side, "colour_names"]:
                return self._colour_names(side)
            case [_, "pairs"]:
                return tuple(self._keys.get(name, ()))
            case [side, card]:
                return self._count(side, card)
            case [side, colour, "number"] if name not in self._keys:
                counts = {self._count(side, card) for card in self._numbers_above_zero}
                return counts.pop() if len(counts) == 1 else None
            case [side, colour, card]:
                return self._count(side, card, colour)
        return None

    @property
    def _numbers_above_zero(self) -> tuple[str, ...]:
        return NUMBER_IDS[1 : self._keys["deck.highest_number"] + 1]

    def _keys_of(self, side: str) -> list[str]:
        return [name for name in self._keys if name.startswith(f"{side}.")]

    def _colour_names(self, side: str) -> tuple[str, ...]:
        return tuple(self._keys.get(f"{side}.colour_names", self._keys["deck.colour_names"]))

    def _colours(self, side: str) -> dict[str, int]:
        names, needed = self._colour_names(side), self._keys["deck.colours"]
        if len(names) < needed:
            key = f"{side}.colour_names"
            raise RulesConflict(f"`{key}` names {len(names)} of the {needed} colours in `deck.colours`.", key)
        return {as_word(name): place for place, name in enumerate(names)}

    def _check_colour_names(self) -> None:
        for side, colours in self.colours.items():
            for word in colours:
                # A bundled card without copies does not count, so that bundling another never spoils a file.
                if word in self.deck.cards or (word in self.cards and word not in bundled_cards()):
                    raise KeyMistake(
                        f"The card {quoted(word)} and a colour have the same name. Give one of them another.",
                        *field_keys(word),
                        f"{side}.colour_names",
                    )
                if word in DECK_WORDS:
                    message = f"A colour cannot be called {quoted(word)}, which is a key of `[deck]` or `[back]`."
                    raise KeyMistake(message, f"{side}.colour_names")

    def _check_face(self, side: str, colour: str, card: str, key: str, subject: str, words: Iterable[str] = ()) -> None:
        """Check a card's id and its colour, which may be empty, as `key` has them. The `words` may stand for an id."""
        if colour and colour not in self.colours[side]:
            hint = near_miss_or_list(colour, self.colours[side])
            raise KeyMistake(f"{subject} has {quoted(colour)}, which is no colour.{hint}", key, f"{side}.colour_names")
        if card not in (known := [*self.cards, *words]):
            hint = near_miss(card, known) or f" Define it under {quoted(f'[cards.{card}]')}."
            raise KeyMistake(f"{subject} names nothing, because no card {quoted(card)} is defined.{hint}", key)
        if colour and card in self.cards and self.cards[card].black:
            message = f"{subject} gives a colour to the black card {quoted(card)}. Leave the colour out."
            raise RulesConflict(message, key, f"cards.{card}.black")

    def _count(self, side: str, card: str, colour: str | None = None) -> int:
        """Count the copies in one pack. The narrowest key that is set wins."""
        group = "zero" if card == "0" else "number" if card in self._numbers_above_zero else card
        names = [f"{side}.{card}", f"{side}.{group}"]
        if colour is not None:
            names = [f"{side}.{colour}.{card}", f"{side}.{colour}.{group}", *names]
        return next((int(self._keys[name]) for name in names if name in self._keys), 0)

    def _side(self, side: str) -> Side:
        packs, names = self._keys["deck.copies"], self._colour_names(side)[: self._keys["deck.colours"]]
        counted = {*NUMBER_IDS, *(name.rpartition(".")[2] for name in self._keys_of(side))}
        words, kinds = list(map(as_word, names)), []
        for card in (card for card in self.cards.values() if card.id in counted):
            for place, colour in [(None, None)] if card.black else enumerate(words):
                kinds.append(Kind(card, place, packs * self._count(side, card.id, colour)))
        return Side.of(names, kinds)

    def _check_sizes(self, sides: tuple[Side, ...]) -> None:
        for name, side in zip(self.sides, sides, strict=True):
            if side.size > MAX_CARDS:
                message = f"The `{name}.*` keys make {side.size:,} cards, and a deck holds at most {MAX_CARDS}."
                raise WrongTotal(message, *self._keys_of(name))
            if len(side.kinds) > MAX_KINDS:
                raise WrongTotal(
                    f"The `{name}.*` keys make {len(side.kinds)} kinds of card, and a side holds at most {MAX_KINDS}. "
                    "A coloured card is one kind in each colour.",
                    *self._keys_of(name),
                )
        if sides[0].size != sides[-1].size:
            raise WrongTotal(
                f"The `deck.*` keys make {sides[0].size} cards and the `back.*` keys {sides[-1].size}, "
                "but both sides must hold equally many.",
                *self._keys_of(BACK),
                *self._keys_of(FRONT),
            )

    def _pairs(self, sides: tuple[Side, ...]) -> tuple[tuple[tuple[int, int], ...], tuple[str, ...]]:
        """Return the printed cards, and the pairs that are dropped because a face has run out."""
        listed = [(pair, self._face(FRONT, pair), self._face(BACK, pair)) for pair in self._keys.get("back.pairs", ())]
        places = [{(kind.colour, kind.card.id): place for place, kind in enumerate(side.kinds)} for side in sides]
        left = [Counter({(kind.colour, kind.card.id): kind.copies for kind in side.kinds}) for side in sides]
        pairs, dropped = [], []
        for pair, front, back in listed * self._keys["deck.copies"]:
            if left[0][front] and left[1][back]:
                left[0][front] -= 1
                left[1][back] -= 1
                pairs.append((places[0][front], places[1][back]))
            else:
                dropped.append(pair)
        return tuple(pairs), tuple(dropped)

    def _face(self, side: str, pair: str) -> tuple[int | None, str]:
        """Read one face of a pair, as its colour's place, or None for black, and its card's id."""
        *colour_words, card = pair.split(" / ")[SIDES.index(side)].split()
        colour, subject = "_".join(colour_words), f"Under `back.pairs`, {quoted(pair)}"
        self._check_face(side, colour, card, "back.pairs", subject)
        if not (colour or self.cards[card].black):
            raise KeyMistake(f"{subject} gives no colour to the card {quoted(card)}.", "back.pairs", *field_keys(card))
        return self.colours[side].get(colour), card
