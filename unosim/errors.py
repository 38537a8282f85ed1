"""How unosim tells its user that something is wrong, or worth knowing."""

import difflib
import logging
from collections.abc import Iterable

NOTICES = logging.getLogger("unosim")


class InputError(ValueError):
    """Bad input. The message names the cause, and nothing has been played or changed."""


def notify(text: str) -> None:
    """Tell the user something that does not stop the work. It reaches stderr unless logging is set up otherwise."""
    NOTICES.warning("%s", printable(text))


def printable(text: str) -> str:
    r"""Spell out the characters that would steer a terminal.

    >>> print(printable("周五\x1b[31m"))
    周五\x1b[31m
    """
    return "".join(c if c.isprintable() or c == "\u3000" else c.encode("unicode_escape").decode() for c in text)


def quoted(value: object) -> str:
    """What the user typed, fit for a message."""
    text = printable(str(value))
    return f"`{text}`" if len(text) <= 200 else f"`{text[:100]}...{text[-60:]}`"


def near_miss(typed: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, or nothing if no known name is close.

    >>> near_miss("stackng", ["stacking", "jump-in"])
    ' Did you mean `stacking`?'
    """
    close = difflib.get_close_matches(typed[:100].lower(), list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""
