"""What a function is shown, and where each part of that lies in a view or an observation."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.cards.deck import Deck, Kind, Side
from unosim.cards.effects import MAX_EFFECTS
from unosim.engine.interviews import MAX_SMALL, Part
from unosim.rules.keys import Rules
from unosim.strategy.behaviour import DECISIONS
from unosim.strategy.language import OPTIONS, WORDS, Decision, Options

Names: TypeAlias = tuple[str, ...]
Texts: TypeAlias = tuple[Names, Names, Names, Names]

DECISION_NAMES = tuple(DECISIONS)
CARDS, BACKS, COLOURS = int(Part.CARD_COUNT), int(Part.BACK_COUNT), int(Part.COLOUR_COUNT)
SEATED, DECISION = int(Part.SEATED), int(Part.DECISION)
COUNTED = (Part.HAND, Part.DISCARDS, Part.BACKS, Part.COULD_BE, Part.HAND_SIZES, Part.STOCK, Part.EFFECT)


def _number(part: int, kind: Callable[[Any], Any] = int) -> property:
    part = int(part)
    return property(lambda view: kind(view.cells[view.at[part]]))


def _row(part: int, length: int) -> property:
    part = int(part)
    return property(lambda view: view.cells[view.at[part] : view.at[part] + view.at[length]])


def _list(part: int, length: int = SEATED) -> property:
    """Its length changes during a game."""
    part, length = int(part), int(length)
    return property(lambda view: view.cells[view.at[part] : view.at[part] + view.cells[view.at[length]]])


def _rows(part: int, length: int) -> property:
    """It has a row for each seat."""
    part = int(part)

    def rows(view: Any) -> Any:
        start, seats, width = view.at[part], np.int64(view.cells[view.at[SEATED]]), view.at[length]
        return view.cells[start : start + seats * width].reshape((seats, width))

    return property(rows)


class Glance(NamedTuple):
    """To Numba, this is a view without the details."""

    cells: Any
    at: Any
    """Each `Part` starts here in the cells."""
    names: Any
    ids: Any
    back_names: Any
    colour_names: Any
    chance: float
    weights: Any


class View(Glance):
    """All that a seat may know as it decides. Python and Numba run the same properties."""

    __slots__ = ()

    decision = property(lambda view: DECISION_NAMES[view.cells[view.at[DECISION]]])
    options = _list(Part.OPTIONS, Part.OPTION_COUNT)
    may_pass = _number(Part.MAY_PASS, bool)
    joins = _number(Part.JOINS, bool)
    ends_run = _number(Part.ENDS_RUN, bool)
    effect = _number(Part.EFFECT)

    hand = _row(Part.HAND, CARDS)
    discards = _row(Part.DISCARDS, CARDS)
    known = _rows(Part.KNOWN, CARDS)
    backs = _rows(Part.BACKS, BACKS)

    hand_sizes = _list(Part.HAND_SIZES)
    drew_on = _list(Part.DREW_ON)
    partners = _list(Part.PARTNERS)
    in_chain = _list(Part.IN_CHAIN)
    suspects = _list(Part.SUSPECTS)
    cleared = _list(Part.CLEARED)
    lacks = _rows(Part.LACKS, COLOURS)
    could_be = _rows(Part.COULD_BE, COLOURS)
    last_colours = _rows(Part.LAST_COLOURS, COLOURS)

    top = _number(Part.TOP)
    tops = _row(Part.TOPS, CARDS)
    colour = _number(Part.COLOUR)
    colours = _row(Part.COLOURS, COLOURS)
    pending = _number(Part.PENDING)
    stock = _number(Part.STOCK)
    side = _number(Part.SIDE)
    knockout = _number(Part.KNOCKOUT)
    seven_zero = _number(Part.SEVEN_ZERO, bool)

    colour_of = _row(Part.COLOUR_OF, CARDS)
    symbol_of = _row(Part.SYMBOL_OF, CARDS)
    number_of = _row(Part.NUMBER_OF, CARDS)
    penalty_of = _row(Part.PENALTY_OF, CARDS)
    points_of = _row(Part.POINTS_OF, CARDS)
    copies = _row(Part.COPIES, CARDS)
    plain = _row(Part.PLAIN, CARDS)
    restricted = _row(Part.RESTRICTED, CARDS)
    back_colour_of = _row(Part.BACK_COLOUR_OF, BACKS)
    back_penalty_of = _row(Part.BACK_PENALTY_OF, BACKS)

    def __repr__(self) -> str:
        hand = [self.names[card] for card in np.repeat(range(len(self.hand)), self.hand)]
        colour = f", and the colour is {self.colour_names[self.colour]}" if self.colour >= 0 else ""
        pending = f" A penalty of {self.pending} is pending." if self.pending else ""
        return (
            f"Asked `{self.decision}`, with the options {options_in_words(self)}.\n"
            f"The top card is {self.names[self.top]}{colour}.{pending} The stock has {self.stock}.\n"
            f"You hold {', '.join(hand) or 'nothing'}.\n"
            f"From the next seat on, the others hold {', '.join(map(str, self.hand_sizes[1:]))}."
        )


def option_names(decision: Decision, cards: Any, colours: Any, players: int) -> dict[int, str]:
    """Name all that a decision can ever choose among."""
    options, verb = OPTIONS[decision], decision.name.lower()
    if options == Options.CARDS:
        return dict(enumerate(cards))
    if options == Options.COLOURS:
        return {colour: f"name {name}" for colour, name in enumerate(colours)}
    if options == Options.SEATS:
        return {place: f"{verb} {place}" for place in range(1, players)}
    return {word.mask.bit_length() - 1: f"{verb} {name}" for name, word in WORDS[options].items() if name != "any"}


def options_in_words(view: View) -> str:
    names = option_names(DECISIONS[view.decision], view.names, view.colour_names, len(view.hand_sizes))
    return ", ".join([*(f"{option} ({names[option]})" for option in view.options), *["`unosim.PASS`"] * view.may_pass])


class Layout(NamedTuple):
    starts: list[list[int]]
    """By side, each `Part` starts here."""
    names: list[str]
    values: NDArray[np.int16]
    """A view has these before anything is written, and an observation never has more."""


def texts_of(deck: Deck, side: int) -> Texts:
    """Return a view's `names`, `ids`, `back_names` and `colour_names`."""
    up, down = deck.sides[side], _other_side(deck, side)
    names, back_names = (tuple(map(it.name_of, range(len(it.kinds)))) for it in (up, down))
    return names, tuple(kind.card.id for kind in up.kinds), back_names, up.colour_names


