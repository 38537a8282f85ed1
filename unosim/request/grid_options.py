"""Reading a sweep's `toggle` and `vary`."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from unosim.errors import InputError, quoted
from unosim.reading import one_or_many
from unosim.reading.numbers import RANGE, as_typed, whole_numbers
from unosim.request.grid import Factor, Grid
from unosim.rules.expression import RuleSet
from unosim.rules.keys import find_key
from unosim.rules.parts import EQUALS, RulesLike, is_built_in, read_parts
from unosim.rules.values import QUOTES, Key, ListKey, Value
from unosim.run.job import JOB_COLUMNS
from unosim.stats.intervals import Estimate

ToggleLike: TypeAlias = RulesLike | Iterable[RulesLike]
VaryLike: TypeAlias = str | Iterable[str] | Mapping[str, object]

MOST_RULE_SETS = 4096
TAKEN_NAMES = (*JOB_COLUMNS, "metric", "group", *Estimate._fields)
COMMA = re.compile("[,，]")


def read_factors(base: RuleSet, toggle: ToggleLike | None, vary: VaryLike | None) -> tuple[Factor, ...]:
    """Varied keys come after the toggles, so that they always have the value in their column."""
    toggles = dict(map(_read_toggle, _split(toggle)))
    factors = [Factor(name, True, (False, True), False) for name in toggles]
    toggled_keys = set().union(*toggles.values())
    for name, values in _read_varied(vary).items():
        base_value = base.rules.value(name)
        listed = base_value in values and name not in toggled_keys
        factors.append(Factor(name, False, values, base_value if listed else None))
    return tuple(factors)


def read_grid(base: RuleSet, toggle: ToggleLike | None, vary: VaryLike | None) -> Grid:
    if not (factors := read_factors(base, toggle, vary)):
        raise InputError("A sweep needs something to `toggle`, like `stacking`, or to `vary`, like `deal.cards=5,7`.")
    if (size := Grid(factors).size) > MOST_RULE_SETS:
        many = f"{size:,}" if size < 10**15 else "far more"
        raise InputError(f"A sweep has at most {MOST_RULE_SETS:,} rule sets, and this one would have {many}.")
    return Grid(factors)


def _split(toggle: ToggleLike | None) -> Iterator[RulesLike]:
    for entry in () if toggle is None else one_or_many(toggle):
        if isinstance(entry, str) and not os.path.lexists(entry):
            yield from (name for name in COMMA.split(entry) if name.strip())
        elif isinstance(entry, str | os.PathLike | Mapping):
            yield entry
        else:
            raise InputError(f"`toggle` lists house rules or rule files, like `stacking`, not {quoted(entry)}.")


def _read_toggle(typed: RulesLike) -> tuple[str, set[str]]:
    """Its name, and the keys that it sets."""
    if not (parts := read_parts(typed)):
        raise InputError("`toggle` has a dict that sets no key.")
    for part in parts:
        if part.base:
            raise InputError(
                f"{quoted(part.name)} cannot be toggled: it {part.base_in_words}, so it would undo every other toggle."
            )
    name = "+".join(part.name for part in parts)
    return f"./{name}" if name in TAKEN_NAMES else name, {key for part in parts for key in part.keys}


def _read_varied(vary: VaryLike | None) -> dict[str, list[Value]]:
    entries: Iterable[tuple[object, object]]
    if vary is None or isinstance(vary, Mapping):
        entries = (vary or {}).items()
    else:
        entries = map(_key_and_values, one_or_many(vary))
    varied: dict[str, list[Value]] = {}
    for name, listed in entries:
        if is_built_in(str(name)):
            raise InputError(f"{quoted(name)} is not a key, so it has no values to `vary`. Give it to `toggle`.")
        key = find_key(str(name))
        if isinstance(key, ListKey):
            raise key.refuse_in_expression()
        if key.name in varied:
            raise InputError(f"`vary` names `{key.name}` twice. List all of its values once, with commas between.")
        if isinstance(listed, str):
            listed = _read_list(key.name, listed)
        expanded = (value for entry in one_or_many(listed) for value in _expanded(key, entry))
        values = list(itertools.islice(expanded, MOST_RULE_SETS + 1))
        if len(values) > MOST_RULE_SETS:
            raise InputError(f"`vary` takes at most {MOST_RULE_SETS:,} values for a key, and `{key.name}` has more.")
        varied[key.name] = list(dict.fromkeys(map(key.read, values)))
        if not varied[key.name]:
            raise InputError(f"`vary` gives `{key.name}` no value: list some, each {key.allowed}.")
    return varied


def _expanded(key: Key, entry: object) -> Iterable[object]:
    """The numbers of a range such as `2-8` or `0-20:5`. Anything else is one value."""
    if key.kind is int and isinstance(entry, str) and RANGE.fullmatch(text := as_typed(entry).strip(QUOTES)):
        return whole_numbers(key.name, text, key.low, key.high)
    return [entry]


def _read_list(key: str, text: str) -> list[str]:
    if thousands := re.search(r"[0-9]+[,，]0[0-9]{2}(?![0-9])", text):
        raise InputError(f"`vary` has {quoted(thousands[0])} for `{key}`. Commas part values, so write 1000 for 1,000.")
    return [value for value in COMMA.split(text) if value.strip()]


def _key_and_values(typed: object) -> tuple[str, str]:
    key, *values = EQUALS.split(str(typed))
    if len(values) != 1:
        raise InputError(f"`vary` is written like `deal.cards=5,7`, once for each key, not {quoted(typed)}.")
    return key, values[0]
