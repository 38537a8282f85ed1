"""What should I change to get the game I want?"""

import itertools
import os
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from unosim.errors import InputError, join_words, notify, quoted
from unosim.experiments.balancing.contest import Contest
from unosim.experiments.balancing.search import play_final, search
from unosim.experiments.balancing.space import MAX_DEALS, Space
from unosim.experiments.playing.execution import tell_shortcomings
from unosim.experiments.playing.racing import Arena
from unosim.reporting.topics.balance import rule_file_text, stopped_notice
from unosim.request.arguments import Progress, Request, Setup, read_request
from unosim.request.combinations import ToggleLike, VaryLike, read_factors, seat_combinations
from unosim.request.goals import Goal, TargetLike, read_goal, split_targets
from unosim.request.grid import Combination, Grid
from unosim.request.jobs import idle_notices
from unosim.request.metrics import figures_on_offer, is_drama
from unosim.request.options import Count, Players, SlotLike, read_switch
from unosim.request.plan import Plan
from unosim.results.recommendations import Balance
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.parts import RulesLike
from unosim.run.job import Job
from unosim.stats.figures import Slot
from unosim.stats.verdicts import Answer
from unosim.store.output_file import OutputFile
from unosim.strategy.handicap import HandicapLike
from unosim.strategy.lineup import Lineup, Seating, SeatsLike
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import Candidate, Goals, SearchOutcome, Standing, outcome_of

USUAL_GAMES = 200_000
MAX_RULE_SETS = 10**12
FINALISTS = 5
SAMPLE = 64  # rule sets from which the player counts and the metrics on offer are taken
# What a search plays at each player count, in the games of one finalist.
USUAL_SEARCH = 15
LONGEST_SEARCH = 100


