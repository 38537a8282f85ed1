"""Conditions on the table, which a card's effect or a script's line may have."""

from dataclasses import dataclass
from enum import IntEnum, auto

MAX_CONDITIONS = 16


class Fact(IntEnum):
    """What a condition can read. A number is compared as an offset from ZERO."""

    ZERO = 0
    HAND = auto()
    COLOURED_HAND = auto()
    NEXT_HAND = auto()
    FEWEST_HAND = auto()
    PREVIOUS_HAND = auto()
    PENDING = auto()
    PLAYERS = auto()
    NEXT_IS_PARTNER = auto()
    PREVIOUS_IS_PARTNER = auto()
    PARTNER_HAND = auto()
    CHANCE = auto()
    ROOM = auto()
    NEXT_ROOM = auto()
    NEXT_BLACK_BACKS = auto()
    NEXT_PENALTY_BACKS = auto()
    # These are settled before play, so the engine never reads them.
    KNOCKOUTS = auto()
    TWO_SIDED = auto()
    SEVEN_ZERO = auto()


NEIGHBOUR_FACTS = (Fact.NEXT_IS_PARTNER, Fact.PREVIOUS_IS_PARTNER)
YES_OR_NO_FACTS = (*NEIGHBOUR_FACTS, Fact.KNOCKOUTS, Fact.TWO_SIDED, Fact.SEVEN_ZERO)
CARD_FACTS = (Fact.HAND, Fact.NEXT_HAND, Fact.PREVIOUS_HAND, Fact.FEWEST_HAND, Fact.PLAYERS)


@dataclass(frozen=True)
class Condition:
    """It reads `left sign right + number`, where a side that is only a number has the fact ZERO."""

    left: Fact
    sign: str
    right: Fact = Fact.ZERO
    number: int = 0

    def __str__(self) -> str:
        left = self.left.name.lower()
        if self.left in YES_OR_NO_FACTS:
            return left if self.sign == "!=" else f"not {left}"
        return f"{left} {self.sign} {self.number if self.right == Fact.ZERO else self.right.name.lower()}"
