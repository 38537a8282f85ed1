"""What a balance report plays: the games asked for, whole matches, and the same rules with other players."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from unosim.errors import notify
from unosim.experiments.balancing.search import even_handicap
from unosim.experiments.playing import Arena, play_until
from unosim.request.arguments import Progress, Setup
from unosim.request.jobs import idle_notices
from unosim.request.options import read_threads
from unosim.request.plan import Plan
from unosim.rules.expression import own_cards
from unosim.rules.seats import USUAL_PLAYERS
from unosim.run.job import Job
from unosim.run.practised import practised
from unosim.run.schedule import Workers
from unosim.run.tally import Tally
from unosim.summaries.commands import Group, StopRule
from unosim.summaries.practised import (
    MAX_PRACTISED_GAMES,
    MIN_GAMES_FOR_PRACTICE,
    Habit,
    drags_by_stalling,
    watch_habits,
    with_forced_play,
    with_practised_tables,
)
from unosim.summaries.record import RunRecord, Tallies
from unosim.summaries.report import (
    ReportRun,
    classic_job,
    learned_duels,
    match_job,
    practice_duel,
    seats_are_players,
    shuffled_job,
    side_jobs,
    subject_of,
)

GAMES_PER_MATCH = 10
GAMES_PER_SIDE_GAME = 10
MIN_ON_THE_SIDE = 200
MIN_IN_A_SEARCH = 50_000
MAX_IN_A_CHECK = 30_000  # with a handicap for games in matches, or the other way round
MATCHES_IN_A_SEARCH = 3  # times those that the page has, which are few

# Where games or matches average more turns than these, fewer are played, so that a report never takes hours.
TURNS_PER_GAME = 250
TURNS_PER_MATCH = 1_200
PRACTISED_TURNS = 20_000_000  # in all, at a table of `learned`
FIRST_ROUND = 128
GROWTH = 64


def closest_look(jobs: Sequence[Job]) -> dict[str, Job]:
    """Return each rule set's job at one player count: the most usual of those that most rule sets seat."""
    seatings = [job.players for job in jobs]
    best_first = sorted(jobs, key=lambda job: (-seatings.count(job.players), abs(job.players - USUAL_PLAYERS)))
    return {job.rule_set.name: job for job in (*jobs, *reversed(best_first))}


def with_cards_counted(jobs: Sequence[Job]) -> tuple[Job, ...]:
    """Each rule set counts its cards at one player count. A designer's also does at the fewest and the most."""
    counted = closest_look(jobs)
    own = [job for job in jobs if job.rule_set.name == subject_of(list(counted)) and own_cards(job.rule_set)]
    ends = [end(own, key=lambda job: job.players) for end in (min, max) if own]
    return tuple(replace(job, worth=job in (*counted.values(), *ends)) for job in jobs)


def play_with_side_jobs(plan: Plan, in_full: bool, margin: float, practice: bool | None, setup: Setup) -> ReportRun:
    """Play a plan and all that its page sets beside it. With `in_full`, its own jobs are never cut short."""
    # Matches lead, or match rules would be said to change nothing.
    notify(*idle_notices([*map(match_job, plan.jobs), *plan.jobs]))
    bar, threads = _OneBar(setup.progress), read_threads(setup.threads)

    def add_practised(jobs: Sequence[Job]) -> list[Job]:
        ready = practised(jobs, threads, bar.next_stage(), "The report goes without it.")
        budget.add_practised(ready)
        return ready

    def play() -> None:
        tallies.update({job: Tally() for job in budget.wanted if job not in tallies})
        play_until(budget, tallies, workers, bar.next_stage(sum(tally.played for tally in tallies.values())))

    plan = replace(plan, jobs=tuple(practised(plan.jobs, threads, bar.next_stage())))
    counted = closest_look(plan.jobs)
    subject, budget = counted[subject_of(list(counted))], _TurnBudget(plan, in_full)
    tallies, evened, habits = dict[Job, Tally](), dict[Job, Tally](), list[Habit]()
    classic = classic_job(subject)
    if len(counted) != 2 and (subject.rule_set.rules, subject.lineup) != (classic.rule_set.rules, classic.lineup):
        budget.add_side(classic)
    tables = with_practised_tables([subject], plan.count, practice)[1:]
    if practice or (practice is None and plan.count >= MIN_GAMES_FOR_PRACTICE):
        # Of a pair, both practise, so that their skill is measured alike.
        rivals = [job for job in counted.values() if len(counted) == 2 and job.players == subject.players]
        ready = add_practised([*tables, *map(practice_duel, rivals or [subject])])
        tables = [table for table in ready[: len(tables)] if budget.wanted[table]]
    with setup.workers() as workers:
        play()
        for table in tables:
            habits = watch_habits(table)
            if drags_by_stalling(table, *(budget.turns_a_game(job, tallies) for job in (table, subject))):
                add_practised([with_forced_play(table)])
                play()
        if subject.lineup.is_mixed and tallies[subject].total("won"):
            evened = _handicaps(subject, budget, tallies, workers, bar)
    bar.next_stage()(0, 0)
    record = RunRecord(plan, {job: tallies.pop(job) for job in plan.jobs})
    return ReportRun(record, margin, tallies, plan.count if in_full else None, evened, practice, habits)


