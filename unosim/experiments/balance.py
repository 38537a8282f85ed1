"""What should I change to get the game I want?"""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from unosim.errors import InputError, join_words, notify, quoted
from unosim.experiments.balancing.contest import Contest
from unosim.experiments.balancing.search import search
from unosim.experiments.balancing.space import MAX_DEALS, Space
from unosim.experiments.playing import Arena, search_seeds, tell_shortcomings
from unosim.reporting.topics.balance import rule_file_text, stopped_notice
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike, idle_notices
from unosim.request.grid import Grid, ToggleLike, VaryLike, read_grid, seat_combinations
from unosim.request.metrics import Goal, TargetLike, figures_on_offer, is_drama, is_of_cards, read_goal, split_targets
from unosim.request.options import AnyPath, ClusterLike, Count, Players, SlotLike, read_switch
from unosim.results.runs import Balance
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.run.job import Job
from unosim.stats.figures import Slot
from unosim.stats.verdicts import Answer
from unosim.store.files import OutputFile
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import Candidate, Goals, SearchOutcome, Standing

USUAL_GAMES = 200_000
MAX_RULE_SETS = 10**12
FINALISTS = 5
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
    matches: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str | None = None,
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Balance:
    """Search for the fewest and smallest changes to `rules` that meet every `target`, like `minutes_p50=6-9`.

    `toggle` and `vary` say what may change, as in `sweep`, and `even` looks for the handicaps that give the players of
    `seats` equal chances. The finalists play `games` fresh games (200,000). `out` is a rule file for the winner.
    With `matches`, they play so many whole matches instead, and the search is for those.
    """
    even = read_switch("even", even)
    seating = seating if seating is not None else "shuffle" if even else "fixed"
    request, base = Request(locals(), USUAL_GAMES), parse_rules(rules)
    grid, targets = read_grid(base, toggle, vary), split_targets(target)
    _check_request(even, bool(targets), grid, request.lineups[0])
    drama, worth = (not request.matches and any(of(metric) for metric, _ in targets) for of in (is_drama, is_of_cards))
    table = Job(base, request.lineups[0], next(search_seeds(request.seed)), request.matches, drama, worth)
    grid = _without_equal_deals(Space(table, grid, request.lineups)) if even else grid
    space = Space(table, grid, request.lineups)
    sample, skipped = _seated_sample(space)
    goals = Goals(_read_goals(targets, sample, request.slot), even, request.slot)
    file = None if out is None else OutputFile(out, overwrite)
    notify(*idle_notices(sample), *(f"Skipped: {cause}" for cause in skipped))
    return Balance(_search(request, space, goals, file))


def _search(request: Request, space: Space, goals: Goals, file: OutputFile | None) -> RunRecord:
    """Search, and play the final. A search that is stopped keeps its leader, whose figures flatter it."""
    games, one_finalist = request.count, request.count * len(space.lineups)
    with request.workers() as workers:
        arena = Arena(workers, request.progress, USUAL_SEARCH * one_finalist, FINALISTS * one_finalist)
        contest = Contest(goals, arena, games // 2, LONGEST_SEARCH * one_finalist)

        def conclude(finalists: list[Standing], played: int, is_final: bool) -> SearchOutcome:
            path = file.path if file and finalists[0].meets != Answer.NO else None
            tried = len(space.tried), len(contest.standings)
            outcome = SearchOutcome(space.base, goals, finalists, space.size, *tried, played, path)
            if file and path:
                file.write_toml(rule_file_text(outcome, is_final=is_final))
            elif file and is_final:
                notify(f"{quoted(file.path)} is not written, since nothing meets the target.")
            return outcome

        try:
            search(contest, space)
            games_in_search = arena.played
            finalists, tallies = contest.play_final(_finalists(contest, space), request.seed, games)
        except KeyboardInterrupt:
            if contest.standings:
                leader = contest.standings[contest.finalists(1)[0]]
                notify(stopped_notice(conclude([leader], arena.played, is_final=False)))
            raise
    jobs = [job for finalist in finalists for job in finalist.candidate.jobs]
    plan = request.plan("balance", jobs, conclude(finalists, games_in_search, is_final=True))
    tell_shortcomings(RunRecord(plan, {job: tallies[job] for job in finalists[0].candidate.jobs}))
    return RunRecord(plan, {job: tallies[job] for job in jobs})


def _finalists(contest: Contest, space: Space) -> list[Candidate]:
    """The game as it is belongs among the finalists, since it shows what the changes gain."""
    if not contest.standings:
        counts = join_words([str(len(lineup.strategies)) for lineup in space.lineups], "and")
        raise InputError(f"No rule set that was tried can seat {counts} players. Give fewer `players`.")
    as_it_is, finalists = space.candidate(space.cheapest), contest.finalists(FINALISTS)
    if as_it_is is None or as_it_is.cost.changes or as_it_is in finalists:
        return finalists
    return [*finalists[: FINALISTS - 1], as_it_is]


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


def _without_equal_deals(space: Space) -> Grid:
    """Another `deal.cards` whose hands a handicap can give is the same game, and would win only by luck."""
    factors = list(space.grid.factors)
    for at, (factor, usual) in enumerate(zip(factors, space.cheapest, strict=True)):
        if factor.name == "deal.cards" and isinstance(usual, int):
            kept = [deal for deal in factor.values if deal == usual or cast(int, deal) > MAX_DEALS * usual]
            factors[at] = replace(factor, values=kept)
    fewer = Space(space.table, Grid(tuple(factors)), space.lineups)
    # A smaller deal may be all that a small deck can seat.
    return fewer.grid if fewer.size < space.size and all(map(fewer.candidate, fewer.sample())) else space.grid


def _read_goals(targets: Sequence[tuple[str, str]], sample: Sequence[Job], slot: Slot | None) -> tuple[Goal, ...]:
    """Read the targets, and refuse those that cannot be met, since a search would take long to say so."""
    on_offer = figures_on_offer(sample, slot)
    goals = tuple(dict.fromkeys(read_goal(metric, condition, on_offer) for metric, condition in targets))
    for players in sorted({job.players for job in sample}):
        on_offer = figures_on_offer(sample, slot, players)
        if lacking := [goal for goal in goals if not any(map(goal.choice.covers, on_offer))]:
            raise InputError(f"With {players} players, there is no figure for the target {quoted(lacking[0].name)}.")
    for first, second in itertools.combinations(goals, 2):
        if first.choice == second.choice and first.gap(second.least, second.most):
            raise InputError(f"The targets {quoted(first.name)} and {quoted(second.name)} cannot both be met.")
    return goals


def _seated_sample(space: Space) -> tuple[list[Job], list[str]]:
    """Return the jobs of some rule sets, and why any is skipped. The space loses the line-ups that none can seat."""
    sample = space.sample()
    seated, skipped = seat_combinations(space.base, space.grid, sample, space.lineups)
    if not seated:
        raise InputError(f"No combination can be played. {skipped[0]}" if space.grid.factors else skipped[0])
    jobs = [replace(space.table, rule_set=rules, lineup=lineup) for rules, fit in seated.values() for lineup in fit]
    in_use = {job.lineup for job in jobs}
    if len(sample) < space.size:  # then only the player counts that are skipped are worth a notice
        left_out = [lineup for lineup in space.lineups if lineup not in in_use]
        skipped = seat_combinations(space.base, space.grid, list(seated)[:1], left_out)[1]
    space.lineups = [lineup for lineup in space.lineups if lineup in in_use]
    return jobs, skipped
