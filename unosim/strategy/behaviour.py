"""Reading the keys of a script, from a file or from Python, into its lines and slip rates."""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import named_entries, one_or_many, plain_name
from unosim.reading.numbers import as_typed, fraction_or_percentage
from unosim.reading.toml import TEXT_OR_COMMENT
from unosim.strategy.function import Function, as_function
from unosim.strategy.language import MAX_LINES, Decision, Slip
from unosim.strategy.lines import Line, needs_a_definition, parse_line

DECISIONS = {decision.name.lower(): decision for decision in Decision}
SLIPS = {slip.name.lower(): slip for slip in Slip}
SCRIPT_KEYS = (*DECISIONS, "slips", "description", "extends")


class Decider(Protocol):
    """What makes a decision in place of lines. It is hashable."""

    @property
    def mark(self) -> str:
        """Deciders with one mark choose alike. A results folder stores it."""


@dataclass(frozen=True)
class Behaviour:
    """All that decides how a script plays. `lines` leaves out the decisions that follow `play`."""

    lines: Mapping[Decision, tuple[Line, ...]] = field(default_factory=dict)
    slips: Mapping[Slip, float] = field(default_factory=dict)
    deciders: Mapping[Decision, Decider] = field(default_factory=dict)
    """These decisions have no lines."""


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


def by_plain_name(keys: Mapping[Any, Any], origin: Origin) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for typed, value in keys.items():
        if (key := plain_name(str(typed))) in plain:
            raise origin.error(key, f"{quoted(key)} is set twice, in two spellings.")
        plain[key] = value
    return plain


def read_behaviour(keys: Mapping[str, Any], inherited: Behaviour, origin: Origin) -> Behaviour:
    """Check all the keys of a script, and lay them over what it extends."""
    lines, slips, deciders = dict(inherited.lines), dict(inherited.slips), dict(inherited.deciders)
    for key, value in keys.items():
        if key in DECISIONS and callable(value):
            lines[DECISIONS[key]], deciders[DECISIONS[key]] = (), _read_function(key, value, origin)
        elif key in DECISIONS:
            lines[DECISIONS[key]] = _read_lines(key, value, origin)
            deciders.pop(DECISIONS[key], None)
        elif key == "slips":
            slips |= _read_slips(value, origin)
        elif key not in SCRIPT_KEYS:
            raise origin.error(key, f"A script has no key {quoted(key)}.{near_miss_or_list(key, SCRIPT_KEYS)}")
        elif not isinstance(value, str):
            raise origin.error(key, f"`{key}` must be text.")
    return Behaviour(lines, slips, deciders)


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
        is_doubtful = needs_a_definition(line, DECISIONS[key])
        lines.append(replace(line, place=origin.place(key, item) + where) if is_doubtful else line)
    return tuple(lines)


def _read_slips(value: object, origin: Origin) -> dict[Slip, float]:
    if (entries := named_entries(value)) is None:
        raise origin.error("slips", "`slips` must be a section of rates, like `missed_uno = 0.1`.")
    rates = {}
    for key, typed in by_plain_name(dict(entries), origin).items():
        if key not in SLIPS:
            hint = " Move it above `[slips]`." if key in SCRIPT_KEYS else near_miss_or_list(key, SLIPS)
            raise origin.error(key, f"There is no slip {quoted(key)}.{hint}")
        if not 0 <= (rate := fraction_or_percentage(typed)) <= 1:
            cause = f"`{key}` must be a rate from 0 to 1, such as 0.1 or 10%, not {quoted(as_typed(typed))}."
            raise origin.error(key, cause)
        rates[SLIPS[key]] = rate
    return rates
