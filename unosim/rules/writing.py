"""A rule set as the text of a rule file."""

from functools import reduce
from typing import Any

from unosim.reading.toml import toml_text
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.mistakes import RulesConflict
from unosim.rules.parts import house_rules


def rule_file(rule_set: RuleSet, description: str) -> str:
    """Write a file that extends only built-in names and spells out the rest, so that it can be sent on its own."""
    keys, built_in = rule_set.rules.by_key(), {part.name for part in house_rules()}
    extended = parse_rules(rule_set.base)
    for name in filter(built_in.__contains__, rule_set.name.split("+")):
        try:
            with_it = parse_rules(name, on=extended)
        except RulesConflict:  # it needs a key that a file sets
            continue
        if with_it.rules.by_key().keys() <= keys.keys():  # a file cannot take a card's key away again
            extended = with_it
    inherited = extended.rules.by_key()
    changed = {name: value for name, value in keys.items() if inherited.get(name) != value}
    table: dict[str, Any] = {"description": description, "extends": extended.name}
    for name, value in changed.items():
        # TOML lets no key be both a value and a section, as `deck.flip` is if a colour is called "flip".
        *sections, last = name.split(".", 1 if name.rpartition(".")[0] in changed else 2)
        reduce(lambda outer, section: outer.setdefault(section, {}), sections, table)[last] = value
    return toml_text(table)
