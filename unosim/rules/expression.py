"""Rules expressions: `BASE+house-rule+file.toml+key=value`, read left to right, the later part winning."""

import os
from dataclasses import dataclass

from unosim.errors import InputError, quoted
from unosim.rules.keys import Rules, RulesConflict
from unosim.rules.parts import read_parts

__all__ = ["DEFAULT_BASE", "RuleSet", "RulesConflict", "parse_rules"]

DEFAULT_BASE = "tang"


@dataclass(frozen=True)
class RuleSet:
    """Rules, with how they were asked for."""

    name: str
    """The whole expression, base first. It can be typed again."""
    rules: Rules
    descriptions: tuple[tuple[str, str], ...] = ()
    """(part, description) for the parts in force that have one."""
    notices: tuple[str, ...] = ()
    """A sentence for each part that can change nothing."""
    fines_set: tuple[tuple[str, str], ...] = ()
    """(key, part) for each fine above 0 that a part after the base set."""
    base: str = DEFAULT_BASE
    """The built-in base that is in force."""


def parse_rules(expression: str | os.PathLike[str], on: RuleSet | None = None) -> RuleSet:
    """Resolve an expression. One that starts with no base is applied to `on`, by default `tang`.

    >>> parse_rules("Seven_Zero + deal.cards = 5").name
    'tang+seven-zero+deal.cards=5'
    """
    if not isinstance(expression, str | os.PathLike):
        raise InputError(f"Rules are an expression such as `tang+challenge` or a path, not {quoted(expression)}.")
    parts = read_parts(expression)
    if parts[0].base or on is None:
        on = None
        if parts[0].name != parts[0].base:
            parts = read_parts(parts[0].base or DEFAULT_BASE) + parts

    name = "+".join(([on.name] if on else []) + [part.name for part in parts])
    start = on.rules.by_key() if on else {}
    values, base = dict(start), on.base if on else DEFAULT_BASE
    descriptions, fines = dict(on.descriptions if on else ()), dict(on.fines_set if on else ())
    for part in parts:
        values |= part.keys
        if part.base:
            [base_part] = read_parts(part.base)
            base, descriptions, fines = part.base, {part.base: base_part.description}, {}
        if part.description:
            descriptions[part.name] = part.description
        fines |= {key: part.name for key in part.own_keys if key.startswith("fines.")}

    try:
        rules = Rules.from_keys(values)
    except RulesConflict as conflict:
        raise RulesConflict(f"{quoted(name)} cannot be played. {conflict}") from None
    fines_set = tuple((key, part) for key, part in fines.items() if values[key])
    return RuleSet(name, rules, tuple(descriptions.items()), (), fines_set, base)
