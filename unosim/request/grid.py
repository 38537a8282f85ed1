"""A sweep's grid: what is toggled and varied, its combinations, and which of them show each change's effect."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from unosim.rules.values import Value, spelt

Combination: TypeAlias = tuple[Value | None, ...]
"""A combination has a value for each factor."""

CONTEXTS = ALONE, LAST, AVERAGE = "alone", "last", "average"


@dataclass(frozen=True)
class Factor:
    """A factor is a name that is toggled, or a key that is varied."""

    name: str
    toggled: bool
    values: Sequence[Value]
    unchanged: Value | None
    """This value leaves the base as it is. If no listed value does, it is None, which sets nothing."""

    def part(self, value: Value | None) -> str:
        """Return what this value adds to the expression."""
        if self.toggled:
            return self.name if value else ""
        return "" if value is None else f"{self.name}={spelt(value)}"


class SweepEffect(NamedTuple):
    changes: tuple[str, ...]
    """This is one change, or the pair that interacts."""
    context: str

    @property
    def change(self) -> str:
        return "*".join(self.changes)


@dataclass(frozen=True)
class Grid:
    factors: tuple[Factor, ...]

    @property
    def size(self) -> int:
        return math.prod(len(factor.values) for factor in self.factors)

    def combinations(self) -> list[Combination]:
        return list(itertools.product(*(factor.values for factor in self.factors)))

    def parts(self, combination: Combination) -> list[str]:
        return [part for factor, value in zip(self.factors, combination, strict=True) if (part := factor.part(value))]

    def expression(self, base: str, combination: Combination) -> str:
        return "+".join([base, *self.parts(combination)])

    def yardsticks(self) -> list[Combination]:
        """Return the combinations beyond the grid that effects need: those that leave a key at an unlisted value."""
        if all(factor.unchanged is not None for factor in self.factors):
            return []
        needed = (combination for _, blocks in self.effects() for block in blocks for combination in block)
        return list(dict.fromkeys(combination for combination in needed if None in combination))

    def effects(self) -> Iterator[tuple[SweepEffect, list[tuple[Combination, ...]]]]:
        """Yield each change and pair in each context, with its blocks of combinations: from without it to with it."""
        changes = [
            (at, value)
            for at, factor in enumerate(self.factors)
            for value in factor.values
            if value != factor.unchanged
        ]
        pairs = (pair for pair in itertools.combinations(changes, 2) if pair[0][0] != pair[1][0])
        for chosen in itertools.chain(((change,) for change in changes), pairs):
            names = tuple(self.factors[at].part(value) for at, value in chosen)
            steps = {at: (self.factors[at].unchanged, value) for at, value in chosen}
            for context in CONTEXTS:
                around = [[None] if at in steps else _around(factor, context) for at, factor in enumerate(self.factors)]
                blocks = [
                    tuple(itertools.product(*(steps.get(at) or [value] for at, value in enumerate(others))))
                    for others in itertools.product(*around)
                ]
                yield SweepEffect(names, context), blocks


def _around(factor: Factor, context: str) -> Sequence[Value | None]:
    """Return the values that a factor takes while the effect of another is measured."""
    if context == AVERAGE:
        return factor.values
    return [True] if context == LAST and factor.toggled else [factor.unchanged]
