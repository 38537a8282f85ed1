"""The words after a command, which the shell has split, as rule sets."""

import re
from collections.abc import Iterable, Sequence

from unosim.errors import InputError, notify, quoted


def expressions(words: Iterable[str]) -> list[str]:
    """Put back together what the shell split at a space beside `+` or `=`. A word like `+stacking` stays apart.

    >>> expressions(["tang", "+", "challenge", "+jump-in", "deal.cards", "=", "5"])
    ['tang + challenge', '+jump-in', 'deal.cards = 5']
    """
    joined: list[str] = []
    for word in words:
        if joined and (re.search(r"[+=]\s*$", joined[-1]) or re.match(r"\s*(\+\s*$|=)", word)):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def as_one(words: Sequence[str]) -> list[str]:
    """Take all the words as one rule set, if there are any."""
    return [" ".join(words)] if words else []


def one_base(words: Iterable[str], lists: Iterable[str]) -> list[str]:
    """Return the rule set, if one was typed, to which the `lists` after `--toggle` and `--vary` make their changes."""
    if len(bases := expressions(words)) > 1:
        raise InputError(f"The changes are made to one rule set, and {quoted(bases[1])} is a second.")
    for listed in lists:
        if bases and listed.endswith(","):  # what follows the space would be taken for RULES
            raise InputError(f"{quoted(listed)} ends in a comma. A list has commas and no spaces.")
    return bases


def separate_rule_sets(words: Iterable[str]) -> list[list[str]]:
    """Return the list of rule sets, if any was typed. Here `official +stacking` is two, which gets a notice."""
    typed = expressions(words)
    for later in typed[1:]:
        if later.startswith("+") and not typed[0].startswith(("+", "tang")):
            notify(
                f"{quoted(later)} is a rule set of its own here. "
                f"To add it to the first, leave out the space: {quoted(typed[0] + later)}."
            )
    return [typed] if typed else []
