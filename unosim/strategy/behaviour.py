"""Reading the keys of a script, from a file or from Python, into its lines and slip rates."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import named_entries, one_or_many, plain_name
from unosim.reading.numbers import as_typed, fraction_or_percentage
from unosim.reading.toml import TEXT_OR_COMMENT
from unosim.strategy.language import MAX_LINES, Decision, Slip
from unosim.strategy.lines import Line, needs_a_definition, parse_line

DECISIONS = {decision.name.lower(): decision for decision in Decision}
SLIPS = {slip.name.lower(): slip for slip in Slip}


@dataclass(frozen=True)
class Behaviour:
    """All that decides how a script plays. `lines` leaves out the decisions that follow `play`."""

    lines: Mapping[Decision, tuple[Line, ...]] = field(default_factory=dict)
    slips: Mapping[Slip, float] = field(default_factory=dict)


class ScriptMistake(Exception):
    """A fault under one key of a script, perhaps in one of its lines."""

    def __init__(self, key: str, cause: str, item: int | None = None) -> None:
        super().__init__(cause)
        self.key, self.item = key, item

    def line_in(self, text: str) -> int:
        """Find the key again and count the texts that follow it, since TOML parsers keep no places."""
        code = re.sub(r"(?m)^\s*#.*", lambda comment: re.sub(".", " ", comment[0]), text)
        keys = re.finditer(r"""(?m)(?:^|[{,.\[])[ \t]*["']?([^\s"'=\[\].,{]+)["']?[ \t]*[=\].]""", code)
        start = next((key.end(1) + 1 for key in keys if plain_name(key[1]) == self.key), 0)
        if self.item is not None:
            items = [found.start() for found in TEXT_OR_COMMENT.finditer(text, start) if found[0][0] != "#"]
            start = items[self.item] if self.item < len(items) else start
        return text.count("\n", 0, start) + 1


Wording: TypeAlias = Callable[[ScriptMistake], str]


def by_plain_name(keys: Mapping[Any, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for typed, value in keys.items():
        if (key := plain_name(str(typed))) in plain:
            raise ScriptMistake(key, f"{quoted(key)} is set twice, in two spellings.")
        plain[key] = value
    return plain


def read_description(keys: Mapping[str, Any]) -> str:
    if not isinstance(description := keys.get("description", ""), str):
        raise ScriptMistake("description", "`description` must be text.")
    return description


def read_behaviour(keys: Mapping[str, Any], inherited: Behaviour, worded: Wording = str) -> Behaviour:
    """Lay the keys over `inherited`. `worded` adds the script and line to a fault that only the rules can show."""
    lines, slips = dict(inherited.lines), dict(inherited.slips)
    for key, value in keys.items():
        if key in DECISIONS:
            lines[DECISIONS[key]] = _read_lines(key, value, worded)
        elif key == "slips":
            slips |= _read_slips(value)
        elif key not in ("description", "extends"):
            hint = near_miss_or_list(key, [*DECISIONS, "slips", "description", "extends"])
            raise ScriptMistake(key, f"A script has no key {quoted(key)}.{hint}")
    return Behaviour(lines, slips)


def _read_lines(key: str, value: object, worded: Wording) -> tuple[Line, ...]:
    texts = [text for text in value.splitlines() if text.strip()] if isinstance(value, str) else [*one_or_many(value)]
    if isinstance(value, Mapping | set | frozenset) or not all(isinstance(text, str) for text in texts):
        raise ScriptMistake(key, f'`{key}` must be a list of lines in quotes, like ["prefer any"].')
    if len(texts) > MAX_LINES:
        raise ScriptMistake(key, f"`{key}` has {len(texts):,} lines, and the limit is {MAX_LINES}.")
    lines = []
    for item, text in enumerate(texts):
        place = f"in {quoted(text)} of `{key}`: "
        try:
            line = parse_line(text, DECISIONS[key])
        except InputError as error:
            raise ScriptMistake(key, f"{place}{error}", item) from None
        if needs_a_definition(line, DECISIONS[key]):
            line = replace(line, place=worded(ScriptMistake(key, place, item)))
        lines.append(line)
    return tuple(lines)


def _read_slips(value: object) -> dict[Slip, float]:
    if (entries := named_entries(value)) is None:
        raise ScriptMistake("slips", "`slips` must be a section of rates, like `missed_uno = 0.1`.")
    rates = {}
    for key, rate in by_plain_name(dict(entries)).items():
        if key in (*DECISIONS, "description", "extends"):
            raise ScriptMistake(key, f"`{key}` is not a slip. Move it above `[slips]`.")
        if key not in SLIPS:
            raise ScriptMistake(key, f"There is no slip {quoted(key)}.{near_miss_or_list(key, SLIPS)}")
        number = fraction_or_percentage(rate)
        if not 0 <= number <= 1:
            raise ScriptMistake(
                key, f"`{key}` must be a rate from 0 to 1, such as 0.1 or 10%, not {quoted(as_typed(rate))}."
            )
        rates[SLIPS[key]] = number
    return rates
