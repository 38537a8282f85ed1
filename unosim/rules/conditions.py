"""Reading the conditions that follow `if`, on a card or in a script: `hand <= 2 and players > 2`."""

import operator
import re
from collections.abc import Iterable, Mapping

from unosim.cards.conditions import MAX_CONDITIONS, YES_OR_NO_FACTS, Condition, Fact
from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import plain_name, whole_number

MAX_NUMBER = 1_000_000_000
FACTS = {fact.name.lower(): fact for fact in Fact if fact != Fact.ZERO}
COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
SIGNS = tuple(COMPARE)
OTHER_SIGNS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
TOKEN = re.compile(r"[<>=!≤≥≠]+|[^\s<>=!≤≥≠]+")


def read_conditions(text: str, readable: Iterable[Fact] = FACTS.values()) -> tuple[Condition, ...]:
    if "or" in TOKEN.findall(text.lower()):
        raise InputError("Conditions join only with `and`. For `or`, write it once for each.")
    clauses = [TOKEN.findall(clause) for clause in re.split(r"(?i)(?<!\S)and(?!\S)", text)]
    if len(clauses) > MAX_CONDITIONS:
        raise InputError(f"There are {len(clauses)} conditions, and the limit is {MAX_CONDITIONS}.")
    facts = {fact.name.lower(): fact for fact in readable}
    return tuple(_condition(clause, facts) for clause in clauses)


def _condition(tokens: list[str], facts: Mapping[str, Fact]) -> Condition:
    if not tokens:
        raise InputError("A condition is missing after `if` or `and`.")
    if len(tokens) == 1 or (len(tokens) == 2 and tokens[0].lower() == "not"):
        fact = _side(tokens[-1], facts)
        if isinstance(fact, Fact) and fact in YES_OR_NO_FACTS:
            return Condition(fact, "!=" if len(tokens) == 1 else "==")
    if len(tokens) != 3:
        raise InputError(f"{quoted(' '.join(tokens))} is not a comparison, like `hand <= 2`.")
    sign = OTHER_SIGNS.get(tokens[1], tokens[1])
    if sign not in SIGNS:
        raise InputError(f"{quoted(tokens[1])} is not one of {', '.join(f'`{sign}`' for sign in SIGNS)}.")
    left, right = _side(tokens[0], facts), _side(tokens[2], facts)
    for side in (left, right):
        if isinstance(side, Fact) and side in YES_OR_NO_FACTS:
            raise InputError(f"`{side.name.lower()}` is yes or no: write it alone, or after `not`.")
    if not isinstance(left, Fact):
        left, sign, right = right, sign.translate(str.maketrans("<>", "><")), left
    if not isinstance(left, Fact):
        raise InputError(f"{quoted(' '.join(tokens))} compares two numbers, and so reads nothing from the table.")
    return Condition(left, sign, right) if isinstance(right, Fact) else Condition(left, sign, number=right)


def _side(typed: str, facts: Mapping[str, Fact]) -> Fact | int:
    if re.match(r"[-+.]?[0-9]", typed):
        return whole_number("number", typed, 0, MAX_NUMBER)
    name = plain_name(typed)
    if name not in facts:
        raise InputError(f"A condition cannot read {quoted(typed)}.{near_miss_or_list(name, facts)}")
    return facts[name]
