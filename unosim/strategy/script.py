"""A whole script: its decisions and slip rates, from a file or from Python, with what it extends filled in."""

# `Strategy` is public and its behaviour is not, so the rest of the package reads that through the functions here.
# ruff: noqa: SLF001

import copy
import functools
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from unosim.errors import InputError, near_miss_or_list, nearest, notify, printable, quoted
from unosim.reading import bundled, check_extends, plain_name
from unosim.reading.toml import read_toml, toml_text
from unosim.rules.card_keys import bundled_cards
from unosim.rules.keys import Rules
from unosim.strategy.behaviour import (
    DECISIONS,
    SCRIPT_KEYS,
    SLIPS,
    Behaviour,
    Decider,
    Origin,
    by_plain_name,
    read_behaviour,
)
from unosim.strategy.function import run_file
from unosim.strategy.language import FOLLOW_PLAY, WORDS, Decision, Options, Slip
from unosim.strategy.lines import Line, no_such_word
from unosim.strategy.policy import Policy, Practice, read_policy

DEFAULT_STRATEGY = "casual"
LEARNED = Practice.AT_THE_TABLE.value


class Strategy:
    """How one player decides. The arguments are the keys of a script file, and a decision may be a function.

    >>> Strategy("mine", play=["avoid black", "prefer most_points"]).name
    'mine'
    """

    name: str
    description: str
    _behaviour = Behaviour()

    def __init__(
        self,
        name: str,
        *,
        description: str = "",
        extends: "StrategyLike | None" = None,
        slips: Mapping[str, float] | None = None,
        **decisions: Sequence[str] | Callable[[Any], int],
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"A strategy needs a name, not {quoted(repr(name))}.")
        if extends is None and "play" not in decisions and _names_a_script(name):
            raise InputError(
                f"{quoted(name)} would only be the name of a script that plays as `{DEFAULT_STRATEGY}` does. "
                f"To build on it, give `extends={printable(repr(name))}`."
            )
        inherited = find_strategy(DEFAULT_STRATEGY if extends is None else extends)._behaviour
        keys = {"description": description, "slips": {} if slips is None else slips, **decisions}
        self.name, self.description = name, description
        self._behaviour = read_behaviour(by_plain_name(keys, Origin(name)), inherited, Origin(name))
        _refuse_python_decisions(self)

    def to_toml(self, *, whole: bool = False) -> str:
        """Write a script file that plays the same. Unless `whole`, it leaves out what it shares with `casual`."""
        if deciders_of(self):
            raise InputError(f"{quoted(self.name)} does not decide by lines alone, so no script file can hold it.")
        usual = {} if whole else script_keys(find_strategy(DEFAULT_STRATEGY))
        usual.pop("play", None)  # it is what a reader looks for first
        left_out: dict[str, Any] = usual | {"name": self.name, "description": "", "slips": {}}
        return toml_text({key: value for key, value in script_keys(self).items() if value != left_out.get(key)})

    def __repr__(self) -> str:
        return f"<Strategy {self.name}>\n{self.description if deciders_of(self) else self.to_toml()}".rstrip()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Strategy) and _identity(self) == _identity(other))

    def __hash__(self) -> int:
        return hash((self.name, *(lines_of(self, decision) for decision in Decision)))


StrategyLike: TypeAlias = Strategy | str | os.PathLike[str]


def written_lines(strategy: Strategy) -> Mapping[Decision, tuple[Line, ...]]:
    """Return the lines of every decision but those that follow `play`."""
    return strategy._behaviour.lines


def lines_of(strategy: Strategy, decision: Decision) -> tuple[Line, ...]:
    lines = written_lines(strategy)
    return lines[Decision.PLAY] if decision in FOLLOW_PLAY and decision not in lines else lines[decision]


def deciders_of(strategy: Strategy) -> dict[Decision, Decider]:
    """Return what makes each decision that is not made by lines."""
    deciders, lines = dict(strategy._behaviour.deciders), written_lines(strategy)
    if Decision.PLAY in deciders:
        deciders |= {decision: deciders[Decision.PLAY] for decision in FOLLOW_PLAY if decision not in lines}
    return deciders


