"""One line of a script, from text to its parts and back: `VERB WORD if CONDITION and CONDITION`."""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import plain_name, plain_signs
from unosim.reading.numbers import whole_number
from unosim.rules.card_keys import ID, SCRIPT_WORDS, bundled_cards
from unosim.strategy.language import (
    MAX_CONDITIONS,
    MAX_NUMBER,
    MAY_DECLINE,
    OPTIONS,
    WORDS,
    YES_OR_NO_FACTS,
    Decision,
    Fact,
    Options,
    Verb,
)

VERBS = {verb.name.lower(): verb for verb in Verb}
FACTS = {fact.name.lower(): fact for fact in Fact if fact != Fact.ZERO}
BUILT_IN_WORDS = frozenset(word for words in WORDS.values() for word in words)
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


@dataclass(frozen=True)
class Condition:
    """It reads `left sign right + number`, where a side that is only a number has the fact ZERO."""

    left: Fact
    sign: str
    right: Fact = Fact.ZERO
    number: int = 0

    def __str__(self) -> str:
        left = self.left.name.lower()
        if self.left in YES_OR_NO_FACTS:
            return left if self.sign == "!=" else f"not {left}"
        return f"{left} {self.sign} {self.number if self.right == Fact.ZERO else self.right.name.lower()}"


@dataclass(frozen=True)
class Line:
    verb: Verb
    word: str
    conditions: tuple[Condition, ...] = ()
    place: str = field(default="", compare=False, repr=False)
    """If its word must be a card that the rules define, this says where it was written, to start a message."""

    def __str__(self) -> str:
        start = f"{self.verb.name.lower()} {self.word}"
        return f"{start} if {' and '.join(map(str, self.conditions))}" if self.conditions else start


def parse_line(text: str, decision: Decision) -> Line:
    """Read one line of a decision.

    >>> print(parse_line("Prefer longest-color if 3>=hand", Decision.PLAY))
    prefer longest_colour if hand <= 3
    """
    tokens = TOKEN.findall(plain_signs(text))
    if not tokens:
        raise InputError("The line is empty.")
    verb = _verb(tokens[0], decision)
    if len(tokens) == 1:
        raise InputError(f"{quoted(tokens[0])} needs a word after it, such as `any`.")
    word = _word(tokens[1], decision)
    if len(tokens) == 2:
        return Line(verb, word)
    if plain_name(tokens[2]) != "if":
        raise InputError(f"A line has one word and then `if`, but {quoted(tokens[2])} follows `{word}`.")
    clauses: list[list[str]] = [[]]
    for token in tokens[3:]:
        if plain_name(token) == "or":
            raise InputError("Conditions join only with `and`. For `or`, write a line for each.")
        if plain_name(token) == "and":
            clauses.append([])
        else:
            clauses[-1].append(token)
    if len(clauses) > MAX_CONDITIONS:
        raise InputError(f"The line has {len(clauses)} conditions, and the limit is {MAX_CONDITIONS}.")
    return Line(verb, word, tuple(map(_condition, clauses)))


def _verb(typed: str, decision: Decision) -> Verb:
    verb = VERBS.get(plain_name(typed))
    if verb is None:
        raise InputError(f"A line cannot start with {quoted(typed)}.{near_miss_or_list(typed, VERBS)}")
    if verb == Verb.HOLD and decision not in MAY_DECLINE:
        raise InputError(f"`{decision.name.lower()}` must choose something, so it cannot `hold`. Did you mean `avoid`?")
    return verb


def _word(typed: str, decision: Decision) -> str:
    options, word = OPTIONS[decision], plain_name(typed)
    could_be_an_id = options == Options.CARDS and ID.fullmatch(word) and word not in SCRIPT_WORDS
    if word in WORDS[options] or could_be_an_id:
        return word
    raise InputError(no_such_word(typed, options))


def needs_a_definition(line: Line, decision: Decision) -> bool:
    return line.word not in WORDS[OPTIONS[decision]] and line.word not in bundled_cards()


def no_such_word(typed: str, options: Options, ids: Iterable[str] = ()) -> str:
    known = [*WORDS[options], *([*ids, *bundled_cards()] if options == Options.CARDS else [])]
    return f"{quoted(typed)} is not a word for {options.value}.{near_miss_or_list(plain_name(typed), known)}"


def _condition(tokens: list[str]) -> Condition:
    names = [plain_name(token) for token in tokens]
    if not tokens:
        raise InputError("A condition is missing after `if` or `and`.")
    if len(tokens) == 1 or (len(tokens) == 2 and names[0] == "not"):
        fact = _side(tokens[-1])
        if isinstance(fact, Fact) and fact in YES_OR_NO_FACTS:
            return Condition(fact, "!=" if len(tokens) == 1 else "==")
    if len(tokens) != 3:
        raise InputError(f"{quoted(' '.join(tokens))} is not a comparison, like `hand <= 2`.")
    sign = OTHER_SIGNS.get(tokens[1], tokens[1])
    if sign not in SIGNS:
        raise InputError(f"{quoted(tokens[1])} is not one of {', '.join(f'`{sign}`' for sign in SIGNS)}.")
    left, right = _side(tokens[0]), _side(tokens[2])
    for side in (left, right):
        if isinstance(side, Fact) and side in YES_OR_NO_FACTS:
            raise InputError(f"`{side.name.lower()}` is yes or no: write it alone, or after `not`.")
    if not isinstance(left, Fact):
        left, sign, right = right, sign.translate(str.maketrans("<>", "><")), left
    if not isinstance(left, Fact):
        raise InputError(f"{quoted(' '.join(tokens))} compares two numbers, and so reads nothing from the table.")
    return Condition(left, sign, right) if isinstance(right, Fact) else Condition(left, sign, number=right)


def _side(typed: str) -> Fact | int:
    if re.match(r"[-+.]?[0-9]", typed):
        return whole_number("number", typed, 0, MAX_NUMBER)
    name = plain_name(typed)
    if name not in FACTS:
        raise InputError(f"A condition cannot read {quoted(typed)}.{near_miss_or_list(name, FACTS)}")
    return FACTS[name]
