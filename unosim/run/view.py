"""What a function is shown, and where each part of that lies in a view or an observation."""

import functools
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.cards.deck import Deck, Kind, Side
from unosim.cards.effects import MAX_EFFECTS
from unosim.engine.interviews import CHANCES, MAX_SMALL, Part, Sight
from unosim.rules.keys import Rules
from unosim.strategy.behaviour import DECISIONS
from unosim.strategy.language import OPTIONS, WORDS, Decision, Options
from unosim.strategy.lineup import MAX_PLAYERS

Texts: TypeAlias = tuple[tuple[str, ...], ...]

DECISION_NAMES = tuple(DECISIONS)
CARDS, BACKS, COLOURS = int(Part.CARD_COUNT), int(Part.BACK_COUNT), int(Part.COLOUR_COUNT)
PLACES, OFFERS, KINDS_OF_QUESTION = int(Part.SEATED), int(Part.OPTION_COUNT), int(Part.ASKED)
CHANGING = (PLACES, OFFERS)  # these lengths lie in the cells, and the others in `at`
AXES: dict[Part, tuple[int, ...]] = {
    **dict.fromkeys([Part.HAND, Part.DISCARDS, Part.TOPS, *list(Part)[Part.COLOUR_OF : Part.BACK_COLOUR_OF]], (CARDS,)),
    **dict.fromkeys([Part.BACK_COLOUR_OF, Part.BACK_PENALTY_OF], (BACKS,)),
    **dict.fromkeys([Part.HAND_SIZES, Part.PARTNERS, Part.DREW_ON], (PLACES,)),
    **dict.fromkeys([Part.IN_CHAIN, Part.SUSPECTS, Part.CLEARED], (PLACES,)),
    **dict.fromkeys([Part.LACKS, Part.COULD_BE, Part.LAST_COLOURS], (PLACES, COLOURS)),
    Part.KNOWN: (PLACES, CARDS),
    Part.BACKS: (PLACES, BACKS),
    Part.COLOURS: (COLOURS,),
    Part.OPTIONS: (OFFERS,),
    Part.ASKED: (KINDS_OF_QUESTION,),
}
"""Every other part is one number."""
COUNTED = (Part.HAND, Part.DISCARDS, Part.BACKS, Part.COULD_BE, Part.HAND_SIZES, Part.STOCK, Part.EFFECT)
PARTS = {part.name.lower(): part for part in list(Part)[:CARDS] if part not in (PLACES, OFFERS, KINDS_OF_QUESTION)}
MEANINGS: dict[str, Callable[[int], Any]] = {
    "decision": lambda number: DECISION_NAMES[number],
    "chance": lambda number: number / CHANCES,
    **dict.fromkeys(["may_pass", "joins", "ends_run", "seven_zero"], lambda number: number != 0),
}
"""These turn a number into what a function reads, in Python and in Numba alike."""


class View(NamedTuple):
    """All that a seat may know as it decides. Each of PARTS is a property."""

    cells: Any
    at: Any
    """Each `Part` starts here in the cells."""
    chance: Any
    weights: Any
    names: Any
    ids: Any
    back_names: Any
    colour_names: Any

    def __repr__(self: Any) -> str:
        hand = [self.names[card] for card in np.repeat(range(len(self.hand)), self.hand)]
        colour = f", and the colour is {self.colour_names[self.colour]}" if self.colour >= 0 else ""
        pending = f" A penalty of {self.pending} is pending." if self.pending else ""
        return (
            f"Asked `{self.decision}`, with the options {options_in_words(self)}.\n"
            f"The top card is {self.names[self.top]}{colour}.{pending} The stock has {self.stock}.\n"
            f"You hold {', '.join(hand) or 'nothing'}.\n"
            f"From the next seat on, the others hold {', '.join(map(str, self.hand_sizes[1:]))}."
        )


def _getter(name: str) -> Callable[[View], Any]:
    own, axes, meaning = int(PARTS[name]), AXES.get(PARTS[name], ()), MEANINGS.get(name, int)
    if not axes:
        return lambda view: meaning(view.cells.item(view.at[own]))
    length = axes[0]
    if length not in CHANGING:
        return lambda view: view.cells[view.at[own] : view.at[own] + view.at[length]]
    if len(axes) == 1:
        return lambda view: view.cells[view.at[own] : view.at[own] + view.cells.item(view.at[length])]

    def rows(view: View) -> Any:
        start, seats, width = view.at[own], view.cells.item(view.at[PLACES]), view.at[axes[1]]
        return view.cells[start : start + seats * width].reshape(seats, width)

    return rows


for _name in PARTS:
    setattr(View, _name, property(_getter(_name)))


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


def options_in_words(view: Any) -> str:
    names = option_names(DECISIONS[view.decision], view.names, view.colour_names, len(view.hand_sizes))
    listed = [f"{option} ({names[option]})" for option in view.options]
    return ", ".join([*listed, "`unosim.PASS`"] if view.may_pass else listed)


class Layout(NamedTuple):
    starts: list[list[int]]
    """By side, each `Part` starts here."""
    names: list[str]
    values: NDArray[np.int16]
    """A view has these before anything is written, and an observation never has more."""

    def point(self, sight: Sight, cells: NDArray[np.int16]) -> None:
        """Have the engine write into these cells."""
        sight.address = cells.ctypes.data
        for side, at in enumerate(self.starts):
            sight.starts[side][:] = at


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
    axes, first = AXES.get(part, ()), int(part in (Part.KNOWN, Part.BACKS) and not of_view)
    along = {CARDS: cards, BACKS: backs, COLOURS: colours, KINDS_OF_QUESTION: DECISION_NAMES}
    along |= {PLACES: tuple(map(str, range(first, players))), OFFERS: ("",) * max(len(cards), MAX_PLAYERS)}
    return list(map(" ".join, itertools.product(*(along[axis] for axis in axes)))), first and len(along[axes[-1]])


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
