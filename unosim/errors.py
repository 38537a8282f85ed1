"""How unosim tells its user that something is wrong, or worth knowing."""

import difflib
import errno
import logging
import re
from collections.abc import Iterable, Sequence

NOTICES = logging.getLogger("unosim")
# Control codes, line separators, the marks that reorder text, and what no file can hold.
STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# All beyond ASCII, but for the wide space and the joiners inside Persian words, emoji and flags.
PERHAPS_UNSEEN = re.compile(r"(?!\u3000|(?<=[^\x00-\x7f])[\u200c\u200d\U000e0020-\U000e007f])[^ -~]")
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
USERS_CODE = "Your code raised this"
MAX_NAMES_LISTED = 30
MIN_LIKENESS = 0.75  # the share of letters that two spellings must have in common


class InputError(ValueError):
    """Bad input. The message names the cause, and nothing has been played or changed."""


class KeyMistake(InputError):
    """A fault in some `keys`, the likeliest first, so that the message can name the file that set them."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


class RulesConflict(KeyMistake):
    """Keys that are each allowed, but cannot be played together."""


class WrongTotal(RulesConflict):
    """Counts that add up to too much, or too little. No one key is to blame, so the message names none."""


class UnplayableRules(RulesConflict):
    """A conflict in a whole expression. Rule sets that are skipped are grouped by its `cause`."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


def blame_users_code(error: BaseException, moment: str) -> BaseException:
    """Note when the user's own code raised this. Such an exception always comes out as it is."""
    error.add_note(f"{USERS_CODE} {moment}.")
    return error


def is_from_users_code(error: BaseException) -> bool:
    return any(note.startswith(USERS_CODE) for note in getattr(error, "__notes__", ()))


def notify(*texts: str) -> None:
    """Tell the user something that does not stop the work. It reaches stderr unless logging is set up otherwise."""
    for text in texts:
        NOTICES.warning("%s", printable(text))


def printable(text: str) -> str:
    r"""Spell out the characters that would steer a terminal.

    >>> print(printable("周五\x1b[31m"))
    周五\x1b[31m
    """
    return STEERING.sub(_spelt_out, text)


def _spelt_out(found: re.Match[str]) -> str:
    return found[0] if found[0].isprintable() else found[0].encode("unicode_escape").decode()


def quoted(value: object) -> str:
    """Make what the user typed fit for a message. A character that cannot be seen may be the very mistake."""
    text = PERHAPS_UNSEEN.sub(_spelt_out, str(value))
    return f"`{text}`" if len(text) <= 200 else f"`{text[:100]}...{text[-60:]}`"


def join_words(words: Sequence[str], joiner: str = "or") -> str:
    """Join words as a sentence lists them.

    >>> join_words(["may", "must", "never"])
    'may, must or never'
    """
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def nearest(typed: str, known: Iterable[str]) -> str | None:
    """Find the known name that `typed` misspells, if there is one.

    >>> nearest("--thraeds", ["--threads"]), nearest("--hand", ["--threads"])
    ('--threads', None)
    """
    names = {name.lower(): name for name in known}
    return next(map(names.get, difflib.get_close_matches(typed[:100].lower(), names, 1, MIN_LIKENESS)), None)


def near_miss(typed: str, known: Iterable[str]) -> str:
    """Return a sentence to end a message with, or nothing if no known name is near.

    >>> near_miss("stackng", ["stacking", "jump-in"])
    ' Did you mean `stacking`?'
    """
    name = nearest(typed, known)
    return f" Did you mean {quoted(name)}?" if name else ""


def near_miss_or_list(typed: str, known: Iterable[str]) -> str:
    """Return a sentence to end a message with, which lists the known names if none is near.

    >>> near_miss_or_list("always", ["may", "must"])
    ' Choose from `may` or `must`.'
    """
    names = list(dict.fromkeys(known))
    shown = [*map(quoted, names[:MAX_NAMES_LISTED]), *(["others"] if names[MAX_NAMES_LISTED:] else [])]
    return near_miss(typed, names) or f" Choose from {join_words(shown)}."