def _handicaps(
    subject: Job, budget: "_TurnBudget", tallies: Tallies, workers: Workers, bar: "_OneBar"
) -> dict[Job, Tally]:
    """Search for a handicap that evens games and for one that evens matches, and play each the other way too."""
    evened: dict[Job, Tally] = {}
    for job, other in permutations((subject, match_job(subject))):
        if tallies[job].total("won"):
            plain = Job(job.rule_set, job.lineup, job.seed, job.matches)
            found, tally = even_handicap(plain, budget.for_a_search(job, tallies), workers, bar.next_stage())
            evened[found], crossed = tally, replace(found, matches=other.matches)
            if crossed not in evened:
                ranges = {crossed: range(min(tallies[other].played, MAX_IN_A_CHECK))}
                evened |= Arena(workers, job.seed, None, 0).play(ranges)
    return evened


class _OneBar:
    """It shows the progress of one stage after another as one."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress, self._done = progress, 0

    def next_stage(self, starts_at: int = 0) -> Progress:
        before = self._done - starts_at

        def tell(done: int, total: int) -> None:
            self._done = before + done
            if self._progress:
                self._progress(self._done, before + max(done, total))

        return tell


class _TurnBudget(StopRule):
    """It plays a plan's jobs and their side jobs in growing rounds, each as far as its share of turns allows."""

    def __init__(self, plan: Plan, in_full: bool) -> None:
        super().__init__(plan)
        self.in_full = set(plan.jobs if in_full else ())
        self.wanted = dict.fromkeys(plan.jobs, plan.count)
        self.allowed_turns = dict.fromkeys(plan.jobs, plan.count * TURNS_PER_GAME)
        for job in filter(seats_are_players, plan.jobs):
            self.wanted[shuffled_job(job)], self.allowed_turns[shuffled_job(job)] = plan.count, self.allowed_turns[job]
        self.games_of = {match_job(job): job for job in plan.jobs}
        for side in (side for job in plan.jobs for side in side_jobs(job)):
            self.add_side(side)

    def add_side(self, side: Job) -> None:
        per, turns = (GAMES_PER_MATCH, TURNS_PER_MATCH) if side.matches else (GAMES_PER_SIDE_GAME, TURNS_PER_GAME)
        self.wanted[side] = max(self.plan.count // per, MIN_ON_THE_SIDE)
        self.allowed_turns[side] = self.wanted[side] * turns

    def add_practised(self, jobs: Sequence[Job]) -> None:
        """Add duels and tables of `learned`. One that could not practise plays no game."""
        for job in jobs:
            if not (job.policy and job.policy.games):
                self.wanted[job] = 0
            elif job.worth:
                self.wanted[job], self.allowed_turns[job] = min(self.plan.count, MAX_PRACTISED_GAMES), PRACTISED_TURNS
            else:
                for side in learned_duels(job).values():
                    self.add_side(side)

    def groups(self) -> list[Group]:
        return [(job,) for job in self.wanted]

    def next_stop(self, group: Group, tallies: Tallies) -> int | None:
        [job] = group
        played = tallies[job].played
        this_round = played * GROWTH or (1 if job.matches else FIRST_ROUND)
        stop = job.in_whole_deals(min(self.likely_end(group, tallies), this_round))
        return stop if stop > played else None

    def likely_end(self, group: Group, tallies: Tallies) -> int:
        [job] = group
        played = tallies[job].played
        if not played or job in self.in_full:
            return self.wanted[job]
        affordable = self.allowed_turns[job] * played // max(1, self._turns_spent(job, tallies))
        return max(played, min(self.wanted[job], affordable))

    def for_a_search(self, job: Job, tallies: Tallies) -> int:
        """Allow as many games as the job has had. Few would find no handicap, so allow more if they are short."""
        played = tallies[job].played
        affordable = MIN_IN_A_SEARCH * TURNS_PER_GAME * played // max(1, self._turns_spent(job, tallies))
        return max(played * (MATCHES_IN_A_SEARCH if job.matches else 1), min(MIN_IN_A_SEARCH, affordable))

    def turns_a_game(self, job: Job, tallies: Tallies) -> float:
        return self._turns_spent(job, tallies) / max(1, tallies[job].played)

    def _turns_spent(self, job: Job, tallies: Tallies) -> int:
        """Only won games have their turns tallied, so the others are taken at their worst."""
        from unosim.engine.game.match import MAX_GAMES_IN_A_MATCH  # late, because it imports Numba

        tally, rules = tallies[job], job.rule_set.rules
        if job.matches:
            game = self.games_of[job]
            longest = MAX_GAMES_IN_A_MATCH * max(1, self._turns_spent(game, tallies) // max(1, tallies[game].played))
        else:
            longest = rules.limits_turns
        void = tally.total("void") * min(rules.limits_turns, rules.total_cards)
        return tally.total("turns") + void + tally.total("unfinished") * longest
