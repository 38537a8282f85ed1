"""A sweep's grid: what is toggled and varied, its combinations, and which of them show each change's effect."""

import itertools
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from unosim.errors import InputError, quoted
from unosim.experiments.jobs import RulesLike
from unosim.experiments.results import JOB_COLUMNS
from unosim.rules.expression import RuleSet
from unosim.rules.keys import find_key
from unosim.rules.parts import EQUALS, read_parts
from unosim.rules.values import Value, spelt
from unosim.stats.intervals import Estimate

ToggleLike: TypeAlias = RulesLike | Iterable[RulesLike]
VaryLike: TypeAlias = str | Iterable[str] | Mapping[str, object]
Combination: TypeAlias = tuple[Value | None, ...]
"""A value for each factor."""

MOST_RULE_SETS = 4096
CONTEXTS = ALONE, LAST, AVERAGE = "alone", "last", "average"
TAKEN_NAMES = (*JOB_COLUMNS, "metric", "group", *Estimate._fields)
COMMA = re.compile("[,，]")


@dataclass(frozen=True)
class Factor:
    """A name that is toggled, or a key that is varied."""

    name: str
    toggled: bool
    values: Sequence[Value]
    unchanged: Value | None
    """The value that leaves the base as it is. None, which sets nothing, if no listed value does."""

    def part(self, value: Value | None) -> str:
        """What this value adds to the expression."""
        if self.toggled:
            return self.name if value else ""
        return "" if value is None else f"{self.name}={spelt(value)}"


class Effect(NamedTuple):
    changes: tuple[str, ...]
    """One change, or the pair that interacts."""
    context: str

    @property
    def change(self) -> str:
        return "*".join(self.changes)


@dataclass(frozen=True)
class Grid:
    factors: tuple[Factor, ...]

    def combinations(self) -> list[Combination]:
        return list(itertools.product(*(factor.values for factor in self.factors)))

    def parts(self, combination: Combination) -> list[str]:
        return [part for factor, value in zip(self.factors, combination, strict=True) if (part := factor.part(value))]

    def expression(self, base: str, combination: Combination) -> str:
        return "+".join([base, *self.parts(combination)])

    def yardsticks(self) -> list[Combination]:
        """What effects are measured against, beyond the grid: keys left at a value of the base's that is not listed."""
        if all(factor.unchanged is not None for factor in self.factors):
            return []
        needed = (one for _, blocks in self.effects() for block in blocks for one in block)
        return list(dict.fromkeys(one for one in needed if None in one))

    def effects(self) -> Iterator[tuple[Effect, list[tuple[Combination, ...]]]]:
        """Each change and each pair in each context, with its blocks: the combinations without it, up to with it."""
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
                yield Effect(names, context), blocks


def _around(factor: Factor, context: str) -> Sequence[Value | None]:
    """The values that a factor takes while the effect of another is measured."""
    if context == AVERAGE:
        return factor.values
    return [True] if context == LAST and factor.toggled else [factor.unchanged]


def read_grid(base: RuleSet, toggle: ToggleLike | None, vary: VaryLike | None) -> Grid:
    """Varied keys come after the toggles, so that they always have the value in their column."""
    toggles = dict(map(_read_toggle, _split(toggle)))
    factors = [Factor(name, True, (False, True), False) for name in toggles]
    toggled_keys, own_values = set().union(*toggles.values()), base.rules.by_key()
    for name, values in _read_varied(vary).items():
        listed = own_values[name] in values and name not in toggled_keys
        factors.append(Factor(name, False, values, own_values[name] if listed else None))
    if not factors:
        raise InputError("A sweep needs something to `toggle`, like `stacking`, or to `vary`, like `deal.cards=5,7`.")
    if (size := math.prod(len(factor.values) for factor in factors)) > MOST_RULE_SETS:
        many = f"{size:,}" if size < 10**15 else "far more"
        raise InputError(f"A sweep has at most {MOST_RULE_SETS:,} rule sets, and this one would have {many}.")
    return Grid(tuple(factors))


def _split(toggle: ToggleLike | None) -> Iterator[RulesLike]:
    listed = toggle if isinstance(toggle, Iterable) and not isinstance(toggle, str) else [toggle]
    for entry in () if toggle is None else listed:
        if isinstance(entry, str) and not os.path.lexists(entry):
            yield from (name for name in COMMA.split(entry) if name.strip())
        elif isinstance(entry, str | os.PathLike):
            yield entry
        else:
            raise InputError(f"`toggle` lists house rules or rule files, like `stacking`, not {quoted(entry)}.")


def _read_toggle(typed: RulesLike) -> tuple[str, set[str]]:
    """Its name, and the keys that it sets."""
    parts = read_parts(typed)
    for part in parts:
        if part.base:
            what = "is a base" if part.name == part.base else f"extends the base `{part.base}`"
            raise InputError(f"{quoted(part.name)} cannot be toggled: it {what}, so it would undo every other toggle.")
    name = "+".join(part.name for part in parts)
    return f"./{name}" if name in TAKEN_NAMES else name, {key for part in parts for key in part.keys}


def _read_varied(vary: VaryLike | None) -> dict[str, list[Value]]:
    entries: Iterable[tuple[object, object]]
    if vary is None or isinstance(vary, Mapping):
        entries = (vary or {}).items()
    else:
        entries = map(_key_and_values, vary if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary])
    varied: dict[str, list[Value]] = {}
    for name, listed in entries:
        key = find_key(str(name))
        if key.name in varied:
            raise InputError(f"`vary` names `{key.name}` twice. List all of its values once, with commas between.")
        if isinstance(listed, str):
            listed = _read_list(key.name, listed)
        values = list(itertools.islice(listed, MOST_RULE_SETS + 1)) if isinstance(listed, Iterable) else [listed]
        if len(values) > MOST_RULE_SETS:
            raise InputError(f"A sweep has at most {MOST_RULE_SETS:,} rule sets, and `{key.name}` has more values.")
        varied[key.name] = list(dict.fromkeys(map(key.read, values)))
        if not varied[key.name]:
            raise InputError(f"`vary` gives `{key.name}` no value: list some, each {key.allowed}.")
    return varied


def _read_list(key: str, text: str) -> list[str]:
    if thousands := re.search(r"[0-9]+[,，]0[0-9]{2}(?![0-9])", text):
        raise InputError(f"`vary` has {quoted(thousands[0])} for `{key}`. Commas part values, so write 1000 for 1,000.")
    return [value for value in COMMA.split(text) if value.strip()]


def _key_and_values(typed: object) -> tuple[str, str]:
    key, *values = EQUALS.split(str(typed))
    if len(values) != 1:
        raise InputError(f"`vary` is written like `deal.cards=5,7`, once for each key, not {quoted(typed)}.")
    return key, values[0]
