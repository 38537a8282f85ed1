"""Seating the players that are no script, whom the engine asks.

A function becomes a C function that reads a view, and whatever it raises is raised later. A policy becomes a `Learner`.
"""

import ctypes
import itertools
import threading
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from unosim.cards.deck import Deck
from unosim.cards.effects import Action, Effect
from unosim.engine.compiler.blocks import ONE
from unosim.engine.compiler.records import as_numpy, blank, build_of, kept_with
from unosim.engine.interviews import CHANCES, EVERY_PART, RAISED, Interview, Stop
from unosim.engine.interviews.asking import answer_question
from unosim.engine.learning.deciding import decide
from unosim.engine.learning.layout import GAP_LIMITS, SIZE_LIMITS, Learner
from unosim.engine.table.layout import Table
from unosim.engine.table.setup import seat_asker
from unosim.engine.table.sizes import NO_HAND
from unosim.errors import InputError, blame_users_code, quoted
from unosim.run.job import Job
from unosim.run.machine_code import engine
from unosim.run.view import PARTS, View, layout_of, options_in_words, texts_of
from unosim.strategy.function import Caller, Function, StoredFunction
from unosim.strategy.language import Decision, WildChoice
from unosim.strategy.policy import CLASSES, Policy, Practice
from unosim.strategy.script import deciders_of

CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)  # of the side, as Python needs no other argument
FIRST_LOG_SIZE = 256
MIN_TEXT_WIDTH = 48  # so that nearly all decks get the same, and share their machine code
WHOLE_NUMBERS = (np.integer, int)

_compiling = threading.Lock()
EIGHTH = ONE // 8


class Interviewer:
    """It holds all that a table's interview points to."""

    def __init__(self, table: Table, job: Job) -> None:
        rules, layout = job.rule_set.rules, layout_of(job.rule_set.rules, job.players, True)
        self.job, self.interview = job, blank(Interview, build_of(table))
        self.logs = np.zeros((0, 0), np.int16)
        self._cells = layout.values.copy()
        self._sides = [(at, texts_of(rules.deck, side)) for side, at in enumerate(layout.starts)]
        self._kept: list[Any] = []
        self._result: object = None  # what a function raised, or returned in place of an option
        layout.point(self.interview.view, self._cells)
        for members in self.interview.members:
            members[:] = range(len(members))
        asker, callbacks = engine(build_of(table), answer_question, "the views").address, dict[Any, tuple[int, int]]()
        for player, decision, function in _asked(job):
            if isinstance(function, StoredFunction):
                raise InputError(
                    f"{quoted(job.lineup.strategies[player].name)} decides by a function, and a results folder keeps "
                    "no code. To go on, run the original command again."
                )
            if isinstance(function, Function):
                if function not in callbacks:
                    callbacks[function] = self._compiled(function) if function.is_compiled else self._plain(function)
                slot = self.interview.functions[player][decision]
                slot.address, slot.argument = callbacks[function]
            seat_asker(table, player, decision, asker, ctypes.addressof(self.interview))  # type: ignore[arg-type]

    def view(self, side: int, weights: Any) -> View:
        """It is a copy, so a function may keep it, and in whole numbers as wide as Numba's."""
        at, texts = self._sides[side]
        return tuple.__new__(View, (self._cells.astype(np.int64), at, self.interview.chance / CHANCES, weights, *texts))

    def _plain(self, function: Function) -> tuple[int, int]:
        self.interview.view.parts = EVERY_PART
        next(answers := self._answers(function))
        self._kept.append(callback := CALLBACK(answers.send))
        return ctypes.cast(callback, ctypes.c_void_p).value or 0, 0

    def _answers(self, function: Function) -> Generator[int, int, None]:
        """Ctrl-C could hit a mere function before its `try`, and ctypes would swallow it. A generator waits inside."""
        answer, call, weights = RAISED, function.call, function.array
        while True:
            try:
                while True:
                    self._result = found = call(self.view((yield answer), weights))
                    answer = int(found) if isinstance(found, WHOLE_NUMBERS) and type(found) is not bool else RAISED
                    answer = answer if abs(answer) < CHANCES else RAISED  # ctypes would wrap it round
            except GeneratorExit:
                return
            except BaseException as error:
                self._result, answer = error, RAISED

    def _compiled(self, function: Function) -> tuple[int, int]:
        from unosim.run.compiling import CompiledFunction  # late, as it imports all of Numba

        width = max(MIN_TEXT_WIDTH, *(len(text) for _, texts in self._sides for row in texts for text in row))
        chance = as_numpy(self.interview)[0, ...]
        views = [
            View(self._cells, at, chance, function.array, *(np.array(row, f"U{width}") for row in texts))
            for at, texts in self._sides
        ]
        with _compiling:
            self._kept.append(compiled := CompiledFunction(function.call, views))
        self.interview.view.parts |= sum(1 << PARTS[name] for name in compiled.reads if name in PARTS)
        return compiled.callback.address, compiled.addresses.ctypes.data

    def keep_logs(self, logs: Any) -> None:
        """Each game has a row of answers. A full log is copied into a longer one."""
        self.logs = np.zeros((len(logs), max(FIRST_LOG_SIZE, 2 * logs.shape[1])), np.int16)
        self.logs[:, : logs.shape[1]] = logs
        self.interview.log = self.interview.logs = self.logs.ctypes.data
        self.interview.log_size = self.logs.shape[1]

    def start_from(self, answers: Any) -> None:
        self.keep_logs(answers[None])
        self.interview.stop, self.interview.answers_used, self.interview.answer_count = Stop.NONE, 0, len(answers)

    def raise_failure(self, game: str) -> None:
        """If a function has stopped this game, raise what it did."""
        interview = self.interview
        if interview.stop != Stop.FAILED:
            return
        strategy, decision = self.job.lineup.strategies[interview.player], Decision(interview.decision)
        function = deciders_of(strategy)[decision]
        assert isinstance(function, Function)
        turn = f"turn {interview.stopped_in:,}" if interview.stopped_in else "the start"
        where = f"{quoted(strategy.name)} was asked `{decision.name.lower()}` at {turn} of {game}"
        where += f" ({quoted(self.job.rule_set.name)}, {self.job.players} players, seed {self.job.seed})"
        if function.is_compiled and interview.answer == RAISED:  # machine code keeps no traceback
            next(answers := self._answers(function))
            if answers.send(interview.side) != RAISED:
                raise InputError(f"{where}, and raised an exception, but only when compiled.")
        elif function.is_compiled:
            self._result = interview.answer
        if isinstance(self._result, BaseException):
            is_stopped = isinstance(self._result, KeyboardInterrupt)
            raise self._result if is_stopped else blame_users_code(self._result, f"when {where}")
        answer = self._result.item() if isinstance(self._result, np.generic) else self._result
        options = options_in_words(self.view(interview.side, function.array))
        raise InputError(f"{where}, and answered {quoted(repr(answer))}. Its options were {options}.")


