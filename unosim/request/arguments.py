"""Reading the arguments that the public functions share: who plays, how much, and where. Their types are here too."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from itertools import chain
from typing import Any

from more_itertools import map_reduce

from unosim.errors import InputError, notify, quoted
from unosim.reading import one_or_many
from unosim.request import options
from unosim.request.grid import seat
from unosim.request.options import USUAL_CAP, USUAL_MARGIN, read_switch
from unosim.request.plan import ComparisonDetails, Plan
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.notices import not_yet_told
from unosim.rules.parts import RulesLike as RulesLike
from unosim.run.cluster import cluster_workers, read_cluster
from unosim.run.job import Job
from unosim.run.practice import Progress as Progress
from unosim.run.practised import practised
from unosim.run.schedule import Threads, Workers
from unosim.strategy.lineup import USUAL_PLAYERS, Lineup, read_handicap, read_seating, read_seats
from unosim.strategy.lineup import HandicapLike as HandicapLike
from unosim.strategy.lineup import SeatsLike as SeatsLike
from unosim.strategy.relevance import Relevance, check_card_ids
from unosim.strategy.script import DEFAULT_STRATEGY, find_strategy


class Request:
    """The shared arguments, checked. With a command's rule sets they make its jobs and its plan."""

    def __init__(self, arguments: Mapping[str, Any], usual_count: int, *, of_matches: bool = False) -> None:
        """Read a public function's `locals()`. An argument that it lacks has its usual value."""
        given = arguments.get
        self.precision = options.read_precision(given("precision"))
        self.saves_games = read_switch("save_games", given("save_games"))
        self.drama, self.matches = read_switch("drama", given("drama")), of_matches or given("matches") is not None
        if self.drama and self.matches:
            raise InputError("Drama is counted in single games, so `drama` cannot go with `matches`.")
        self.lineups = _read_lineups(arguments)
        self.seed, self.slot = options.read_seed(given("seed", 0)), options.read_slot(given("slot"))
        self.count = options.read_count(given("games"), given("matches"), USUAL_CAP if self.precision else usual_count)
        self.games_given = None if given("games") is None else self.count
        self.margin = options.read_margin(USUAL_MARGIN if given("margin") is None else arguments["margin"])
        self.practised = None if given("practised") is None else read_switch("practised", given("practised"))
        """None leaves it to the deck and the number of games."""
        # The rest say where it is played and kept, which changes no number.
        self.threads = options.read_threads(given("threads"))
        self.out, self.overwrite = given("out"), given("overwrite")
        self._cluster = None if given("cluster") is None else read_cluster(given("cluster"))
        self.progress: Progress | None = given("progress")
        if self.progress and not callable(self.progress):
            raise InputError("`progress` must be a function, which is called with the games played and their total.")

    def workers(self) -> AbstractContextManager[Workers]:
        return closing(Threads(self.threads)) if self._cluster is None else cluster_workers(self._cluster, self.threads)

    def jobs(self, rule_sets: Sequence[RuleSet], lineups: Sequence[Lineup] | None = None) -> list[Job]:
        """Make a job for each rule set and each line-up that it can seat. The rest are skipped, unless none is left."""
        jobs, notices = [], []
        for rule_set in rule_sets:
            seated, causes = seat(rule_set.rules, lineups or self.lineups)
            if not seated:
                raise InputError(f"{quoted(rule_set.name)} {causes[0]}")
            notices += [f"Skipped: {quoted(rule_set.name)} {cause}" for cause in causes]
            jobs += [Job(rule_set, lineup, self.seed, self.matches, self.drama) for lineup in seated]
        notify(*notices)
        return jobs

    def one_table(self, rules: RulesLike, what: str) -> Job:
        if len(self.lineups) > 1:
            raise InputError(f"{what} is at one table, so `players` must be one count, such as {USUAL_PLAYERS}.")
        return self.jobs([parse_rules(rules)])[0]

    def ready(self, jobs: Sequence[Job], scripts_may_change: bool = False) -> tuple[Job, ...]:
        """Say which parts of the rules change nothing in these jobs, and return them after any practice."""
        notify(*idle_notices(jobs, scripts_may_change))
        return tuple(practised(jobs, self.threads, self.progress))

    def plan(self, command: str, jobs: Iterable[Job], details: object = None) -> Plan:
        return Plan(command, tuple(jobs), self.count, self.slot, self.precision, self.saves_games, details)

    def comparison(self, base_jobs: Sequence[Job], others: Sequence[RuleSet], without: Mapping[str, str]) -> Plan:
        """Plan a comparison at the player counts that both sides can seat."""
        other_jobs = self.jobs(others, [job.lineup for job in base_jobs])
        counts = {job.players for job in other_jobs}
        jobs = dict.fromkeys([*(job for job in base_jobs if job.players in counts), *other_jobs])
        names = tuple(rule_set.name for rule_set in others)
        return self.plan("compare", jobs, ComparisonDetails(base_jobs[0].rule_set.name, names, self.margin, without))


def _read_lineups(arguments: Mapping[str, Any]) -> list[Lineup]:
    """Return a line-up for each player count."""
    players, seats, handicap = map(arguments.get, ("players", "seats", "handicap"))
    counts = options.ALL_PLAYERS if players is None else options.read_players(players)
    seating = read_seating(arguments.get("seating", "fixed"))
    if seats is None and handicap is not None:
        raise InputError("A `handicap` goes to players, so it needs `seats` to list them, like `mia=novice,expert`.")
    script = find_strategy(arguments.get("strategy", DEFAULT_STRATEGY))
    if seats is None:
        return [Lineup(script.name, (script,) * count, seating=seating) for count in counts]
    if script != find_strategy(DEFAULT_STRATEGY):
        raise InputError("`seats` gives each player a strategy, so `strategy` cannot be given too.")
    lineup = read_seats(seats, seating)
    if players is not None and counts != (len(lineup.names),):
        raise InputError(f"`seats` lists {len(lineup.names)} players, but `players` is {','.join(map(str, counts))}.")
    return [lineup if handicap is None else read_handicap(handicap, lineup)]


def read_rule_sets(rules: RulesLike | Iterable[RulesLike]) -> list[RuleSet]:
    rule_sets = list(dict.fromkeys(map(parse_rules, one_or_many(rules))))
    if not rule_sets:
        raise InputError("The list of rules is empty.")
    return rule_sets


def idle_notices(jobs: Iterable[Job], scripts_may_change: bool = False) -> list[str]:
    """Return a sentence for each part of the rules that changes nothing in these jobs, once in a process.

    Every request comes here whole before it is played, so a script that names no card of any rule set is refused too.
    """
    by_rules = map_reduce(jobs, lambda job: job.rule_set)
    seated = (strategy for its_jobs in by_rules.values() for job in its_jobs for strategy in job.lineup.strategies)
    check_card_ids(seated, (rule_set.rules for rule_set in by_rules))
    by_part: dict[str, list[str]] = {}
    for rule_set, its_jobs in by_rules.items():
        players = tuple({job.players for job in its_jobs})
        strategies = frozenset(strategy for job in its_jobs for strategy in job.lineup.strategies)
        matches = any(job.matches for job in its_jobs)
        relevance = Relevance(rule_set.rules, players, strategies, matches, scripts_may_change)
        for change in rule_set.changes:
            if change.replaced and not change.notice:  # A notice must hold in every rule set that the part changes.
                found = relevance.notices_on(change)
                by_part[change.part] = [notice for notice in by_part.get(change.part, found) if notice in found]
    return not_yet_told(chain(*(rule_set.notices for rule_set in by_rules), *by_part.values()))
