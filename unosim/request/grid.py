"""The grid that `toggle` and `vary` span: its combinations, which can be played, and which show each effect."""

import itertools
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from more_itertools import map_reduce

from unosim.errors import InputError, UnplayableRules, join_words, quoted
from unosim.reading import COMMA, QUOTES, RANGE, as_typed, one_or_many, whole_numbers
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.keys import Rules, find_key
from unosim.rules.parts import EQUALS, RulesLike, is_built_in, read_parts
from unosim.rules.values import Key, ListKey, Value, spelt
from unosim.run.job import JOB_COLUMNS
from unosim.stats.figures import FIGURE_COLUMNS
from unosim.strategy.lineup import Lineup, why_not_dealt, why_not_teamed

ToggleLike: TypeAlias = RulesLike | Iterable[RulesLike]
VaryLike: TypeAlias = str | Iterable[str] | Mapping[str, object]
Combination: TypeAlias = tuple[Value | None, ...]
"""A combination has a value for each factor."""

CONTEXTS = ALONE, LAST, AVERAGE = "alone", "last", "average"
MAX_RULE_SETS = 4096
THOUSANDS = re.compile(r"(\d+,0\d\d|(?<![\d.])[1-9],\d{3})(?!\d)")  # like 12,000 or 1,500, but not 50,500
MAX_CAUSES = 4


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

    def changes(self) -> list[tuple[int, Value]]:
        """Return each value that changes the base, with the place of its factor."""
        factors = enumerate(self.factors)
        return [(at, value) for at, factor in factors for value in factor.values if value != factor.unchanged]

    def yardsticks(self) -> list[Combination]:
        """Return the combinations beyond the grid that effects need: those that leave a key at an unlisted value."""
        if all(factor.unchanged is not None for factor in self.factors):
            return []
        needed = (combination for _, blocks in self.effects() for block in blocks for combination in block)
        return list(dict.fromkeys(combination for combination in needed if None in combination))

    def effects(self) -> Iterator[tuple[SweepEffect, list[tuple[Combination, ...]]]]:
        """Yield each change and pair in each context, with its blocks of combinations: from without it to with it."""
        changes = self.changes()
        pairs = (pair for pair in itertools.combinations(changes, 2) if pair[0][0] != pair[1][0])
        for chosen in itertools.chain(((change,) for change in changes), pairs):
            names = tuple(self.factors[at].part(value) for at, value in chosen)
            steps = {at: (self.factors[at].unchanged, value) for at, value in chosen}
            for context in CONTEXTS:
                held = [[None] if at in steps else _held_at(factor, context) for at, factor in enumerate(self.factors)]
                blocks = [
                    tuple(itertools.product(*(steps.get(at) or [value] for at, value in enumerate(others))))
                    for others in itertools.product(*held)
                ]
                yield SweepEffect(names, context), blocks


def _held_at(factor: Factor, context: str) -> Sequence[Value | None]:
    """Return the values that a factor takes while the effect of another is measured."""
    if context == AVERAGE:
        return factor.values
    return [True] if context == LAST and factor.toggled else [factor.unchanged]


def read_grid(base: RuleSet, toggle: ToggleLike | None, vary: VaryLike | None) -> Grid:
    """Varied keys come after the toggles, so that they always have the value in their column."""
    toggles = dict(map(_read_toggle, _split_toggles(toggle)))
    factors = [Factor(name, True, (False, True), False) for name in toggles]
    toggled_keys = set().union(*toggles.values())
    for name, values in _read_varied(() if vary is None else vary).items():
        base_value = base.rules.value(name)
        listed = base_value in values and name not in toggled_keys
        factors.append(Factor(name, False, values, base_value if listed else None))
    return Grid(tuple(factors))


def _split_toggles(toggle: ToggleLike | None) -> Iterator[RulesLike]:
    for entry in () if toggle is None else one_or_many(toggle):
        if isinstance(entry, str) and not os.path.lexists(entry):
            yield from (name for name in COMMA.split(entry) if name.strip())
        elif isinstance(entry, str | os.PathLike | Mapping):
            yield entry
        else:
            raise InputError(f"`toggle` lists house rules or rule files, like `stacking`, not {quoted(entry)}.")


def _read_toggle(typed: RulesLike) -> tuple[str, set[str]]:
    """Return a toggle's name, and the keys that it sets."""
    if not (parts := read_parts(typed)):
        raise InputError("`toggle` has a dict that sets no key.")
    for part in parts:
        if part.base:
            raise InputError(
                f"{quoted(part.name)} cannot be toggled: it {part.base_in_words}, so it would undo every other toggle."
            )
    name = "+".join(part.name for part in parts)
    return f"./{name}" if name in JOB_COLUMNS + FIGURE_COLUMNS else name, {key for part in parts for key in part.keys}