def _asked(job: Job) -> Iterator[tuple[int, Decision, object]]:
    for player, strategy in enumerate(job.lineup.strategies):
        for decision, decider in deciders_of(strategy).items():
            if isinstance(decider, Function | StoredFunction | Caller):
                yield player, decision, decider


def has_functions(job: Job) -> bool:
    return any(_asked(job))


def is_interpreted(job: Job) -> bool:
    """Tell whether its games run Python code, which threads would only slow down."""
    return any(isinstance(function, Function) and not function.is_compiled for *_, function in _asked(job))


def seat_functions(table: Table, job: Job) -> None:
    if has_functions(job):
        kept_with(table)[Interviewer] = Interviewer(table, job)


def interviewer_at(table: Table) -> Interviewer | None:
    return kept_with(table).get(Interviewer)


def raise_failure(table: Table, game: str) -> None:
    if interviewer := interviewer_at(table):
        interviewer.raise_failure(game)


def seat_learners(table: Table, job: Job) -> None:
    """Seats that play one policy share a learner, which `kept_with` the table has under their decider."""
    learners: dict[Any, Any] = kept_with(table)
    for player, strategy in enumerate(job.lineup.strategies):
        for decision, decider in deciders_of(strategy).items():
            if isinstance(decider, Policy | Practice):
                if decider not in learners:
                    policy = job.policy if isinstance(decider, Practice) else decider
                    assert policy, "a job goes through `practised` before it is played"
                    learners[decider] = _learner(table, policy, job.rule_set.rules.deck)
                address = engine(build_of(table), decide, "the learner").address
                seat_asker(table, player, decision, address, ctypes.addressof(learners[decider]))


def _learner(table: Table, policy: Policy, deck: Deck) -> Learner:
    learner, classes = blank(Learner, build_of(table)), dict(policy.classes)
    effects = _effect_classes(deck)
    for number, side in enumerate(deck.sides):
        for place, kind in enumerate(side.kinds):
            learner.class_of[number][place] = classes[kind.card.id]
            learner.in_class[number][classes[kind.card.id]] |= 1 << place
            for by_outcome, effect in zip(learner.effect_classes[number][place], kind.card.does, strict=False):
                by_outcome[: len(effect.options)] = [effects.get(option, 0) for option in effect.options]
    learner.class_count = max(classes.values()) + 1
    as_numpy(learner.size_bucket, np.uint8)[:] = np.searchsorted(SIZE_LIMITS, np.arange(NO_HAND + 1))
    as_numpy(learner.gap_bucket, np.uint8)[:] = np.searchsorted(GAP_LIMITS, np.arange(-NO_HAND, NO_HAND))
    as_numpy(learner.weights.scorings, np.int32)[:] = np.frombuffer(policy.weights, np.int8).astype(np.int32) * EIGHTH
    return learner


def _effect_classes(deck: Deck) -> dict[Effect, int]:
    """Give each effect that can be chosen a class, after those of a Wild's choices. Too many go round again."""
    chosen_in = (effect for card in deck.cards.values() for effect in card.does if effect.action == Action.CHOOSE)
    effects = dict.fromkeys(option for effect in chosen_in for option in effect.options)
    return dict(zip(effects, itertools.cycle(range(len(WildChoice), CLASSES))))
