"""Playing games: a plan up to its stop rule, or rivals in a race."""

import functools
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace

from unosim.errors import InputError, notify, quoted
from unosim.request.arguments import Progress, Request
from unosim.request.options import MAX_SAVED_GAMES, MAX_SEED, read_switch
from unosim.request.plan import Plan
from unosim.run.chunk import Chunk
from unosim.run.job import Job
from unosim.run.schedule import Threads, Workers, play
from unosim.run.tally import Integers, Tally
from unosim.summaries.commands import StopRule, is_complete
from unosim.summaries.record import RunRecord, Tallies
from unosim.wording.bias import bias_warning, why_not_won
from unosim.wording.phrases import MAX_NAMED

Keeper = Callable[[Job, Chunk], None]


class Arena:
    """An arena plays games and shows its progress. They will be about `expected`, and `final` more follow."""

    def __init__(self, workers: Workers, progress: Progress | None = None, expected: int = 0, final: int = 0) -> None:
        self._workers, self._progress = workers, progress
        self.played, self.expected, self.final = 0, expected, final

    def play(
        self, ranges: Mapping[Job, range], tallies: dict[Job, Tally], keep: Keeper | None = None, saves: bool = False
    ) -> dict[Job, Tally]:
        """Add these games to `tallies`, and return those. `keep` is given each chunk once it has been added."""
        for job, chunk in play(ranges, self._workers, saves):
            tallies[job] = tallies[job] + chunk.tally if chunk.start else chunk.tally
            if keep:
                keep(job, chunk)
            self.played += chunk.end - chunk.start
            if self._progress:
                self._progress(self.played, max(self.played, self.expected) + self.final)
        return tallies


def execute(plan: Plan, request: Request) -> RunRecord:
    """Play a plan, or what its folder lacks of it. All input is checked before anything is started or written."""
    if plan.saves_games and (games := plan.count * len(set(plan.jobs))) > MAX_SAVED_GAMES:
        raise InputError(f"This would save up to {games:,} games, and the limit is {MAX_SAVED_GAMES:,}. Lower `games`.")
    if plan.precision:
        StopRule(plan).check_precision()
    if request.out is None:
        record = in_memory(replace(plan, jobs=request.ready(plan.jobs)), request)
    else:
        record = _in_folder(plan, request)
    tell_shortcomings(record)
    return record


def _play_until_stopped(plan: Plan, tallies: dict[Job, Tally], arena: Arena, keep: Keeper) -> None:
    stop_rule = StopRule(plan)
    groups, arena.played = stop_rule.groups(), sum(tally.played for tally in tallies.values())
    while stops := {group: stop for group in groups if (stop := stop_rule.next_stop(group, tallies))}:
        groups = list(stops)
        ranges = {job: range(tallies[job].played, stop) for group, stop in stops.items() for job in group}
        ends = {group: max(stop, stop_rule.likely_end(group, tallies)) for group, stop in stops.items()}
        to_come = sum(max(0, end - tallies[job].played) for group, end in ends.items() for job in group)
        arena.expected = arena.played + to_come
        arena.play(ranges, tallies, keep, plan.saves_games)


def in_memory(plan: Plan, request: Request) -> RunRecord:
    """Play jobs that are `ready`, and keep nothing on disk."""
    tallies = dict.fromkeys(plan.jobs, Tally())
    games: dict[Job, list[tuple[int, Integers]]] = {job: [] for job in tallies}

    def keep(job: Job, chunk: Chunk) -> None:
        if chunk.games is not None:
            games[job].append((chunk.start, chunk.games))

    with request.workers() as workers:
        _play_until_stopped(plan, tallies, Arena(workers, request.progress), keep)
    if not plan.saves_games:
        return RunRecord(plan, tallies)
    from unosim.store.game_files import games_in_memory  # late, like all that needs pyarrow

    return RunRecord(plan, tallies, functools.partial(games_in_memory, plan, games))


def _in_folder(plan: Plan, request: Request) -> RunRecord:
    from unosim.store.folder import Destination  # late, like all that needs pyarrow

    destination = Destination(request.out, read_switch("overwrite", request.overwrite), plan)
    destination.take_policies(replace(destination.plan, jobs=request.ready(destination.plan.jobs)))
    complete = is_complete(RunRecord(destination.plan, destination.tallies))
    needed = closing(Threads(1)) if complete else request.workers()  # no cluster for no games
    with needed as workers, destination.saving() as keep, closing(workers):  # they would slow the last save
        _play_until_stopped(destination.plan, destination.tallies, Arena(workers, request.progress), keep)
    return destination.record


def tell_shortcomings(record: RunRecord) -> None:
    """Say at the end of a run which figures are biased, and which fall short of the precision."""
    causes = dict.fromkeys(why_not_won(job, tally) for job, tally in record.tallies.items())
    notify(*list(filter(None, [bias_warning(record.tallies), *causes]))[:MAX_NAMED])
    notices = list(dict.fromkeys(_imprecise(record.plan, record.tallies)))
    if len(notices) > MAX_NAMED + 1:
        notices[MAX_NAMED:] = [f"The same goes for {len(notices) - MAX_NAMED:,} more rule sets or player counts."]
    notify(*notices)


def _imprecise(plan: Plan, tallies: Tallies) -> Iterator[str]:
    stop_rule = StopRule(plan)
    for group in stop_rule.groups() if plan.precision else ():
        for job in (job for job, missed in stop_rule.shortfalls(group, tallies).items() if missed > 1):
            why = f"it stopped at the cap of {plan.count:,} {plan.things}"
            if not all(tallies[arm].total("won") for arm in (group[0], job)):
                why = "no matches were finished" if plan.matches else "no games were won"
            elif stop_rule.cap(group) < plan.count:
                why = "the luck of practice is wider than that"
            yield f"With {job.players} players, {quoted(job.rule_set.name)} did not reach the precision: {why}."


def search_seeds(final_seed: int) -> Iterator[int]:
    """Yield seeds for a search, and never the one that was asked for, which is kept for its final test."""
    chance = random.Random(f"seeds {final_seed}")
    while True:
        yield (final_seed + chance.randint(1, MAX_SEED)) % (MAX_SEED + 1)


def doubling(last_round: int, rounds: int) -> list[int]:
    """
    >>> doubling(1000, 4)
    [125, 250, 500, 1000]
    """
    return [max(1, last_round >> before) for before in reversed(range(rounds))]
