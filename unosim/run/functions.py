"""Seating functions at a table. Each becomes a C function that reads a view, and whatever it raises is raised later."""

import ctypes
import functools
import pickle
import threading
from collections.abc import Callable, Generator, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from unosim.engine.compiler.records import blank, build_of, kept_with
from unosim.engine.interviews import RAISED, Interview, Part, Stop
from unosim.engine.interviews.asking import answer_question
from unosim.engine.table.layout import Table
from unosim.engine.table.setup import seat_asker
from unosim.errors import InputError, blame_users_code, quoted
from unosim.run.job import Job
from unosim.run.machine_code import engine
from unosim.run.view import BACKS, CARDS, COLOURS, GETTERS, Glance, Texts, View, layout_of, options_in_words, texts_of
from unosim.strategy.function import Caller, Function, StoredFunction
from unosim.strategy.language import Decision
from unosim.strategy.script import deciders_of

CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
CHANCES = 1 << 53
FIRST_LOG_SIZE = 256
INLINED = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

_compiling = threading.Lock()


class Interviewer:
    """It holds all that a table's interview points to."""

    def __init__(self, table: Table, job: Job) -> None:
        rules, build = job.rule_set.rules, build_of(table)
        self.job, self.interview = job, blank(Interview, build)
        self.logs = np.zeros((0, 0), np.int16)
        self._starts, _, values = layout_of(rules, job.players, True)
        self._cells, self._texts = values.copy(), [texts_of(rules.deck, side) for side in range(len(self._starts))]
        self._kept: list[Any] = []
        self._result: object = None  # what an interpreted function raised, or returned in place of an option
        self.interview.view = self._cells.ctypes.data
        for side, starts in enumerate(self._starts):
            self.interview.in_view[side][:] = starts
        asker, callbacks = engine(build, answer_question, "the views").address, dict[Any, tuple[int, int]]()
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

    def view(self, weights: Any) -> View:
        """It is a copy, so a function may keep it, and in whole numbers as wide as Numba's."""
        side, chance = self.interview.side, self.interview.chance % CHANCES / CHANCES
        return View(self._cells.astype(np.int64), self._starts[side], *self._texts[side], chance, weights)

    def _plain(self, function: Function) -> tuple[int, int]:
        self.interview.shows_details = True
        next(answers := self._answers(function.call, function.array))
        self._kept.append(callback := CALLBACK(answers.send))
        return ctypes.cast(callback, ctypes.c_void_p).value or 0, 0

    def _answers(self, call: Callable[[View], Any], weights: Any) -> Generator[int, int, None]:
        """Ctrl-C could hit a mere function before its `try`, and ctypes would swallow it. A generator waits inside."""
        answer = RAISED
        while True:
            try:
                while True:
                    yield answer
                    self._result = found = call(self.view(weights))
                    is_number = type(found) is not bool and isinstance(found, int | np.integer)
                    answer = int(found) if is_number and abs(found) < CHANCES else RAISED
            except GeneratorExit:
                return
            except BaseException as error:
                self._result, answer = error, RAISED

    def _compiled(self, function: Function) -> tuple[int, int]:
        texts = np.zeros((len(self._texts), 4, 128), _text_type(self._texts))
        for side, rows in enumerate(self._texts):
            for row, found in zip(texts[side], rows, strict=True):
                row[: len(found)] = found
        starts = np.array(self._starts, np.int64)
        arrays = [array.ctypes.data for array in (self._cells, starts, texts, function.array)]
        argument = np.array([ctypes.addressof(self.interview), *arrays, len(self._cells), *function.shape], np.int64)  # type: ignore[arg-type]
        with _compiling:
            callback, reads_details = _compile(function, texts.dtype)
        self.interview.shows_details |= reads_details
        self._kept += [texts, starts, argument, callback]
        return callback.address, argument.ctypes.data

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
            next(answers := self._answers(function.call, function.array))
            if answers.send(0) != RAISED:
                raise InputError(f"{where}, and raised an exception, but only when compiled.")
        elif function.is_compiled:
            self._result = interview.answer
        if isinstance(self._result, BaseException):
            is_stopped = isinstance(self._result, KeyboardInterrupt)
            raise self._result if is_stopped else blame_users_code(self._result, f"when {where}")
        answer = self._result.item() if isinstance(self._result, np.generic) else self._result
        options = options_in_words(self.view(function.array))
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


