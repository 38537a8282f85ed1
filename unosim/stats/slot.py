"""The time that a game should take."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Slot:
    """The time that a game should take, in minutes, with both ends included."""

    longest: float
    shortest: float = 0.0

    def __str__(self) -> str:
        """Write it as `--slot` takes it."""
        return f"{self.shortest:.15g}-{self.longest:.15g}" if self.shortest else f"{self.longest:.15g}"

    def in_seconds(self) -> tuple[int, int]:
        """Return the first and last whole second within it.

        >>> Slot(4.1, 0.51).in_seconds()
        (31, 246)
        """
        return math.ceil(round(self.shortest * 60, 6)), math.floor(round(self.longest * 60, 6))
