"""Reading the keys of a script, from a file or from Python, into its lines and slip rates."""

import inspect
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import as_typed, fraction_or_percentage, named_entries, one_or_many, plain_name, plain_signs
from unosim.reading.toml import TEXT_OR_COMMENT
from unosim.rules.card_keys import ID, SCRIPT_WORDS, bundled_cards
from unosim.rules.conditions import TOKEN, read_conditions
from unosim.strategy.function import Caller, Function, StoredFunction, as_function
from unosim.strategy.language import MAX_LINES, MAY_DECLINE, OPTIONS, WORDS, Decision, Line, Options, Slip, Verb
from unosim.strategy.policy import Policy, Practice

VERBS = {verb.name.lower(): verb for verb in Verb}
DECISIONS = {decision.name.lower(): decision for decision in Decision}
SLIPS = {slip.name.lower(): slip for slip in Slip}
SCRIPT_KEYS = (*DECISIONS, "slips", "description", "extends")

Decider: TypeAlias = Function | StoredFunction | Caller | Policy | Practice
"""It makes a decision in place of lines. Those with one `mark` choose alike, and a results folder stores that."""


class Behaviour(NamedTuple):
    """All that decides how a script plays. `decisions` leaves out those that follow `play`."""

    decisions: Mapping[Decision, tuple[Line, ...] | Decider]
    slips: Mapping[Slip, float]


class Origin(NamedTuple):
    """Where a script was written, for messages. One from Python has no text."""

    name: str
    text: str = ""

    def place(self, key: str, item: int | None = None) -> str:
        """Find the key again and count the texts that follow it, since TOML parsers keep no places."""
        if not self.text:
            return f"Strategy {quoted(self.name)}: "
        code = re.sub(r"(?m)^\s*#.*", lambda comment: re.sub(".", " ", comment[0]), self.text)
        keys = re.finditer(r"""(?m)(?:^|[{,.\[])[ \t]*["']?([^\s"'=\[\].,{]+)["']?[ \t]*[=\].]""", code)
        start = next((found.end(1) + 1 for found in keys if plain_name(found[1]) == key), 0)
        if item is not None:
            items = [found.start() for found in TEXT_OR_COMMENT.finditer(self.text, start) if found[0][0] != "#"]
            start = items[item] if item < len(items) else start
        number = self.text.count("\n", 0, start) + 1
        return f"{quoted(self.name)}, line {number}: "

    def error(self, key: str, cause: str) -> InputError:
        return InputError(self.place(key) + cause)

    def by_plain_name(self, keys: Mapping[Any, Any]) -> dict[str, Any]:
        plain: dict[str, Any] = {}
        for typed, value in keys.items():
            if (key := plain_name(str(typed))) in plain:
                raise self.error(key, f"{quoted(key)} is set twice, in two spellings.")
            plain[key] = value
        return plain


def read_behaviour(keys: Mapping[str, Any], inherited: Behaviour, origin: Origin) -> Behaviour:
    """Check all the keys of a script, and lay them over what it extends."""
    decisions, slips = dict(inherited.decisions), dict(inherited.slips)
    for key, value in keys.items():
        if key in DECISIONS:
            read = _read_function if callable(value) else _read_lines
            decisions[DECISIONS[key]] = read(key, value, origin)
        elif key == "slips":
            slips |= _read_slips(value, origin)
        elif key not in SCRIPT_KEYS:
            raise origin.error(key, f"A script has no key {quoted(key)}.{near_miss_or_list(key, SCRIPT_KEYS)}")
        elif not isinstance(value, str):
            raise origin.error(key, f"`{key}` must be text.")
    return Behaviour(decisions, slips)


def _read_function(key: str, value: Any, origin: Origin) -> Function:
    function = as_function(value)
    try:
        with suppress(ValueError):  # some built-in functions do not say what they take
            inspect.signature(function.call).bind(None)
    except TypeError:
        raise origin.error(key, f"the function for `{key}` must take one argument, the view.") from None
    return function


def _read_lines(key: str, value: object, origin: Origin) -> tuple[Line, ...]:
    texts = [text for text in value.splitlines() if text.strip()] if isinstance(value, str) else [*one_or_many(value)]
    if isinstance(value, Mapping | set | frozenset) or not all(isinstance(text, str) for text in texts):
        raise origin.error(key, f'`{key}` must be a list of lines in quotes, like ["prefer any"].')
    if len(texts) > MAX_LINES:
        raise origin.error(key, f"`{key}` has {len(texts):,} lines, and the limit is {MAX_LINES}.")
    lines = []
    for item, text in enumerate(texts):
        where = f"in {quoted(text)} of `{key}`: "
        try:
            line = parse_line(text, DECISIONS[key])
        except InputError as error:
            raise InputError(f"{origin.place(key, item)}{where}{error}") from None
        is_doubtful = line.word not in WORDS[OPTIONS[DECISIONS[key]]] and line.word not in bundled_cards()
        lines.append(replace(line, place=origin.place(key, item) + where) if is_doubtful else line)
    return tuple(lines)


def parse_line(text: str, decision: Decision) -> Line:
    """Read one line of a decision.

    >>> print(parse_line("Prefer longest-color if 3>=hand", Decision.PLAY))
    prefer longest_colour if hand <= 3
    """
    if not (tokens := TOKEN.findall(plain_signs(text))):
        raise InputError("The line is empty.")
    if (verb := VERBS.get(plain_name(tokens[0]))) is None:
        raise InputError(f"A line cannot start with {quoted(tokens[0])}.{near_miss_or_list(tokens[0], VERBS)}")
    if verb == Verb.HOLD and decision not in MAY_DECLINE:
        raise InputError(f"`{decision.name.lower()}` must choose something, so it cannot `hold`. Did you mean `avoid`?")
    if len(tokens) == 1:
        raise InputError(f"{quoted(tokens[0])} needs a word after it, such as `any`.")
    options, word = OPTIONS[decision], plain_name(tokens[1])
    could_be_an_id = options == Options.CARDS and ID.fullmatch(word) and word not in SCRIPT_WORDS
    if word not in WORDS[options] and not could_be_an_id:
        raise InputError(no_such_word(tokens[1], options))
    if len(tokens) == 2:
        return Line(verb, word)
    if plain_name(tokens[2]) != "if":
        raise InputError(f"A line has one word and then `if`, but {quoted(tokens[2])} follows `{word}`.")
    return Line(verb, word, read_conditions(" ".join(tokens[3:])))


def no_such_word(typed: str, options: Options, ids: Iterable[str] = ()) -> str:
    known = [*WORDS[options], *([*ids, *bundled_cards()] if options == Options.CARDS else [])]
    return f"{quoted(typed)} is not a word for {options.value}.{near_miss_or_list(plain_name(typed), known)}"


def _read_slips(value: object, origin: Origin) -> dict[Slip, float]:
    if (entries := named_entries(value)) is None:
        raise origin.error("slips", "`slips` must be a section of rates, like `missed_uno = 0.1`.")
    rates = {}
    for key, typed in origin.by_plain_name(dict(entries)).items():
        if key not in SLIPS:
            hint = " Move it above `[slips]`." if key in SCRIPT_KEYS else near_miss_or_list(key, SLIPS)
            raise origin.error(key, f"There is no slip {quoted(key)}.{hint}")
        if not 0 <= (rate := fraction_or_percentage(typed)) <= 1:
            cause = f"`{key}` must be a rate from 0 to 1, such as 0.1 or 10%, not {quoted(as_typed(typed))}."
            raise origin.error(key, cause)
        rates[SLIPS[key]] = rate
    return rates