def _text_type(texts: list[Texts]) -> np.dtype[Any]:
    """Nearly all decks get the same width, and so share their machine code."""
    return np.dtype(f"U{max(48, *(len(text) for rows in texts for row in rows for text in row))}")


def _compile(function: Function, text_type: np.dtype[Any]) -> Any:
    """Numba freezes the globals that a function reads, so its machine code is kept under a pickle that has them."""
    from numba.core.errors import NumbaError, UnsupportedBytecodeError
    from numba.core.serialize import dumps

    call: Any = function.call
    twin = FunctionType(call.__code__, call.__globals__, None, call.__defaults__, call.__closure__)  # has no home
    try:
        return _callback(dumps(twin), len(function.shape), text_type)
    except (NumbaError, UnsupportedBytecodeError, TypeError, pickle.PicklingError) as error:
        raise InputError(f"Numba cannot compile {quoted(call.__name__)}. It says:\n{error}".strip()) from None


@functools.lru_cache(maxsize=64)
def _callback(pickled: bytes, axes: int, text_type: np.dtype[Any]) -> Any:
    import numba
    from numba import types
    from numba.extending import intrinsic
    from numba.np.unsafe.ndarray import to_fixed_tuple

    function = numba.njit(boundscheck=True, **INLINED)(pickle.loads(pickled))
    choose = numba.njit(boundscheck=True, **INLINED)(lambda view: function(view))  # which fills in any defaults
    try:  # if it compiles without the details, they need never be written
        choose.compile((view_type := _view_type(Glance, axes, text_type),))
    except numba.TypingError:
        choose.compile((view_type := _view_type(View, axes, text_type),))
    kind = view_type.instance_class
    returned = choose.nopython_signatures[0].return_type
    if not isinstance(getattr(returned, "type", returned), types.Integer | types.NoneType):
        raise TypeError(f"It returns {returned}, and an option is a whole number.")
    parts = len(Part)

    @numba.njit(types.optional(types.int64)(types.Tuple(view_type.types)), **INLINED)  # type: ignore[untyped-decorator]
    def answer(read_only: Any) -> Any:
        return choose(kind(*read_only))

    @intrinsic  # type: ignore[untyped-decorator]
    def pointer(_: Any, address: Any) -> Any:
        return types.voidptr(types.int64), lambda c, b, _, given: b.inttoptr(given[0], c.get_value_type(types.voidptr))

    def callback(given: Any) -> Any:
        argument = numba.carray(given, 6 + axes)
        side, chance = to_fixed_tuple(numba.carray(pointer(argument[0]), 2, np.int64), 2)
        cells = numba.carray(pointer(argument[1]), argument[5], np.int16)
        at = numba.carray(pointer(argument[2]), (2, parts), np.int64)[side]
        texts = numba.carray(pointer(argument[3]), (2, 4, 128), text_type)[side]
        weights = numba.carray(pointer(argument[4]), to_fixed_tuple(argument[6:], axes), np.float64)
        names, ids, backs = texts[0][: at[CARDS]], texts[1][: at[CARDS]], texts[2][: at[BACKS]]
        view = (cells, at, names, ids, backs, texts[3][: at[COLOURS]], chance % CHANCES / CHANCES, weights)
        try:  # or Numba would print the exception and return 0, which is a card
            found = answer(view)
        except Exception:
            return RAISED
        return RAISED if found is None else found

    return numba.cfunc("int64(CPointer(int64))", error_model="numpy")(callback), kind is View


@functools.cache
def _view_type(kind: type, axes: int, text_type: np.dtype[Any]) -> Any:
    """Teach Numba a view's properties."""
    from numba import from_dtype, types
    from numba.extending import overload_attribute

    cells, at, text = (types.Array(item, 1, "C", True) for item in (types.int16, types.int64, from_dtype(text_type)))
    weights = types.Array(types.float64, axes, "C", readonly=True)
    view_type = types.NamedTuple([cells, at, text, text, text, text, types.float64, weights], kind)
    getters = {part.name.lower(): getter for part, getter in GETTERS.items() if kind is View or part >= Part.HAND}
    for name, getter in (getters | {name: _field(place) for place, name in enumerate(View._fields)}).items():
        overload_attribute(view_type, name, jit_options=INLINED, strict=False)(_always(getter))
    return view_type


def _field(place: int) -> Any:
    return lambda view: view[place]


def _always(getter: Any) -> Any:
    return lambda view: getter