def balance(
    rules: RulesLike = DEFAULT_BASE,
    *,
    even: bool = False,
    target: TargetLike | None = None,
    toggle: ToggleLike | None = None,
    vary: VaryLike | None = None,
    players: Players | None = None,
    games: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str | None = None,
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    threads: Count | None = None,
    cluster: Any = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Balance:
    """Search for the fewest and smallest changes to `rules` that meet every `target`, like `minutes_p50=6-9`.

    `toggle` and `vary` say what may change, as in `sweep`, and `even` looks for the handicaps that give the players of
    `seats` equal chances. The finalists play `games` fresh games (200,000). `out` is a rule file for the winner.
    """
    even = read_switch("even", even)
    seating = seating if seating is not None else "shuffle" if even else "fixed"
    request, base = read_request(locals(), USUAL_GAMES), parse_rules(rules)
    balancing = Balancing(request, base, Grid(read_factors(base, toggle, vary)), even, split_targets(target))
    file = balancing.file
    try:
        record = balancing.run(request.setup)
    except KeyboardInterrupt:
        if best := balancing.best_so_far():
            if file and best.file:
                file.write_toml(rule_file_text(best, is_final=False))
            notify(stopped_notice(best))
        raise
    if file and outcome_of(record).file:
        file.write_toml(rule_file_text(outcome_of(record), is_final=True))
    elif file:
        notify(f"{quoted(file.path)} is not written, since nothing meets the target.")
    return Balance(record)


class Balancing:
    """A request, checked. `run` searches, and `best_so_far` is for a search that was stopped."""

    def __init__(self, request: Request, base: RuleSet, grid: Grid, even: bool, targets: list[tuple[str, str]]) -> None:
        self.games, self.seed, lineups, minutes = request.count, request.seed, request.lineups, request.slot
        out, overwrite = request.setup.out, request.setup.overwrite
        _check_request(even, bool(targets), grid, lineups[0])
        space = Space(base, grid, lineups, self.seed, any(is_drama(metric) for metric, _ in targets))
        space = _without_equal_deals(space) if even else space
        self._sample, self._skipped = _seated_sample(space)
        seated = {job.lineup for job in self._sample}
        space.lineups = [lineup for lineup in lineups if lineup in seated]
        on_offer = figures_on_offer(self._sample, minutes)
        goals = dict.fromkeys(read_goal(metric, condition, on_offer) for metric, condition in targets)
        _check_goals(list(goals), self._sample, minutes)
        self.space, self.goals = space, Goals(tuple(goals), even, minutes)
        self.file = None if out is None else OutputFile(out, overwrite)
        self._contest: Contest | None = None

    def run(self, setup: Setup) -> RunRecord:
        notify(*idle_notices(self._sample), *(f"Skipped: {cause}" for cause in self._skipped))
        space, one_finalist = self.space, self.games * len(self.space.lineups)
        with setup.workers() as workers:
            arena = Arena(workers, self.seed, setup.progress, USUAL_SEARCH * one_finalist, FINALISTS * one_finalist)
            space.seed = arena.search_seed()
            contest = self._contest = Contest(self.goals, arena, self.games // 2, LONGEST_SEARCH * one_finalist)
            search(contest, space)
            if not contest.standings:
                counts = join_words([str(len(lineup.strategies)) for lineup in space.lineups], "and")
                raise InputError(f"No rule set that was tried can seat {counts} players. Give fewer `players`.")
            games_in_search = arena.played
            finalists, tallies = play_final(self._finalists(contest), self.goals, arena, self.seed, self.games)
        jobs = tuple(job for finalist in finalists for job in finalist.candidate.jobs)
        details = self._outcome(contest, finalists, games_in_search)
        plan = Plan("balance", jobs, self.games, self.goals.slot, details=details)
        record = RunRecord(plan, {job: tallies[job] for job in jobs})
        tell_shortcomings(replace(record, tallies={job: tallies[job] for job in finalists[0].candidate.jobs}))
        return record

    def _finalists(self, contest: Contest) -> list[Candidate]:
        """The game as it is belongs among them, since it shows what the changes gain."""
        cheapest = next(self.space.cheapest_first())
        as_it_is = self.space.candidate(cheapest, self.space.lineups[0].handicap)
        finalists = contest.finalists(FINALISTS)
        if as_it_is is None or as_it_is.cost.changes or as_it_is in finalists:
            return finalists
        return [*finalists[: FINALISTS - 1], as_it_is]

    def best_so_far(self) -> SearchOutcome | None:
        """Return the leader with the figures of the search, which flatter it."""
        if not (contest := self._contest) or not contest.standings:
            return None
        return self._outcome(contest, [contest.standings[contest.finalists(1)[0]]], contest.arena.played)

    def _outcome(self, contest: Contest, finalists: Sequence[Standing], games_in_search: int) -> SearchOutcome:
        combinations = (finalist.candidate.combination for finalist in finalists)
        return SearchOutcome(
            self.space.base,
            self.goals,
            {combination: self.space.parts(combination) for combination in combinations},
            tuple(finalists),
            self.space.size,
            self.space.looked_at,
            len(contest.standings),
            games_in_search,
            self.file.path if self.file and finalists[0].meets != Answer.NO else None,
        )


def _check_request(even: bool, has_targets: bool, grid: Grid, lineup: Lineup) -> None:
    if not (even or has_targets):
        raise InputError("`balance` needs something to aim at: `even`, or a `target` like `minutes_p50=6-9`.")
    if not (even or grid.factors):
        raise InputError(
            "`balance` needs something to change: a `toggle` like `stacking`, a key to `vary` like `deal.cards=5-9`, "
            "or `even` for handicaps."
        )
    if even and not lineup.names:
        raise InputError("`even` looks for players' handicaps, so it needs `seats`, like `mia=novice,dad=expert`.")
    if even and lineup.handicap:
        raise InputError("`even` looks for the handicap, so `handicap` cannot be given too.")
    if even and lineup.seating != Seating.SHUFFLE:
        raise InputError("`even` shuffles the seats, so `seating` cannot be `fixed`.")
    if grid.size > MAX_RULE_SETS:
        raise InputError(f"`balance` searches among at most {MAX_RULE_SETS:,} rule sets, and these would be more.")


def _without_equal_deals(space: Space) -> Space:
    """Another `deal.cards` whose hands a handicap can give is the same game, and would win only by luck."""
    cheapest, factors = next(space.cheapest_first()), list(space.grid.factors)
    for at, (factor, usual) in enumerate(zip(factors, cheapest, strict=True)):
        if factor.name == "deal.cards" and isinstance(usual, int):
            kept = [deal for deal in factor.values if deal == usual or cast(int, deal) > MAX_DEALS * usual]
            factors[at] = replace(factor, values=kept)
    fewer = Space(space.base, Grid(tuple(factors)), space.lineups, space.seed, space.drama)
    if fewer.size == space.size or not all(fewer.candidate(combination, ()) for combination in _sample(fewer)):
        return space  # a smaller deal may be all that a small deck can seat
    return Space(space.base, fewer.grid, space.lineups, space.seed, space.drama)


def _check_goals(goals: Sequence[Goal], sample: Sequence[Job], slot: Slot | None) -> None:
    """A search for what cannot be would take long to say so."""
    for players in sorted({job.players for job in sample}):
        on_offer = figures_on_offer(sample, slot, players)
        if lacking := [goal for goal in goals if not any(map(goal.choice.covers, on_offer))]:
            raise InputError(
                f"The target {quoted(lacking[0].name)} is about a figure that is not there with {players} players."
            )
    for first, second in itertools.combinations(goals, 2):
        if first.choice == second.choice and first.gap(second.least, second.most):
            raise InputError(f"The targets {quoted(first.name)} and {quoted(second.name)} cannot both be met.")


def _seated_sample(space: Space) -> tuple[list[Job], list[str]]:
    """Return the jobs of some rule sets, and why player counts are skipped, or in a small space any rule set."""
    sample = _sample(space)
    seated, skipped = seat_combinations(space.base, space.grid, sample, space.lineups)
    if not seated:
        raise InputError(f"No combination can be played. {skipped[0]}" if space.grid.factors else skipped[0])
    jobs = [
        Job(rule_set, lineup, space.seed, drama=space.drama)
        for rule_set, lineups in seated.values()
        for lineup in lineups
    ]
    if len(sample) < space.size:
        unseated = set(space.lineups) - {job.lineup for job in jobs}
        left_out = [lineup for lineup in space.lineups if lineup in unseated]
        skipped = seat_combinations(space.base, space.grid, list(seated)[:1], left_out)[1]
    return jobs, skipped


def _sample(space: Space) -> list[Combination]:
    """Return all of a small space, or of a larger one the cheapest, each factor's ends, and some from anywhere."""
    if space.size <= SAMPLE:
        return list(space.cheapest_first())
    cheapest, chance = list(itertools.islice(space.cheapest_first(), SAMPLE // 4)), random.Random(0)
    ends = (
        (*cheapest[0][:at], factor.values[end], *cheapest[0][at + 1 :])
        for at, factor in enumerate(space.grid.factors)
        for end in (0, -1)
    )
    return list(dict.fromkeys([*cheapest, *ends, *(space.at_random(chance) for _ in range(SAMPLE // 2))]))
