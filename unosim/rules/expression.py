"""Rules expressions: `BASE+house-rule+file.toml+key=value`, read left to right, the later part winning."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import Any

from unosim.cards.deck import Card
from unosim.errors import InputError, KeyMistake, RulesConflict, UnplayableRules, WrongTotal, join_words, quoted
from unosim.reading.toml import toml_text
from unosim.rules.deck_keys import plays_alike
from unosim.rules.keys import Rules
from unosim.rules.notices import Change, changes_and_notices, surprises
from unosim.rules.parts import PYTHON_LABEL, RulePart, RulesLike, house_rules, merged, read_parts

DEFAULT_BASE = "tang"
MAX_COUNTS_TOLD = 6


@dataclass(frozen=True)
class RuleSet:
    """Rules, with how they were asked for."""

    name: str
    """It is the whole expression, base first, or the label of a dict that no expression can say."""
    rules: Rules
    descriptions: tuple[tuple[str, str], ...] = ()
    """It pairs each part in force with its description, if it has one."""
    notices: tuple[str, ...] = ()
    """It has a sentence for each part that can change nothing, and for each surprise in the deck."""
    base: str = DEFAULT_BASE
    """It names the built-in base that is in force."""
    changes: tuple[Change, ...] = field(default=(), compare=False)
    """They record what each part did. Only notices need that, so results folders do not keep it."""
    changed_keys: frozenset[str] = field(default=frozenset(), compare=False)
    """These keys were set on top of the base."""
    surprises: tuple[str, ...] = field(default=(), compare=False)
    """These are the notices about the deck as a whole."""

    def notice_on(self, part: str) -> str:
        """Return the notice that the last part of this name changes nothing, if it has one."""
        return {change.part: change.notice for change in self.changes}.get(part, "")


def parse_rules(expression: RulesLike, on: RuleSet | None = None) -> RuleSet:
    """Resolve an expression, a path or a dict. One that starts with no base is applied to `on`, by default `tang`.

    >>> parse_rules("Seven_Zero + deal.cards = 5").name
    'tang+seven-zero+deal.cards=5'
    """
    typed = read_parts(expression)
    if not typed:
        return on or _base(DEFAULT_BASE)
    first = typed[0]
    stands_alone = first.base or on is None
    if first.base or on is None:
        on = _base(first.base or DEFAULT_BASE)
    parts = typed[1:] if first.name == first.base else typed
    names = [part.name for part in parts]
    name = "+".join(names if stands_alone and PYTHON_LABEL.fullmatch(first.name) else [on.name, *names])
    start = RulePart(on.name, on.rules.by_key(), dict.fromkeys(on.changed_keys), base=on.base)
    whole = merged(name, [start, *parts])
    try:
        rules = Rules.from_values(whole.keys)
    except RulesConflict as conflict:
        cause = _with_its_file(conflict, parts, name)
        raise UnplayableRules(f"{quoted(name)} cannot be played. {cause}", cause) from None
    except KeyMistake as mistake:
        raise InputError(_with_its_file(mistake, parts, "")) from None

    descriptions = dict(on.descriptions)
    for part in parts:
        if part.base:
            descriptions = dict(_base(part.base).descriptions)
        if part.description:
            descriptions[part.name] = part.description

    changes, notices = changes_and_notices(typed, start.keys, on.changes, rules)
    base, changed_keys = whole.base or on.base, frozenset(whole.changed_in)
    surprising = tuple(dict.fromkeys(surprises(rules, changed_keys)))
    told = (*notices, *surprising)
    return RuleSet(name, rules, tuple(descriptions.items()), told, base, changes, changed_keys, surprising)


def _with_its_file(mistake: KeyMistake, parts: Sequence[RulePart], already_named: str) -> str:
    """Return the message, after the name of the last file that set a key at fault. A wrong total lists its counts."""
    for part in reversed(parts):
        if keys := [key for key in mistake.keys if key in part.changed_in]:
            file, message = next(filter(None, map(part.changed_in.get, keys)), None), str(mistake)
            counts = [quoted(f"{key}={part.keys[key]}") for key in keys if isinstance(part.keys[key], int)]
            if file and isinstance(mistake, WrongTotal) and 0 < len(counts) <= MAX_COUNTS_TOLD:
                message += f" The file sets {join_words(counts, 'and')}."
            return f"In {quoted(file)}: {message}" if file and str(file) not in already_named.split("+") else message
    return str(mistake)


@cache
def _base(name: str) -> RuleSet:
    [part] = read_parts(name)
    return RuleSet(name, Rules.from_values(part.keys), ((name, part.description),), base=name)


def own_cards(rule_set: RuleSet) -> list[Card]:
    """Return the user's own cards: those that do something new, and the known ones that were given other effects."""
    known = _known_cards(rule_set.base)
    return [
        card
        for card in rule_set.rules.deck.cards.values()
        if (not plays_alike(card, known[card.id]) if card.id in known else not card.is_plain or card.when_drawn)
    ]


@cache
def _known_cards(base: str) -> dict[str, Card]:
    with_cards = [parse_rules(it.name) for it in house_rules() if any(key.startswith("cards.") for key in it.keys)]
    return {card.id: card for rules in (*with_cards, _base(base)) for card in rules.rules.deck_keys.cards.values()}


def extended_by(rule_set: RuleSet) -> RuleSet:
    """Return the built-in rules that a rule set's files extend, or else its base."""
    with suppress(InputError):  # the files may be gone, or what they extend may not be playable without them
        if parse_rules(rule_set.name).rules == rule_set.rules:
            return parse_rules("+".join(merged("", read_parts(rule_set.name)).built_on) or rule_set.base)
    return _base(rule_set.base)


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
