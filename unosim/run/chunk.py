"""Playing one chunk of a job, on this thread."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from unosim.engine.compiler.records import as_numpy, blank, build_of
from unosim.engine.table.events import Event
from unosim.engine.table.layout import EVENT_WINDOW, WATCHED, Table
from unosim.engine.table.setup import set_table
from unosim.engine.tallies.sheet import MAX_AT_ONCE, Sheet
from unosim.rules.keys import Restriction
from unosim.run.job import Job
from unosim.run.learners import seat_learners
from unosim.run.machine_code import engine as engine
from unosim.run.tally import NONE, Integers, Tally

TRIAL_DEALS = 32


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


class Halt:
    """Lets another thread end the chunks that are being played, even in mid-game. Their tallies are then wrong."""

    def __init__(self) -> None:
        self.halted = False
        self.tables: dict[int, Table] = {}

    def watch(self, table: Table) -> None:
        self.tables[threading.get_ident()] = table
        if self.halted:
            self.halt()

    def halt(self) -> None:
        self.halted = True
        for table in list(self.tables.values()):
            table.turn_limit = 0  # every game checks it before every turn


def table_for(job: Job) -> Table:
    table = set_table(
        job.rule_set.rules, job.lineup, job.seed, job.matches, job.drama, job.worth_groups if job.worth else None
    )
    seat_learners(table, job)
    if job.start:
        job.start.set_on(table)
    return table


def _blank_sheet(table: Table) -> Sheet:
    sheet = blank(Sheet, build_of(table))
    sheet.most[:] = sheet.most_at[:] = [NONE] * len(sheet.most)
    sheet.first_void = sheet.first_unfinished = NONE
    return sheet


def play_chunk(order: Order, halt: Halt | None = None) -> Chunk:
    table = table_for(order.job)
    table.saves_games = order.saves_games
    if halt:
        halt.watch(table)
    number, work, tallies, games = order.start, 0, [], []
    while number < order.end and work < order.max_work:
        sheet = _blank_sheet(table)
        reached = engine(build_of(table))(
            table, sheet, number, min(order.end, number + MAX_AT_ONCE), order.max_work - work
        )
        tallies.append(Tally.from_sheet(sheet, table.card_ids))
        if order.saves_games:
            games.append(as_numpy(sheet.saved).reshape(MAX_AT_ONCE, -1)[: reached - number])
        number, work = int(reached), work + int(sheet.work)
    tally = sum(tallies[1:], tallies[0])
    return Chunk(order.start, number, work, tally, np.concatenate(games) if games else None)


def deals_within(job: Job, tries: int) -> bool:
    """Tell whether the job's position is dealt in so many tries on average. The answer is the same for every seed."""
    table = table_for(job)
    table.seed, table.turn_limit, sheet = 0, 1, _blank_sheet(table)
    for number in range(TRIAL_DEALS):
        engine(build_of(table))(table, sheet, number, number + 1, sheet.work + 1)
        if table.setting.failed_tries > tries * TRIAL_DEALS:
            return False
    return True


class WatchedGame:
    """One game, played with its events recorded. `table` is as the game left it."""

    def __init__(self, job: Job, number: int) -> None:
        self.job, self.number = job, number
        self.table = self._play(0)

    def _play(self, first_event: int) -> Table:
        table = table_for(self.job)
        table.extras, table.first_event = table.extras | WATCHED, first_event
        engine(build_of(table))(table, _blank_sheet(table), self.number, self.number + 1, 1)
        return table

    def table_before(self, turn: int) -> Table:
        """Return the table as it stood then, with all that any script could remember or challenge."""
        table = table_for(self.job)
        table.turn_limit, table.remembers, table.guesses_colours = turn - 1, True, True
        table.challenges = self.job.rule_set.rules.wild4_restriction == Restriction.CHALLENGE
        engine(build_of(table))(table, _blank_sheet(table), self.number, self.number + 1, 1)
        return table

    def events(self) -> Iterator[Event]:
        """A game with more events than the table holds is played again for each stretch of them."""
        total = int(self.table.event_count)
        for first in range(0, total, EVENT_WINDOW):
            table = self._play(first) if first else self.table
            yield from (
                Event(event.kind, event.seat, event.card, event.number, event.back)
                for event in table.events[: total - first]
            )