def _other_side(deck: Deck, side: int) -> Side:
    return deck.sides[1 - side] if deck.is_two_sided else Side((), ())


@functools.lru_cache(maxsize=64)
def layout_of(rules: Rules, players: int, of_view: bool) -> Layout:
    """The sides of a deck share the parts that name no card or colour."""
    deck, names, values = rules.deck, list[str](), list[int]()
    starts = [[0] * len(Part) for _ in deck.sides]
    for part in list(Part)[: Part.CARD_COUNT if of_view else Part.DECISION]:
        for side, at in enumerate(starts):
            texts = texts_of(deck, side)
            labels, skipped = _labels(part, texts, players, of_view)
            at[CARDS], at[BACKS], at[COLOURS] = len(texts[0]), len(texts[2]), len(texts[3])
            if side and not of_view and labels == _labels(part, texts_of(deck, 0), players, of_view)[0]:
                at[part] = starts[0][part]
                continue
            at[part], taken = len(names) - skipped, set(names)
            named = [f"{part.name.lower()} {label}".strip() for label in labels]
            names += [f"{name} (back)" if name in taken else name for name in named]
            highest = MAX_SMALL if part == Part.PENDING else max(deck.size, MAX_EFFECTS) if part in COUNTED else 1
            values += _constants(part, rules, side) if part >= Part.KNOCKOUT else [highest] * len(labels)
    for at in starts:
        at[Part.SIGHT_SIZE] = starts[0][Part.DECISION] if of_view else len(names)
    return Layout(starts, names, np.array(values, np.int16))


def _labels(part: Part, texts: Texts, players: int, of_view: bool) -> tuple[list[str], int]:
    """Also count the cells that an observation leaves out at the start: a seat's own row is always 0."""
    cards, _, backs, colours = texts
    if part in (Part.KNOWN, Part.BACKS):
        row, first = cards if part == Part.KNOWN else backs, 0 if of_view else 1
        return [f"{place} {card}" for place in range(first, players) for card in row], first * len(row)
    if Part.LACKS <= part <= Part.LAST_COLOURS:
        return [f"{place} {colour}" for place in range(players) for colour in colours], 0
    if Part.IN_CHAIN <= part <= Part.CLEARED or part in (Part.HAND_SIZES, Part.PARTNERS, Part.DREW_ON):
        return list(map(str, range(players))), 0
    if part in (Part.DISCARDS, Part.TOPS, Part.HAND) or Part.COLOUR_OF <= part <= Part.RESTRICTED:
        return list(cards), 0
    if part == Part.OPTIONS:
        return [""] * max(len(cards), 16), 0
    others = {Part.COLOURS: colours, Part.ASKED: DECISION_NAMES, Part.BACK_COLOUR_OF: backs}
    return list(backs if part == Part.BACK_PENALTY_OF else others.get(part, [""])), 0


def _constants(part: Part, rules: Rules, number: int) -> list[int]:
    if part in (Part.KNOCKOUT, Part.SEVEN_ZERO):
        return [rules.knockout_cards if part == Part.KNOCKOUT else rules.play_seven_zero]
    side = _other_side(rules.deck, number) if part >= Part.BACK_COLOUR_OF else rules.deck.sides[number]
    facts: dict[str, Callable[[Kind], int | None]] = {
        "COLOUR_OF": lambda kind: kind.colour,
        "SYMBOL_OF": lambda kind: list(side.cards).index(kind.card.id),
        "NUMBER_OF": lambda kind: kind.card.number,
        "PENALTY_OF": lambda kind: kind.card.penalty or kind.card.has_penalty,
        "POINTS_OF": lambda kind: kind.card.points,
        "COPIES": lambda kind: kind.copies,
        "PLAIN": lambda kind: kind.card.is_plain,
        "RESTRICTED": lambda kind: kind.card.restricted,
    }
    return [-1 if value is None else value for value in map(facts[part.name.removeprefix("BACK_")], side.kinds)]
