"""What a card does: its effects."""

from dataclasses import dataclass
from enum import IntEnum, auto

MAX_EFFECTS = 8
MAX_NUMBER = 100
ALL_OF_THEM = 1000  # the number of `discards all`
SAME_COLOUR = "same_colour"


class Action(IntEnum):
    SKIP = 0
    SKIP_ALL = auto()
    REVERSE = auto()
    PENALTY = auto()
    PENALTY_UNTIL_COLOUR = auto()
    ROULETTE = auto()
    BLOCK = auto()
    REFLECT = auto()
    DRAW = auto()
    DRAW_UNTIL = auto()
    DISCARD = auto()
    GIVE = auto()
    SWAP_HANDS = auto()
    PASS_HANDS = auto()
    SHUFFLE_HANDS = auto()
    FLIP = auto()


SKIPS = frozenset({Action.SKIP, Action.SKIP_ALL})
MOVES = SKIPS | {Action.REVERSE}
DRAWS = frozenset({Action.DRAW, Action.DRAW_UNTIL})
PENALTIES = frozenset({Action.PENALTY, Action.PENALTY_UNTIL_COLOUR, Action.ROULETTE})


class Who(IntEnum):
    SELF, NEXT, PREVIOUS, CHOSEN, OTHERS, ALL, FEWEST_CARDS, MOST_CARDS = range(8)


@dataclass(frozen=True)
class Effect:
    action: Action
    number: int = 0
    """It counts the seats skipped, or the cards owed, drawn, discarded or given."""
    who: Who = Who.SELF
    cards: str = ""
    """It names the cards that are drawn for or discarded: SAME_COLOUR, one of `GROUPS` or an id."""