def practises(strategy: Strategy) -> bool:
    return Practice.AT_THE_TABLE in strategy._behaviour.deciders.values()


def with_deciders(strategy: Strategy, deciders: Mapping[Decision, Decider]) -> Strategy:
    changed, old = copy.copy(strategy), strategy._behaviour
    changed._behaviour = Behaviour(
        {**old.lines, **dict.fromkeys(deciders, ())}, old.slips, {**old.deciders, **deciders}
    )
    return changed


def deciding_by(decider: Decider, name: str, description: str) -> Strategy:
    """Make a strategy in which one decider makes every decision."""
    script = Strategy(name, description=description, extends=DEFAULT_STRATEGY)
    return with_deciders(script, dict.fromkeys(Decision, decider))


def playing_by(policy: Policy, name: str) -> Strategy:
    return deciding_by(policy, name, f"Has practised under {policy.table}.")


def with_lines(strategy: Strategy, decision: Decision, lines: Iterable[Line]) -> Strategy:
    changed = copy.copy(strategy)
    changed._behaviour = replace(strategy._behaviour, lines={**written_lines(strategy), decision: tuple(lines)})
    return changed


def rate_of(strategy: Strategy, slip: Slip) -> float:
    return strategy._behaviour.slips.get(slip, 0.0)


def _identity(strategy: Strategy) -> object:
    lines = [lines_of(strategy, decision) for decision in Decision]
    return strategy.name, lines, [rate_of(strategy, slip) for slip in Slip], deciders_of(strategy)


def behaviour_mark(strategy: Strategy) -> str:
    """Spell out how a strategy plays, whatever it is called."""
    lines = [list(map(str, lines_of(strategy, decision))) for decision in Decision]
    deciders = sorted((decision, decider.mark) for decision, decider in deciders_of(strategy).items())
    return json.dumps([lines, [rate_of(strategy, slip) for slip in Slip], deciders])


def script_keys(strategy: Strategy) -> dict[str, Any]:
    """Return the script as resolved, ready for JSON. `Strategy(**keys)` is the same script again."""
    lines = written_lines(strategy)
    return {
        "name": strategy.name,
        "description": strategy.description,
        **{key: list(map(str, lines[decision])) for key, decision in DECISIONS.items() if decision in lines},
        "slips": {key: rate_of(strategy, slip) for key, slip in SLIPS.items() if rate_of(strategy, slip)},
    }


def _refuse_python_decisions(strategy: Strategy) -> None:
    """Refuse a method or attribute such as `play`, which the engine would ignore without a word."""
    behaviour = strategy._behaviour
    for key in (key for key in (*DECISIONS, "slips") if hasattr(strategy, key)):
        with suppress(InputError):
            if read_behaviour({key: getattr(strategy, key)}, behaviour, Origin("")) == behaviour:
                continue  # it only repeats the script
        raise InputError(
            f"The method or attribute `{type(strategy).__name__}.{key}` would be ignored. Give a decision's lines "
            'or function as an argument, like `Strategy("mine", play=play)`.'
        )
    if not behaviour.lines:
        raise InputError(f"`{type(strategy).__name__}` has no script, because it never calls `Strategy.__init__`.")


@functools.cache
def built_in_strategies() -> dict[str, Path]:
    return bundled("strategies")


def _names_a_script(name: str) -> bool:
    plain = plain_name(name).replace("_", "-")
    return plain != DEFAULT_STRATEGY and (
        plain in (*built_in_strategies(), LEARNED) or plain.endswith((".toml", ".json", ".py"))
    )


def find_strategy(typed: StrategyLike) -> Strategy:
    """Find a built-in script by its name, or read a file."""
    if isinstance(typed, Strategy):
        _refuse_python_decisions(typed)
        return typed
    return _script(*_locate(typed, Path(), ()))