def _read_varied(vary: VaryLike) -> dict[str, list[Value]]:
    varied: dict[str, list[Value]] = {}
    for name, listed in vary.items() if isinstance(vary, Mapping) else map(_key_and_values, one_or_many(vary)):
        if is_built_in(str(name)):
            raise InputError(f"{quoted(name)} is not a key, so it has no values to `vary`. Give it to `toggle`.")
        key = find_key(str(name))
        if isinstance(key, ListKey):
            raise key.refuse_in_expression()
        if key.name in varied:
            raise InputError(f"`vary` names `{key.name}` twice. List all of its values once, with commas between.")
        values = list(itertools.islice(_values(key, listed), MAX_RULE_SETS + 1))
        if len(values) > MAX_RULE_SETS:
            raise InputError(f"`vary` takes at most {MAX_RULE_SETS:,} values for a key, and `{key.name}` has more.")
        if not values:
            raise InputError(f"`vary` gives `{key.name}` no value: list some, each {key.allowed}.")
        varied[key.name] = list(dict.fromkeys(map(key.read, values)))
    return varied


def _values(key: Key, listed: object) -> Iterator[object]:
    """Yield the values that are listed, and the numbers of each range such as `2-8` or `0-20:5`."""
    if isinstance(listed, str) and (thousands := THOUSANDS.search(as_typed(listed))):
        raise InputError(
            f"`vary` has {quoted(thousands[0])} for `{key.name}`, which could be one number or two. "
            "Write one number without its comma, or two with the larger first."
        )
    for entry in filter(str.strip, COMMA.split(listed)) if isinstance(listed, str) else one_or_many(listed):
        if key.kind is int and isinstance(entry, str) and RANGE.fullmatch(text := as_typed(entry).strip(QUOTES)):
            yield from whole_numbers(key.name, text, key.low, key.high)
        else:
            yield entry


def _key_and_values(typed: object) -> tuple[str, str]:
    key, *values = EQUALS.split(str(typed))
    if len(values) != 1:
        raise InputError(f"`vary` is written like `deal.cards=5,7`, once for each key, not {quoted(typed)}.")
    return key, values[0]


def seat(rules: Rules, lineups: Sequence[Lineup]) -> tuple[list[Lineup], list[str]]:
    """Return the line-ups that these rules can seat, and the end of a sentence for each cause that keeps others out."""
    unfit = {len(lineup.strategies): why for lineup in lineups if (why := why_not_dealt(rules, lineup))}
    causes = []
    # Counts that do make teams all lack cards, and the first of them speaks for the rest.
    for counts in map_reduce(unfit, lambda players: why_not_teamed(rules, players)).values():
        which = f"with {counts[0]}, " if unfit[counts[0]] != unfit[counts[-1]] else ""
        causes.append(f"cannot seat {join_words(list(map(str, counts)))} players: {which}{unfit[counts[0]]}.")
    return [lineup for lineup in lineups if len(lineup.strategies) not in unfit], causes


def seat_combinations(
    base: RuleSet, grid: Grid, combinations: Sequence[Combination], lineups: Sequence[Lineup]
) -> tuple[dict[Combination, tuple[RuleSet, list[Lineup]]], list[str]]:
    """Return each playable combination with the line-ups that it seats, and why the rest are skipped."""
    rule_sets, seated = {}, {}
    skipped: dict[str, list[str]] = {}  # the rule sets, by cause
    for combination in combinations:
        parts, name = grid.parts(combination), grid.expression(base.name, combination)
        try:
            rule_sets[combination] = parse_rules(" + ".join(parts), on=base) if parts else replace(base, notices=())
        except UnplayableRules as conflict:
            skipped.setdefault(f"cannot be played. {conflict.cause}", []).append(name)
    asked_for = (rule_set for combination, rule_set in rule_sets.items() if None not in combination)
    surprises = list(dict.fromkeys(notice for rule_set in asked_for for notice in rule_set.surprises))
    on_parts = (notice for notice in base.notices if notice not in base.surprises)
    notices = (*on_parts, *_always_idle(grid, rule_sets), *surprises[:MAX_CAUSES])
    for combination, rule_set in rule_sets.items():
        fitting, causes = seat(rule_set.rules, lineups)
        if fitting:
            seated[combination] = replace(rule_set, notices=notices), fitting
        for cause in causes:
            skipped.setdefault(cause, []).append(rule_set.name)
    return seated, _in_short(skipped)


def _always_idle(grid: Grid, rule_sets: Mapping[Combination, RuleSet]) -> Iterator[str]:
    """Yield a notice for each change that does nothing in any combination."""
    for at, value in grid.changes():
        part = grid.factors[at].part(value)
        found = [rule_set.notice_on(part) for combination, rule_set in rule_sets.items() if combination[at] == value]
        if found and all(found):
            yield found[0]


def _in_short(skipped: Mapping[str, Sequence[str]]) -> list[str]:
    sentences = [
        f"{quoted(first)} {cause}" + (f" The same goes for {len(more):,} more." if more else "")
        for cause, (first, *more) in skipped.items()
    ]
    if len(sentences) <= MAX_CAUSES:
        return sentences
    rest = len(set().union(*list(skipped.values())[MAX_CAUSES - 1 :]))
    return [*sentences[: MAX_CAUSES - 1], f"{rest:,} more rule sets, at some or all player counts, for other causes."]
