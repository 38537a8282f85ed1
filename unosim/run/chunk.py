"""Playing one chunk of a job, on this thread."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.engine.compiler.records import as_numpy, blank, build_of, struct_of
from unosim.engine.interviews import Stop
from unosim.engine.table.events import Event
from unosim.engine.table.layout import EVENT_WINDOW, WATCHED, EventRecord, Table
from unosim.engine.table.setup import set_table
from unosim.engine.tallies.sheet import MAX_AT_ONCE, SavedGame, Sheet
from unosim.rules.keys import Restriction
from unosim.run.askers import has_functions, interviewer_at, raise_failure, seat_functions, seat_learners
from unosim.run.job import Job
from unosim.run.machine_code import engine_for
from unosim.run.tally import NONE, Integers, Tally

Answers: TypeAlias = NDArray[np.int16]

TRIAL_DEALS = TRIAL_GAMES = 32
NO_ANSWERS: Answers = np.zeros(0, np.int16)


@dataclass(frozen=True)
class Order:
    """Play from `start` up to `end`, but stop early after `max_work` turns and cards."""

    job: Job
    start: int
    end: int
    max_work: int
    saves_games: bool = False


@dataclass(frozen=True)
class Chunk:
    start: int
    end: int
    work: int
    tally: Tally
    games: Integers | None
    """If games are saved, each has a row here with the fields of `SavedGame`."""


def table_for(job: Job) -> Table:
    table = set_table(
        job.rule_set.rules, job.lineup, job.seed, job.matches, job.drama, job.worth_groups if job.worth else None
    )
    seat_learners(table, job)
    seat_functions(table, job)
    if job.start:
        job.start.set_on(table)
    return table


def _blank_sheet(table: Table) -> Sheet:
    sheet = blank(Sheet, build_of(table))
    sheet.most[:] = sheet.most_at[:] = [NONE] * len(sheet.most)
    sheet.first_void = sheet.first_unfinished = NONE
    return sheet


def play_chunk(order: Order, watch: Callable[[Table], None] | None = None) -> Chunk:
    """`watch` is given the table first, so that another thread can end its games."""
    table = table_for(order.job)
    table.saves_games = order.saves_games
    if watch:
        watch(table)
    number, work, tallies, games = order.start, 0, [], []
    while number < order.end and work < order.max_work:
        sheet = _blank_sheet(table)
        reached = engine_for(table)(table, sheet, number, min(order.end, number + MAX_AT_ONCE), order.max_work - work)
        raise_failure(table, f"{order.job.thing} {reached - 1}")
        tallies.append(Tally.from_sheet(sheet, table.card_ids))
        if order.saves_games:
            games.append(as_numpy(sheet.saved).reshape(MAX_AT_ONCE, -1)[: reached - number])
        number, work = int(reached), work + int(sheet.work)
        if not table.turn_limit:  # it was halted
            break
    tally = sum(tallies[1:], tallies[0])
    return Chunk(order.start, number, work, tally, np.concatenate(games) if games else None)


def deals_within(job: Job, tries: int) -> bool:
    """Tell whether the job's position is dealt in so many tries on average. The answer is the same for every seed."""
    table = table_for(job)
    table.seed, table.turn_limit, sheet = 0, 1, _blank_sheet(table)
    for number in range(TRIAL_DEALS):
        engine_for(table)(table, sheet, number, number + 1, sheet.work + 1)
        raise_failure(table, "a game from this position")
        if table.setting.failed_tries > tries * TRIAL_DEALS:
            return False
    return True


def _play_with_log(table: Table, games: range, answers: Answers, sheet: Sheet | None = None) -> Answers:
    """Take these answers before any function is asked, since it might answer otherwise. Returns all that were given."""
    interviewer, turn_limit = interviewer_at(table), table.turn_limit
    while True:
        if interviewer:
            interviewer.start_from(answers)
        table.turn_limit, table.event_count = turn_limit, 0
        reached = engine_for(table)(table, sheet or _blank_sheet(table), games.start, games.stop, 1 << 62)
        if not interviewer:
            return answers
        interviewer.raise_failure(f"game {reached - 1}")
        interview = interviewer.interview
        answers = interviewer.logs[0, : interview.answer_count]
        if interview.stop == Stop.WAITS:
            table.event_count = interview.events_before
        if interview.stop != Stop.LOG_IS_FULL:
            return answers


def trial_of(job: Job) -> str:
    """Sum up what the job's functions choose in a few fixed games, if it has any."""
    if not has_functions(job):
        return ""
    table = set_table(job.rule_set.rules, job.lineup, 0)  # `learned` has yet to practise, and so plays at random
    seat_functions(table, replace(job, seed=0))
    return hashlib.sha256(_play_with_log(table, range(TRIAL_GAMES), NO_ANSWERS).tobytes()).hexdigest()[:16]


class Recording(NamedTuple):
    games: range
    events: NDArray[np.void]
    """They have the fields of `EventRecord`."""
    saved: NDArray[np.void]
    """Each game has a `SavedGame`, until the next recording."""


class WatchedGame:
    """One game, played with its events recorded. `table` is as the game left it."""

    def __init__(self, job: Job, number: int, answers: Answers = NO_ANSWERS) -> None:
        self.job, self.number, self.table = job, number, table_for(job)
        self._games = range(number, number + 1)
        self.table.extras |= WATCHED
        self._answers = _play_with_log(self.table, self._games, answers)

    def table_before(self, turn: int) -> Table:
        """Return the table as it stood then, with all that any script could remember or challenge."""
        table = table_for(self.job)
        table.turn_limit, table.remembers, table.guesses_colours = turn - 1, True, True
        table.challenges = self.job.rule_set.rules.wild4_restriction == Restriction.CHALLENGE
        self._answers = _play_with_log(table, self._games, self._answers)
        return table

    def recordings(self, games: range, hands: bool) -> Iterator[Recording]:
        """Record these games, of which this is the first, about as many at a time as the table has room for."""
        table, answers, size = table_for(self.job), self._answers, 1
        table.extras, table.saves_games, table.records_held = table.extras | WATCHED, True, hands
        window, sheet = as_numpy(table.events, struct_of(EventRecord, build_of(table))), _blank_sheet(table)
        saved = as_numpy(sheet.saved, struct_of(SavedGame, build_of(table)))
        while games:
            some, stretches, table.first_event = range(games[0], games[:size][-1] + 1), list[bytes](), 0
            while not stretches or table.first_event < table.event_count:  # a long game is played again for each
                answers = _play_with_log(table, some, answers, sheet)
                stretches.append(window[: table.event_count - table.first_event].tobytes())
                table.first_event += EVENT_WINDOW
            yield Recording(some, np.frombuffer(b"".join(stretches), window.dtype), saved[: len(some)])
            games, answers = games[size:], NO_ANSWERS
            if games.step == 1:
                size = min(8 * size, max(1, size * EVENT_WINDOW // (2 * table.event_count + 1)))

    def events(self) -> Iterator[Event]:
        [recording] = self.recordings(self._games, False)
        return (Event(*event.item()) for event in recording.events[list(Event._fields)])
