"""A deck: its cards, and how many there are of each on each side."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from unosim.cards.effects import MOVES, PENALTIES, Action, Effect

MAX_CARDS = 500
MAX_KINDS = 120  # on a side
MAX_COLOURS = 6
NUMBER_IDS = tuple("0123456789")

# A seed deals cards by their order, so the classic cards keep theirs for good: these come first in a colour, and these
# black ones follow the first colour and the second. All others are in the order of their ids.
FIRST_IN_A_COLOUR = (*NUMBER_IDS, "skip", "reverse", "draw2")
BETWEEN_COLOURS = ("wild", "wild4", "shuffle_hands", "swap_hands")


@dataclass(frozen=True)
class Card:
    """A card as it is defined, in whatever colour."""

    id: str
    name: str
    black: bool
    does: tuple[Effect, ...]
    points: int
    restricted: bool = False
    may_finish: bool = True
    when_drawn: tuple[Effect, ...] = ()
    also_matches: tuple[str, ...] = ()

    @cached_property
    def actions(self) -> frozenset[Action]:
        """Return what it does when it is laid, without looking into a `choose`, `roll` or `if`."""
        return frozenset(effect.action for effect in self.does)

    @cached_property
    def outcomes(self) -> tuple[Effect, ...]:
        """Return every simple effect that it can have, laid or drawn."""
        return tuple(outcome for effect in (*self.does, *self.when_drawn) for outcome in effect.outcomes)

    def shares_symbol(self, other: Self) -> bool:
        return not {self.id, *self.also_matches}.isdisjoint((other.id, *other.also_matches))

    @property
    def is_plain(self) -> bool:
        """Tell whether it is what the classic rules call a number card."""
        return not self.black and not self.does

    @property
    def number(self) -> int | None:
        """Return its value in a sum, and for `play.seven_zero`."""
        return int(self.id) if self.is_plain and self.id in NUMBER_IDS else None

    @property
    def penalty(self) -> int:
        """Return the N of its `penalty N`, or 0."""
        return sum(effect.number for effect in self.does if effect.action == Action.PENALTY)

    @property
    def has_penalty(self) -> bool:
        return bool(self.actions & PENALTIES)

    @property
    def skips(self) -> int:
        """Count the seats that its `skip` and `skip N` pass over, together."""
        return sum(effect.number for effect in self.does if effect.action == Action.SKIP)

    @property
    def reverses(self) -> int:
        return sum(effect.action == Action.REVERSE for effect in self.does)

    @property
    def deflects(self) -> bool:
        """Tell whether it is what the classic rules call a Skip or Reverse."""
        return not self.black and bool(self.does) and self.actions <= MOVES

    @property
    def ends_chains(self) -> bool:
        return bool(self.actions & {Action.BLOCK, Action.REFLECT})


GROUPS: dict[str, Callable[[Card], bool]] = {
    "any": lambda card: True,
    "coloured": lambda card: not card.black,
    "black": lambda card: card.black,
    "number": lambda card: card.is_plain,
    "zero": lambda card: card.id == "0",
    "seven": lambda card: card.id == "7",
    "action": lambda card: not card.black and not card.is_plain,
    "penalty": lambda card: card.has_penalty,
}
"""These words, like ids, always name the same cards."""


@dataclass(frozen=True)
class Kind:
    """Cards that look alike on one side."""

    card: Card
    colour: int | None
    copies: int


@dataclass(frozen=True)
class Side:
    """One side of a deck. The engine knows a kind by its place in `kinds`, and a set of kinds as a bit mask."""

    colour_names: tuple[str, ...]
    """There is a name for each of `deck.colours`."""
    kinds: tuple[Kind, ...]

    @classmethod
    def of(cls, colour_names: Iterable[str], kinds: Iterable[Kind]) -> Self:
        """Make a side from kinds in any order, of which some may have no copies."""
        return cls(tuple(colour_names), tuple(sorted((kind for kind in kinds if kind.copies), key=_place)))

    @cached_property
    def size(self) -> int:
        return sum(kind.copies for kind in self.kinds)

    @cached_property
    def cards(self) -> dict[str, Card]:
        """Return the cards by id, the coloured ones first."""
        return {
            kind.card.id: kind.card for kind in sorted(self.kinds, key=lambda kind: (kind.card.black, _place(kind)[1:]))
        }

    def name_of(self, place: int) -> str:
        kind = self.kinds[place]
        return kind.card.name if kind.colour is None else f"{self.colour_names[kind.colour]} {kind.card.name}"

    def where(self, test: Callable[[Card], object]) -> int:
        return sum(1 << place for place, kind in enumerate(self.kinds) if test(kind.card))

    def named(self, word: str) -> int:
        """Return the kinds that one of GROUPS or an id names. An id that this side lacks names none."""
        return self.where(GROUPS.get(word, lambda card: card.id == word))


def _place(kind: Kind) -> tuple[int, int, str]:
    card = kind.card
    if kind.colour is not None:
        first = FIRST_IN_A_COLOUR
        return kind.colour, first.index(card.id) if card.id in first else len(first), card.id
    if card.id in BETWEEN_COLOURS:
        return BETWEEN_COLOURS.index(card.id) // 2, MAX_KINDS + BETWEEN_COLOURS.index(card.id), card.id
    return MAX_COLOURS, 2 * MAX_KINDS, card.id


@dataclass(frozen=True)
class Deck:
    sides: tuple[Side, ...]
    """The front comes first, then the back if there is one. They are of one size."""
    pairs: tuple[tuple[int, int], ...] = ()
    """Each printed card is its front's and its back's place in `kinds`. The other faces are paired at random."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """It is kept, because every chunk of games looks up its tables by the deck."""
        return hash((self.sides, self.pairs))

    @property
    def size(self) -> int:
        return self.sides[0].size

    @property
    def is_two_sided(self) -> bool:
        return len(self.sides) > 1

    @cached_property
    def cards(self) -> dict[str, Card]:
        """Return the cards of every side, by id."""
        return {card.id: card for side in self.sides for card in side.cards.values()}

    @cached_property
    def actions(self) -> frozenset[Action]:
        """Return all that any of its cards can do."""
        return frozenset(effect.action for card in self.cards.values() for effect in (*card.does, *card.outcomes))
