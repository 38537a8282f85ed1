"""What a key may be set to, and reading such a value as people write it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from functools import cached_property
from typing import TypeAlias

from unosim.errors import InputError, join_words, near_miss, quoted
from unosim.reading import COMMA, QUOTES, plain_name, whole_number

Value: TypeAlias = bool | int | str | tuple[str, ...]

MAX_TEXT = 200
TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def spelt(value: Value) -> str:
    """Write a value as it is typed in an expression."""
    if isinstance(value, tuple):
        return ", ".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def choice_name(choice: IntEnum) -> str:
    return choice.name.lower().replace("_", "-")


@dataclass(frozen=True, eq=False)
class Key:
    """The row of one rule key. Its value is a truth, a choice, or a whole number from `low` to `high`."""

    description: str
    low: int = 0
    high: int = 0
    _: KW_ONLY
    off: Value | None = None
    """This value plays as if the key did not exist. A base or a results folder that lacks the key has this
    value, so it must never change. If it is None, every base must set the key."""
    is_late: bool = False
    """It came after 1.0.0. While it is off, it is no part of the name of rules made in Python, so such names last."""
    needs: Sequence[str] = ()
    """The key does nothing unless one of these holds. Each is `key=choice`, or a key that must not be off."""
    topic: str = ""
    says: str | Mapping[str, str] = ""
    """This is the key's sentence under the heading `topic` in the rules in words, or one for each choice. A lone
    one is left out while the key is off. It may hold `{cards}` or `{points}` for the value, and `{call}` for "UNO"."""
    words: Sequence[str] = ()
    """These may stand in place of a number."""
    name: str = ""
    kind: type = int

    @cached_property
    def field(self) -> str:
        return self.name.replace(".", "_")

    @cached_property
    def choices(self) -> dict[str, IntEnum]:
        return {choice_name(choice): choice for choice in self.kind} if issubclass(self.kind, IntEnum) else {}

    @property
    def allowed(self) -> str:
        numbers = [f"a whole number from {self.low:,} to {self.high:,}"] if self.kind is int else []
        return join_words([*numbers, *(f"`{word}`" for word in self._names)])

    @property
    def _names(self) -> Sequence[str]:
        return ("true", "false") if self.kind is bool else (*self.choices, *self.words)

    def read(self, written: object) -> Value:
        """Return the value in its one spelling, whether it came from an expression, a file or Python."""
        text = _as_text(written)
        word = plain_name(text).strip(QUOTES)
        if not word:
            raise InputError(f"`{self.name}` has no value: give it {self.allowed}.")
        if self.kind is int and not (self.words and word[0].isalpha()):
            return whole_number(self.name, text.strip(QUOTES), self.low, self.high)
        if self.kind is bool and word in TRUTHS:
            return TRUTHS[word]
        if (choice := re.sub("[_ ]", "-", word.removeprefix("score."))) in (*self.choices, *self.words):
            return choice
        hint = near_miss(word, self._names)
        raise InputError(f"`{self.name}` must be {self.allowed}, not {quoted(text)}.{hint}")


class TextKey(Key):
    @property
    def allowed(self) -> str:
        return f"text of 1 to {MAX_TEXT} characters"

    def read(self, written: object) -> str:
        text = " ".join(_as_text(written).split())
        if isinstance(written, bool) or not isinstance(written, str | int) or not 0 < len(text) <= MAX_TEXT:
            raise InputError(f"`{self.name}` must be {self.allowed}" + (f", not {quoted(text)}." if text else "."))
        return text


@dataclass(frozen=True, eq=False, kw_only=True)
class ListKey(Key):
    """A key that lists at most `high` texts. Text with commas counts as a list."""

    tidy: Callable[[Sequence[str]], Iterable[str]]
    """It checks the items, and gives each its one spelling."""
    off: Value | None = ()
    kind: type = tuple

    @property
    def allowed(self) -> str:
        return "a list of texts"

    def read(self, written: object) -> tuple[str, ...]:
        items = [item for item in COMMA.split(written) if item.strip()] if isinstance(written, str) else written
        if not isinstance(items, list | tuple):
            raise InputError(f"`{self.name}` must be {self.allowed} in square brackets, not {quoted(_as_text(items))}.")
        if odd := [item for item in items if not isinstance(item, str)]:
            raise InputError(f"`{self.name}` must list texts in quotes, not {quoted(_as_text(odd[0]))}.")
        if len(items) > self.high:
            raise InputError(f"`{self.name}` lists at most {self.high}, not {len(items):,}.")
        try:
            return tuple(self.tidy([" ".join(item.split()) for item in items]))
        except InputError as error:
            raise InputError(f"Under `{self.name}`, {error}") from None

    def refuse_in_expression(self) -> InputError:
        return InputError(f"`{self.name}` is a list, so it can be set only in a rule file.")


def _as_text(written: object) -> str:
    match written:
        case IntEnum():
            return choice_name(written)
        case bool():
            return spelt(written)
        case int() if written.bit_length() > 300:  # Python refuses to print the largest
            return "a huge number"
        case list() | tuple():
            return "[...]"
        case dict():
            return "{...}"
    return str(written)
