"""What a card does: its effects."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from unosim.cards.conditions import Condition

MAX_EFFECTS = 8
MAX_NUMBER = 100
ALL_OF_THEM = 1000  # the number of `discards all`
SAME_COLOUR = "same_colour"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
MAX_OPTIONS = len(ORDINALS)


class Action(IntEnum):
    """The interpreter tells groups of them apart by their order."""

    SKIP = 0
    SKIP_ALL = auto()
    REVERSE = auto()
    PENALTY = auto()
    PENALTY_UNTIL_COLOUR = auto()
    ROULETTE = auto()
    BLOCK = auto()
    REFLECT = auto()
    DRAW = auto()
    DRAW_UP_TO = auto()
    DRAW_FOR_EACH = auto()
    DRAW_UNTIL = auto()
    DISCARD = auto()
    GIVE = auto()
    TAKE = auto()
    PEEK = auto()
    SWAP_HANDS = auto()
    PASS_HANDS = auto()
    SHUFFLE_HANDS = auto()
    FLIP = auto()
    NOTHING = auto()
    CHOOSE = auto()
    ROLL = auto()
    IF = auto()


SKIPS = frozenset({Action.SKIP, Action.SKIP_ALL})
MOVES = SKIPS | {Action.REVERSE}
DRAWS = frozenset({Action.DRAW, Action.DRAW_UP_TO, Action.DRAW_FOR_EACH, Action.DRAW_UNTIL})
PENALTIES = frozenset({Action.PENALTY, Action.PENALTY_UNTIL_COLOUR, Action.ROULETTE})


class Who(IntEnum):
    SELF, NEXT, PREVIOUS, CHOSEN, OTHERS, ALL, FEWEST_CARDS, MOST_CARDS, PARTNER = range(9)


@dataclass(frozen=True)
class Effect:
    action: Action
    number: int = 0
    """It counts the seats skipped, or the cards owed, drawn, discarded, given or taken."""
    who: Who = Who.SELF
    cards: str = ""
    """It names the cards that are drawn for, counted or discarded: SAME_COLOUR, one of `GROUPS` or an id."""
    spread: int = 0
    """A range runs from `number` to so many more."""
    options: tuple["Effect", ...] = ()
    """A `choose` or a `roll` comes to one of these. An `if` comes to the first, or else to the second, `nothing`."""
    conditions: tuple[Condition, ...] = ()
    shows_number: bool = field(default=False, compare=False)
    """Its number was written, as in `skip 1`, so a card's `amount` can replace it."""

    @property
    def outcomes(self) -> tuple["Effect", ...]:
        """Return the simple effects that it can come to."""
        return self.options or (self,)
