"""A whole script: its decisions and slip rates, from a file or from Python, with what it extends filled in."""

# `Strategy` is public and its behaviour is not, so the rest of the package reads that through the functions here.
# ruff: noqa: SLF001

import copy
import functools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from unosim.errors import InputError, near_miss_or_list, printable, quoted
from unosim.reading import bundled, check_extends, locate, plain_name
from unosim.reading.toml import read_toml, toml_text
from unosim.strategy.behaviour import DECISIONS, SCRIPT_KEYS, SLIPS, Behaviour, Decider, Origin, read_behaviour
from unosim.strategy.function import run_file
from unosim.strategy.language import Decision, Line, Slip
from unosim.strategy.policy import Policy, Practice, read_policy

DEFAULT_STRATEGY = "casual"
LEARNED = Practice.AT_THE_TABLE.value
FILE_ENDINGS = (".toml", ".json", ".py")


class Strategy:
    """How one player decides. The arguments are the keys of a script file, and a decision may be a function.

    >>> Strategy("mine", play=["avoid black", "prefer most_points"]).name
    'mine'
    """

    name: str
    description: str
    _behaviour = Behaviour({}, {})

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
        names_a_script = _as_built_in(name) not in ("", DEFAULT_STRATEGY) or plain_name(name).endswith(FILE_ENDINGS)
        if names_a_script and extends is None and "play" not in decisions:
            raise InputError(
                f"{quoted(name)} would only be the name of a script that plays as `{DEFAULT_STRATEGY}` does. "
                f"To build on it, give `extends={printable(repr(name))}`."
            )
        inherited = find_strategy(DEFAULT_STRATEGY if extends is None else extends)._behaviour
        keys = {"description": description, "slips": {} if slips is None else slips, **decisions}
        self.name, self.description = name, description
        self._behaviour = read_behaviour(Origin(name).by_plain_name(keys), inherited, Origin(name))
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
        return hash((self.name, lines_of(self, Decision.PLAY)))


StrategyLike: TypeAlias = Strategy | str | os.PathLike[str]


def _decided_by(strategy: Strategy, decision: Decision) -> tuple[Line, ...] | Decider:
    decisions = strategy._behaviour.decisions
    return decisions[decision if decision in decisions else Decision.PLAY]


def lines_of(strategy: Strategy, decision: Decision) -> tuple[Line, ...]:
    lines = _decided_by(strategy, decision)
    return lines if isinstance(lines, tuple) else ()


def written_lines(strategy: Strategy) -> dict[Decision, tuple[Line, ...]]:
    """Return the lines of every decision but those that follow `play`."""
    return {decision: lines_of(strategy, decision) for decision in strategy._behaviour.decisions}


def deciders_of(strategy: Strategy) -> dict[Decision, Decider]:
    """Return what makes each decision that is not made by lines."""
    decisions = {decision: _decided_by(strategy, decision) for decision in Decision}
    return {decision: decider for decision, decider in decisions.items() if not isinstance(decider, tuple)}


def practises(strategy: Strategy) -> bool:
    return Practice.AT_THE_TABLE in strategy._behaviour.decisions.values()


def with_decisions(strategy: Strategy, decisions: Mapping[Decision, tuple[Line, ...] | Decider]) -> Strategy:
    changed, old = copy.copy(strategy), strategy._behaviour
    changed._behaviour = Behaviour({**old.decisions, **decisions}, old.slips)
    return changed


def deciding_by(decider: Decider, name: str, description: str) -> Strategy:
    """Make a strategy in which one decider makes every decision."""
    script = Strategy(name, description=description, extends=DEFAULT_STRATEGY)
    return with_decisions(script, dict.fromkeys(Decision, decider))


def playing_by(policy: Policy, name: str) -> Strategy:
    return deciding_by(policy, name, f"Has practised under {policy.table}.")


def rate_of(strategy: Strategy, slip: Slip) -> float:
    return strategy._behaviour.slips.get(slip, 0.0)


def _identity(strategy: Strategy) -> object:
    decisions = [_decided_by(strategy, decision) for decision in Decision]
    return strategy.name, decisions, [rate_of(strategy, slip) for slip in Slip]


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
    if not behaviour.decisions:
        raise InputError(f"`{type(strategy).__name__}` has no script, because it never calls `Strategy.__init__`.")


@functools.cache
def built_in_strategies() -> dict[str, Path]:
    return bundled("strategies")


def _as_built_in(typed: str) -> str:
    """Return the built-in name that this spells, or else nothing."""
    name = plain_name(typed).replace("_", "-")
    return name if name in (*built_in_strategies(), LEARNED) else ""


def find_strategy(typed: StrategyLike) -> Strategy:
    """Find a built-in script by its name, or read a file."""
    if isinstance(typed, Strategy):
        _refuse_python_decisions(typed)
        return typed
    name, path = _locate(typed, Path(), ())
    return _read_file(name, path) if path else _built_in(name)


def _locate(typed: object, folder: Path, opened: tuple[Path, ...]) -> tuple[str, Path | None]:
    """Return a strategy's name, and its file unless it is built in. `extends` led to it from the `opened` files."""
    if not isinstance(typed, str | os.PathLike) or not (text := os.fsdecode(typed).strip()):
        raise InputError(f"A strategy is a name such as `casual` or a script file, not {quoted(repr(typed))}.")
    if isinstance(typed, str) and _as_built_in(text):
        return _as_built_in(text), None
    path = locate(text, folder)
    if not os.path.lexists(path):
        hint = " No such file exists." if path.suffix else near_miss_or_list(text, [*built_in_strategies(), LEARNED])
        raise InputError(f"There is no strategy {quoted(text)}.{hint}")
    if opened and path.suffix.lower() == ".py":
        raise InputError(f"A file cannot extend {quoted(text)}: only a Python file that you name yourself is run.")
    check_extends(opened, path)
    return text, path


@functools.cache
def _built_in(name: str) -> Strategy:
    if name == LEARNED:
        return deciding_by(Practice.AT_THE_TABLE, name, "Practises at the table where it is to sit, under any rules.")
    return _read_file(name, built_in_strategies()[name])


def _python_keys(path: Path) -> dict[str, Any]:
    names = run_file(path)
    keys = {key: value for name, value in names.items() if name.islower() and (key := plain_name(name)) in SCRIPT_KEYS}
    if not any(map(callable, keys.values())):
        raise InputError(f"{quoted(path)} has no function that is named for a decision, like `def play(view):`.")
    return {"description": (names["__doc__"] or "").strip().partition("\n")[0]} | keys


def _read_file(name: str, path: Path, opened: tuple[Path, ...] = ()) -> Strategy:
    if path.suffix.lower() == ".json":
        return playing_by(read_policy(path), name)
    text, table = ("", _python_keys(path)) if path.suffix.lower() == ".py" else read_toml(path)
    origin, opened = Origin(str(path), text), (*opened, path)
    keys = origin.by_plain_name(table)
    strategy = Strategy.__new__(Strategy)  # `casual` itself is read here, and `__init__` would build on it
    if path != built_in_strategies()[DEFAULT_STRATEGY]:
        try:
            parent, file = _locate(keys.get("extends", DEFAULT_STRATEGY), path.parent, opened)
        except InputError as error:
            raise origin.error("extends", str(error)) from None
        strategy._behaviour = (_read_file(parent, file, opened) if file else _built_in(parent))._behaviour
    strategy.name, strategy.description = name, keys.get("description", "")
    strategy._behaviour = read_behaviour(keys, strategy._behaviour, origin)
    return strategy
