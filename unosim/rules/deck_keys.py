"""The `deck.*`, `back.*` and `cards.*` keys are checked here, and made into a deck."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from unosim.cards.deck import GROUPS, MAX_CARDS, MAX_KINDS, NUMBER_IDS, Card, Deck, Kind, Side
from unosim.cards.effects import SAME_COLOUR, Action, Effect
from unosim.errors import KeyMistake, RulesConflict, WrongTotal, near_miss, near_miss_or_list, quoted
from unosim.rules.card_keys import BACK, DECK_WORDS, FIELDS, FRONT, SCRIPT_WORDS, SIDES, as_word, bundled_cards
from unosim.rules.effects import effect_text, read_effect
from unosim.rules.values import Value

DEFAULTS = {field: key.off for field, key in FIELDS.items()}


@lru_cache(maxsize=8192)  # a whole sweep
def shared_deck_keys(*items: tuple[str, Value]) -> "DeckKeys":
    """Return one object for equal keys, so that thousands of rule sets make their deck once."""
    return DeckKeys(dict(items))


class DeckKeys:
    """The keys that make a deck, checked and resolved."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self.keys, self._numbers_above_zero = keys, NUMBER_IDS[1 : keys["deck.highest_number"] + 1]
        written = {card: dict(fields) for card, fields in bundled_cards().items()}
        for name in self._keys_of("cards"):
            _, card, field = name.split(".")
            written.setdefault(card, {})[field] = keys[name]
        self.definitions = {card: _with_defaults(card, fields) for card, fields in written.items()}
        """It has every field of the bundled cards and the defined ones, with or without copies."""
        self.cards = {card: self._card(card, **fields) for card, fields in self.definitions.items()}
        for card, fields in written.items():
            if fields != bundled_cards().get(card):
                self._check_card(self.cards[card])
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

    def __reduce__(self) -> tuple[object, ...]:
        return shared_deck_keys, tuple(self.keys.items())

    @cached_property
    def scored_by(self) -> dict[str, str]:
        """Name the `score.*` key of each card in the deck that takes its points from one."""
        worths = {card: self.definitions[card]["points"] for card in self.deck.cards}
        return {card: f"score.{worth}" for card, worth in worths.items() if isinstance(worth, str)}

    def value(self, name: str) -> Value | None:
        """Return what a key is, or amounts to if it is not set. None means that any value would change the deck."""
        match name.split("."):
            case ["cards", card, "points"] if card in self.cards:
                return self.cards[card].points
            case ["cards", card, "amount"] if card in self.cards:
                first = _first_numbered(self.cards[card])
                return first.number if first and not first.spread else None
            case ["cards", card, "does"] if card in self.cards:
                return tuple(effect_text(read_effect(text)) for text in self.definitions[card]["does"])
            case ["cards", card, field]:
                return self.definitions.get(card, {}).get(field)
            case [side, *_] if side not in self.sides:
                return None
            case [side, "colour_names"]:
                return self._colour_names(side)
            case [_, "pairs"]:
                return tuple(self.keys.get(name, ()))
            case [side, card]:
                return self._count(side, card)
            case [side, colour, "number"] if name not in self.keys:
                counts = {self._count(side, card) for card in self._numbers_above_zero}
                return counts.pop() if len(counts) == 1 else None
            case [side, colour, card]:
                return self._count(side, card, colour)
        return None

    def _keys_of(self, section: str) -> list[str]:
        return [name for name in self.keys if name.startswith(f"{section}.")]

    def _card(self, card: str, does: Any, when_drawn: Any, amount: int | None, points: Any, **as_written: Any) -> Card:
        """Make a card from its fields. Its `points` may name a `score.*` key."""
        laid, drawn = tuple(map(read_effect, does)), tuple(map(read_effect, when_drawn))
        laid = _with_amount(laid, amount) if amount else laid
        return Card(card, does=laid, when_drawn=drawn, points=self.keys.get(f"score.{points}", points), **as_written)

    def _check_card(self, card: Card) -> None:
        subject, words = f"The card {quoted(card.id)}", [SAME_COLOUR, *GROUPS, *self.cards]
        if card.id in DECK_WORDS | SCRIPT_WORDS:
            use = "a key of `[deck]` or `[back]`" if card.id in DECK_WORDS else "a word in strategy scripts"
            raise KeyMistake(f"{subject} needs another id, because that is {use}.", *_field_keys(card.id))
        for effect in card.outcomes:
            does = f"{subject} does {quoted(effect_text(effect))}"
            keys = _field_keys(card.id, "does" if any(effect in it.outcomes for it in card.does) else "when_drawn")
            if effect.cards and effect.cards not in words:
                hint = near_miss(effect.cards, words) or " Write `same_colour`, `any`, `number`, `black` or an id."
                raise KeyMistake(f"{does}, but {quoted(effect.cards)} names no cards.{hint}", *keys)
            if effect.action in (Action.PENALTY_UNTIL_COLOUR, Action.ROULETTE) and not card.black:
                raise RulesConflict(f"{does}, which needs `black = true`.", *keys)
        if self.definitions[card.id]["amount"] and not _first_numbered(card):
            message = f"{subject} has an `amount`, but its `does` has no number for that to replace."
            raise RulesConflict(message, *_field_keys(card.id, "amount", "does"))
        for other in card.also_matches:
            has, keys = f"{subject} has {quoted(other)} under `also_matches`", _field_keys(card.id, "also_matches")
            if other not in self.cards:
                raise KeyMistake(f"{has}, but no such card is defined.{near_miss(other, self.cards)}", *keys)
            if black := [quoted(it.id) for it in (card, self.cards[other]) if it.black]:
                raise RulesConflict(f"{has}, but {black[0]} is black, and has no symbol.", *keys, *_field_keys(other))
        if card.restricted and not (card.black and card.actions & {Action.PENALTY, Action.PENALTY_UNTIL_COLOUR}):
            raise RulesConflict(
                f"{subject} is `restricted`, which is only for a black card with `penalty N` or "
                "`penalty until colour`. Set `restricted = false`.",
                *_field_keys(card.id, "restricted", "does", "black"),
            )

    def _colour_names(self, side: str) -> tuple[str, ...]:
        return tuple(self.keys.get(f"{side}.colour_names", self.keys["deck.colour_names"]))

    def _colours(self, side: str) -> dict[str, int]:
        names, needed = self._colour_names(side), self.keys["deck.colours"]
        if len(names) < needed:
            key = f"{side}.colour_names"
            raise RulesConflict(f"`{key}` names {len(names)} of the {needed} colours in `deck.colours`.", key)
        return {as_word(name): place for place, name in enumerate(names)}

    def _check_colour_names(self) -> None:
        for side, colours in self.colours.items():
            for word in colours:
                # A bundled card without copies does not count, so that bundling another never spoils a file.
                if word in self.deck.cards or (word in self.cards and word not in bundled_cards()):
                    message = f"The card {quoted(word)} and a colour have the same name. Give one of them another."
                    raise KeyMistake(message, *_field_keys(word), f"{side}.colour_names")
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
        return next((int(self.keys[name]) for name in names if name in self.keys), 0)

    def _side(self, side: str) -> Side:
        packs, names = self.keys["deck.copies"], self._colour_names(side)[: self.keys["deck.colours"]]
        counted = {*NUMBER_IDS, *(name.rpartition(".")[2] for name in self._keys_of(side))}
        words, kinds = list(map(as_word, names)), []
        for card in (card for card in self.cards.values() if card.id in counted):
            for place, colour in [(None, None)] if card.black else enumerate(words):
                kinds.append(Kind(card, place, packs * self._count(side, card.id, colour)))
        return Side.of(names, kinds)

    def _check_sizes(self, sides: tuple[Side, ...]) -> None:
        for name, side in zip(self.sides, sides, strict=True):
            subject, keys = f"The `{name}.*` keys make", self._keys_of(name)
            if side.size > MAX_CARDS:
                raise WrongTotal(f"{subject} {side.size:,} cards, and a deck holds at most {MAX_CARDS}.", *keys)
            if len(side.kinds) > MAX_KINDS:
                message = f"{subject} {len(side.kinds)} kinds of card, and a side holds at most {MAX_KINDS}."
                raise WrongTotal(f"{message} A coloured card is one kind in each colour.", *keys)
            if side.size != sides[0].size:
                message = f"The `deck.*` keys make {sides[0].size} cards and the `back.*` keys {side.size}"
                raise WrongTotal(f"{message}, but both sides must hold equally many.", *keys, *self._keys_of(FRONT))

    def _pairs(self, sides: tuple[Side, ...]) -> tuple[tuple[tuple[int, int], ...], tuple[str, ...]]:
        """Return the printed cards, and the pairs that are dropped because a face has run out."""
        listed = [(pair, self._face(FRONT, pair), self._face(BACK, pair)) for pair in self.keys.get("back.pairs", ())]
        left = [{(it.colour, it.card.id): [at] * it.copies for at, it in enumerate(side.kinds)} for side in sides]
        pairs, dropped = [], []
        for pair, front, back in listed * self.keys["deck.copies"]:
            if left[0].get(front) and left[1].get(back):
                pairs.append((left[0][front].pop(), left[1][back].pop()))
            else:
                dropped.append(pair)
        return tuple(pairs), tuple(dropped)

    def _face(self, side: str, pair: str) -> tuple[int | None, str]:
        """Read one face of a pair, as its colour's place, or None for black, and its card's id."""
        *colour_words, card = pair.split(" / ")[SIDES.index(side)].split()
        colour, subject = "_".join(colour_words), f"Under `back.pairs`, {quoted(pair)}"
        self._check_face(side, colour, card, "back.pairs", subject)
        if not (colour or self.cards[card].black):
            raise KeyMistake(f"{subject} gives no colour to the card {quoted(card)}.", "back.pairs", *_field_keys(card))
        return self.colours[side].get(colour), card


def _with_defaults(card: str, fields: Mapping[str, Value]) -> dict[str, Any]:
    return {**DEFAULTS, "name": card, "points": "black" if fields.get("black") else "action", **fields}


def _field_keys(card: str, *first: str) -> list[str]:
    return [f"cards.{card}.{field}" for field in (*first, *FIELDS)]


def _first_numbered(card: Card) -> Effect | None:
    """Return the effect whose number `amount` replaces."""
    return next((it for effect in card.does for it in effect.outcomes if it.shows_number), None)


def _with_amount(effects: Sequence[Effect], amount: int) -> tuple[Effect, ...]:
    """Put this number in place of the first one that is written, if there is one."""
    for place, effect in enumerate(effects):
        if any(outcome.shows_number for outcome in effect.outcomes):
            options = _with_amount(effect.options, amount)
            changed = replace(effect, options=options) if options else replace(effect, number=amount, spread=0)
            return (*effects[:place], changed, *effects[place + 1 :])
    return tuple(effects)


def plays_alike(one: Card, other: Card) -> bool:
    return replace(one, name=other.name, points=other.points) == other
