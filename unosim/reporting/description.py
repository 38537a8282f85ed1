"""What rule sets, cards and strategies there are, and what one of them resolves to. Nothing is played."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from unosim.errors import notify
from unosim.reporting import rulebook
from unosim.reporting.blocks import Block, Command, Heading, Point, Points
from unosim.reporting.card_list import all_bundled_cards, deck_cards
from unosim.reporting.commands import script
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.keys import find_key
from unosim.rules.notices import not_yet_told
from unosim.rules.parts import Part, RulesLike, bases, house_rules
from unosim.rules.values import Value, spelt
from unosim.strategy.language import Decision
from unosim.strategy.script import (
    StrategyLike,
    built_in_strategies,
    check_without_rules,
    find_strategy,
    lines_of,
    script_keys,
)

Contents: TypeAlias = tuple[list[Block], list[dict[str, Any]]]
"""Blocks for people, and rows for programs."""


def list_rules() -> Contents:
    rows = [
        {
            "name": part.name,
            "kind": "base" if part.base else "house rule",
            "description": part.description,
            "source": part.source,
            "sets": _settings(part),
        }
        for part in bases() + house_rules()
    ]
    blocks: list[Block] = []
    width = max(len(part.name) for part in bases() + house_rules())
    for heading, parts in {f"Bases (the default is {DEFAULT_BASE})": bases(), "House rules": house_rules()}.items():
        points = [
            Point(part.name.ljust(width), part.description + f" ({part.source})" * bool(part.source)) for part in parts
        ]
        blocks += Heading(heading), Points(points)
    example = "unosim rules official+stacking+deal.cards=5"
    return [*blocks, Command("Join them with +, and see the result in words:", example)], rows


def _settings(part: Part) -> str:
    """Its keys as an expression, which cannot hold the lists."""
    return "+".join(f"{key}={spelt(value)}" for key, value in part.keys.items() if not isinstance(value, tuple))


def _cell(value: Value | None) -> Value | None:
    return spelt(value) if isinstance(value, tuple) else value


def read_rules(rules: RulesLike) -> RuleSet:
    rule_set = parse_rules(rules)
    notify(*not_yet_told(rule_set.notices))
    return rule_set


def explain_cards(rules: RulesLike | None) -> Contents:
    return all_bundled_cards() if rules is None else deck_cards(read_rules(rules))


def explain_rules(rules: RulesLike) -> Contents:
    return explain_rule_set(read_rules(rules))


def explain_rule_set(rule_set: RuleSet) -> Contents:
    blocks = _bullets(rule_set.name, (f"{part}: {description}" for part, description in rule_set.descriptions))
    for section in rulebook.describe(rule_set.rules):
        blocks += _bullets(section.heading, section.sentences)
    base, rows, keys = parse_rules(rule_set.base).rules, [], []
    for key, value in rule_set.rules.by_key().items():
        usual = base.value(key)
        changed = rule_set.rules.value(key) != usual
        values = {"value": _cell(value), "base_value": _cell(usual), "changed": changed}
        rows.append({"rules": rule_set.name, "key": key, **values, "description": find_key(key).description})
        was = f" ({rule_set.base}: {'not set' if usual is None else spelt(usual) or 'none'})" * changed
        keys.append(Point(f"{'*' if changed else ' '} {key}", (spelt(value) or "none") + was))
    return [*blocks, Heading(f"Keys (* differs from {rule_set.base})"), Points(keys)], rows


def _bullets(heading: str, sentences: Iterable[str]) -> list[Block]:
    return [Heading(heading), Points([Point("-", sentence) for sentence in sentences])]


def list_strategies() -> Contents:
    described = {name: find_strategy(name).description for name in built_in_strategies()}
    examples = "unosim strategies expert\nunosim tournament expert casual random"
    points = Points([Point(f"{name} ", description) for name, description in described.items()])
    rows = [{"name": name, "description": description} for name, description in described.items()]
    return [points, Command("To read one, and to see which is best:", examples)], rows


def explain_strategy(strategy: StrategyLike) -> Contents:
    """What is shown can be saved as a script."""
    found = find_strategy(strategy)
    check_without_rules(found)
    entries = [(decision.name.lower(), str(line)) for decision in Decision for line in lines_of(found, decision)]
    entries += [(f"slips.{slip}", str(rate)) for slip, rate in script_keys(found)["slips"].items()]
    rows = [{"strategy": found.name, "key": key, "value": value} for key, value in entries]
    return [Command("", script(found, whole=True))], rows
