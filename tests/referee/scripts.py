"""Scripts, read line by line as the strategies page tells it. Dice are not rolled: each outcome gets its chance."""

import functools
import operator
import tomllib
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tests.referee.words import FACTS, named_by

SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
ROLLS = 100


class Line(NamedTuple):
    verb: str
    word: str
    conditions: list
    """Each is (left, sign, right), where a side is a fact's name or a number's digits."""


class Script(NamedTuple):
    lines: dict
    rates: dict


@functools.lru_cache(maxsize=256)
def script_of(strategy):
    """From the text of its file, so that the engine's form of it plays no part."""
    keys = tomllib.loads(strategy.to_toml(whole=True))
    keys.pop("description", None)
    rates = keys.pop("slips", {})
    keys = dict.fromkeys(("play_drawn", "answer", "jump"), keys["play"]) | keys
    return Script({decision: [_line(text) for text in texts] for decision, texts in keys.items()}, rates)


def _line(text):
    order, _, conditions = text.partition(" if ")
    return Line(*order.split(), [_condition(clause.split()) for clause in conditions.split(" and ") if clause])


def _condition(words):
    if len(words) == 3:
        return tuple(words)
    return words[-1], "==", "0" if words[0] == "not" else "1"


def outcomes(table, seat, lines, options, may_hold):
    """The sets of options that the lines can leave, each with its chance."""
    found = Counter()
    for roll, share in _rolls(table, seat, lines):
        left = {frozenset(options): share}
        for line in lines:
            if all(is_true(table, seat, condition, roll) for condition in line.conditions):
                left = _follow(table, seat, line, left, may_hold)
        found.update(left)
    return found


def _follow(table, seat, line, before, may_hold):
    after = Counter()
    for options, chance in before.items():
        equally_likely = named_by(table, seat, line.word, options)
        for named in equally_likely:
            left = options & named if line.verb == "prefer" else options - named
            after[left if left or (line.verb == "hold" and may_hold) else options] += chance / len(equally_likely)
    return after


def _rolls(table, seat, lines):
    """One roll for each stretch of rolls that the lines cannot tell apart, with that stretch's share."""
    bounds = {
        _value(table, seat, side, roll=0)
        for line in lines
        for left, _, right in line.conditions
        if "chance" in (left, right)
        for side in (left, right)
    }
    edges = {0, ROLLS, *(edge for bound in bounds for edge in (bound, bound + 1) if edge < ROLLS)}
    return [(start, (end - start) / ROLLS) for start, end in pairwise(sorted(edges))]


def is_true(table, seat, condition, roll):
    left, sign, right = condition
    return SIGNS[sign](_value(table, seat, left, roll), _value(table, seat, right, roll))


def _value(table, seat, side, roll):
    if side == "chance":
        return roll
    return int(side) if side.isdigit() else FACTS[side](table, seat)
