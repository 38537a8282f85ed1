"""Faults that show only when all the keys are known."""

from unosim.errors import InputError, quoted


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

    def __init__(self, name: str, cause: str, hint: str = "") -> None:
        super().__init__(f"{quoted(name)} cannot be played. {cause}{hint}")
        self.name, self.cause, self.hint = name, cause, hint

    def __reduce__(self) -> tuple[object, ...]:
        return UnplayableRules, (self.name, self.cause, self.hint)
