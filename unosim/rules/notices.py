"""Which parts of an expression change nothing, and the notices that say so. In doubt there is no notice."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from unosim.errors import KeyMistake, join_words, quoted
from unosim.rules.keys import KEYS, Rules, makes_the_deck
from unosim.rules.parts import RulePart
from unosim.rules.values import Value, spelt

MAX_KEYS_SHOWN = 5

_told: set[str] = set()


class Change(NamedTuple):
    """What one part of an expression did."""

    part: str
    replaced: Mapping[str, Value | None]
    """It has the earlier value of each key that the part changed and no later part set again, or None if unset."""
    notice: str = ""
    """It says that the part changes nothing, whoever plays."""


def changes_by(parts: Sequence[RulePart], start: Mapping[str, Value], rules: Rules) -> Iterator[Change]:
    """Yield a change for each of the parts, which turn the keys `start` into `rules`."""
    values, replaced_by = dict(start), []
    for part in parts:
        before, values = values, part.laid_over(values)
        replaced_by.append({key: before.get(key) for key in before | values if before.get(key) != values.get(key)})
    # Of two parts that say the same, only the second is idle.
    last_word = {key: at for at, part in enumerate(parts) if replaced_by[at] for key in (*part.keys, *replaced_by[at])}

    for at, (part, replaced) in enumerate(zip(parts, replaced_by, strict=True)):
        lasting = {key: value for key, value in replaced.items() if last_word[key] == at}
        if not replaced:
            settings = _listed(f"{key}={spelt(value)}" for key, value in part.keys.items())
            reason = f"the rules before it already have {settings}" if part.keys else "it sets no key"
        elif not lasting:
            reason = _overridden(replaced, [parts[later] for later in sorted({last_word[key] for key in replaced})])
        else:
            reason = why_all_idle(lasting, idle_keys(rules, lasting))
        yield Change(part.name, lasting, idle_notice(part.name, reason) if reason else "")


def idle_keys(rules: Rules, replaced: Mapping[str, Value | None]) -> dict[str, str]:
    """Say why, for each key that could go back to its replaced value and change nothing, whoever plays."""
    reasons = {
        name: f"`{name}` needs {join_words([f'`{need}`' for need in KEYS[name].needs])}"
        for name in replaced
        if name in KEYS and not rules.meets_needs_of(name)
    }
    of_the_deck = {name: value for name, value in replaced.items() if makes_the_deck(name)}
    # A card without copies has a notice of its own, and a sweep or a comparison may yet give it some.
    defined = {name.split(".")[1] for name in of_the_deck if name.startswith("cards.")}
    with suppress(KeyMistake):
        if of_the_deck and defined <= rules.deck.cards.keys() and rules.with_keys(of_the_deck) == rules:
            reasons |= dict.fromkeys(of_the_deck, "the deck is the same without it")
    return reasons


def why_all_idle(keys: Mapping[str, object], reasons: Mapping[str, str]) -> str:
    """Join the reasons into one clause, which is empty unless each of the keys has a reason."""
    return ", and ".join(dict.fromkeys(reasons.values())) if keys.keys() <= reasons.keys() else ""


def still_in_force(earlier: Iterable[Change], later: Iterable[Change]) -> Iterator[Change]:
    """Yield the earlier changes, less the keys that the later ones replace."""
    gone = {key for change in later for key in change.replaced}
    for change in earlier:
        yield change._replace(replaced={key: value for key, value in change.replaced.items() if key not in gone})


def not_yet_told(notices: Iterable[str]) -> list[str]:
    """Keep the notices that this process has not had before, so that a loop in a notebook does not repeat them."""
    new = [notice for notice in dict.fromkeys(notices) if notice not in _told]
    _told.update(new)
    return new


def forget_told() -> None:
    _told.clear()


def idle_notice(part: str, reason: str) -> str:
    return f"{quoted(part)} changes nothing: {reason}."


def _overridden(keys: Mapping[str, object], later: Sequence[RulePart]) -> str:
    if later[0].base:
        return starts_afresh(later[0])
    who = join_words([quoted(part.name) for part in later], "and")
    return f"{who} {'sets' if len(later) == 1 else 'set'} {_listed(keys)} again, and the later part wins"


def _listed(names: Iterable[str]) -> str:
    shown = list(map(quoted, names))
    return join_words(shown, "and") if len(shown) <= MAX_KEYS_SHOWN else "all of that"


def starts_afresh(part: RulePart) -> str:
    return f"{quoted(part.name)} {part.base_in_words}, so it sets every key again"