def _locate(typed: object, folder: Path, opened: tuple[Path, ...]) -> tuple[str, Path | None]:
    """Return a strategy's name and its file, if any. `opened` has the files whose `extends` led to it."""
    if not isinstance(typed, str | os.PathLike) or not (text := os.fsdecode(typed).strip()):
        raise InputError(f"A strategy is a name such as `casual` or a script file, not {quoted(repr(typed))}.")
    if isinstance(typed, str) and (name := plain_name(text).replace("_", "-")) in built_in_strategies():
        return name, built_in_strategies()[name]
    if isinstance(typed, str) and plain_name(text) == LEARNED:
        return LEARNED, None
    path = folder / os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if not os.path.lexists(path):
        hint = " No such file exists." if path.suffix else near_miss_or_list(text, [*built_in_strategies(), LEARNED])
        raise InputError(f"There is no strategy {quoted(text)}.{hint}")
    if opened and _is_python(path):
        raise InputError(f"A file cannot extend {quoted(text)}: only a Python file that you name yourself is run.")
    check_extends(opened, path)
    return text, path


def _script(name: str, path: Path | None, opened: tuple[Path, ...] = ()) -> Strategy:
    if path is None:
        return deciding_by(Practice.AT_THE_TABLE, name, "Practises at the table where it is to sit, under any rules.")
    if path.suffix.lower() == ".json":
        return playing_by(read_policy(path), name)
    return _built_in(name) if path == built_in_strategies().get(name) else _read_script(name, path, opened)


@functools.cache
def _built_in(name: str) -> Strategy:
    return _read_script(name, built_in_strategies()[name], ())


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _python_keys(path: Path) -> dict[str, Any]:
    names = run_file(path)
    keys = {key: value for name, value in names.items() if name.islower() and (key := plain_name(name)) in SCRIPT_KEYS}
    if not any(map(callable, keys.values())):
        raise InputError(f"{quoted(path)} has no function that is named for a decision, like `def play(view):`.")
    return {"description": (names["__doc__"] or "").strip().partition("\n")[0]} | keys


def _read_script(name: str, path: Path, opened: tuple[Path, ...]) -> Strategy:
    if _is_python(path):
        origin, keys = Origin(str(path)), _python_keys(path)
    else:
        file = read_toml(path)
        origin = Origin(str(path), file.text)
        keys = by_plain_name(file.values, origin)
    inherited = Behaviour()
    if path != built_in_strategies()[DEFAULT_STRATEGY]:
        try:
            parent = _locate(keys.get("extends", DEFAULT_STRATEGY), path.parent, (*opened, path))
        except InputError as error:
            raise origin.error("extends", str(error)) from None
        inherited = _script(*parent, (*opened, path))._behaviour
    strategy = Strategy.__new__(Strategy)  # `casual` itself is read here, and `__init__` would build on it
    strategy.name, strategy.description = name, keys.get("description", "")
    strategy._behaviour = read_behaviour(keys, inherited, origin)
    return strategy


def check_card_ids(strategies: Iterable[Strategy], all_rules: Iterable[Rules]) -> None:
    """Refuse a card's id that none of the rule sets defines. In those that lack the card, it names nothing."""
    if lines := _lines_with_ids(strategies):
        defined = {card: None for rules in all_rules for card in rules.deck_keys.cards}
        for line in lines:
            if line.word not in defined:
                raise InputError(line.place + no_such_word(line.word, Options.CARDS, defined))


def check_without_rules(strategy: Strategy) -> None:
    """Take an unknown word for an id, unless it looks like a slip of the pen."""
    for line in _lines_with_ids([strategy]):
        if nearest(line.word, [*WORDS[Options.CARDS], *bundled_cards()]):
            raise InputError(line.place + no_such_word(line.word, Options.CARDS))
        notify(f"{line.place}{quoted(line.word)} is no built-in word, so the rules must define a card with that id.")


def _lines_with_ids(strategies: Iterable[Strategy]) -> list[Line]:
    distinct = {id(strategy): strategy for strategy in strategies}.values()  # comparing scripts is slow
    return [line for strategy in distinct for lines in written_lines(strategy).values() for line in lines if line.place]
