"""What a balance report plays: the games asked for, whole matches, and the same rules with other players."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from unosim.engine.game.match import MAX_GAMES_IN_A_MATCH
from unosim.errors import InputError, notify
from unosim.experiments.balancing.search import even_handicap
from unosim.experiments.playing import Arena
from unosim.request.arguments import Progress, Request, RulesLike, idle_notices
from unosim.rules.expression import DEFAULT_BASE, extended_by, own_cards, parse_rules
from unosim.run.job import Job
from unosim.run.practised import check_decks, practised
from unosim.run.schedule import Workers
from unosim.run.tally import Tally
from unosim.strategy.lineup import USUAL_PLAYERS, why_not_dealt
from unosim.summaries import added
from unosim.summaries.record import RunRecord
from unosim.summaries.strategies import watch_habits

USUAL_GAMES = 500_000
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


def play_for_report(rules: Sequence[Any], arguments: Mapping[str, Any]) -> added.ReportRun:
    """Play these rules and all that their page sets beside them. If `games` are given, none is left out."""
    request = Request({**arguments, "drama": True}, USUAL_GAMES)
    jobs = _main_jobs(rules or [DEFAULT_BASE], request, has_players=arguments["players"] is not None)
    # Matches lead, or match rules would be said to change nothing.
    notify(*idle_notices([*map(added.match_job, jobs), *jobs]))
    games = _ReportGames(jobs, request)
    counted = _at_one_count(games.plan.jobs)
    subject, is_pair = counted[added.subject_of(list(counted))], len(counted) == 2
    classic = added.classic_job(subject)
    if not is_pair and (subject.rule_set.rules, subject.lineup) != (classic.rule_set.rules, classic.lineup):
        games.add_side(classic)
    tables: list[Job] = []
    if added.may_practise(request.count, request.practised):
        # Of a pair, both practise, so that their skill is measured alike.
        learners = [job for job in counted.values() if job.players == subject.players] if is_pair else [subject]
        _, *tables = added.with_practised_tables([subject], request.count, request.practised)
        tables = games.add_practised([*tables, *map(added.practice_duel, learners)])
    with request.workers() as workers:
        games.play(workers)
        for table in tables:
            if added.drags_by_stalling(table, games.turns_a_game(table), games.turns_a_game(subject)):
                before = [added.among_learned(job) for job in learners if job != subject]  # to tell what is to blame
                games.add_practised([added.with_forced_play(table), *before])
                games.play(workers)
        evened = games.evened(subject, workers) if subject.lineup.is_mixed else {}
    habits = watch_habits(tables[0]) if tables else []
    games.next_stage()(0, 0)
    record = RunRecord(games.plan, {job: games.tallies.pop(job) for job in games.plan.jobs})
    return added.ReportRun(record, request, request.margin, games.tallies, evened, habits)


def _main_jobs(typed: Sequence[RulesLike], request: Request, has_players: bool) -> list[Job]:
    """Each rule set counts its cards at one player count. A designer's also does at the fewest and the most."""
    first = parse_rules(typed[0])
    rule_sets = {rules.name: rules for rules in (first, *(parse_rules(other, on=first) for other in typed[1:]))}
    jobs = request.jobs(list(rule_sets.values()))
    if len(rule_sets) == 1 and own_cards(first):
        jobs = [*_at_the_base(jobs), *jobs]
    counted = _at_one_count(jobs)
    if jobs[0].practises and not has_players:  # each count would need a practice of its own
        jobs = list(counted.values())
    own = [job for job in jobs if job.rule_set.name == added.subject_of(list(counted)) and own_cards(job.rule_set)]
    ends = [end(own, key=lambda job: job.players) for end in (min, max) if own]
    return [replace(job, worth=job in (*counted.values(), *ends)) for job in jobs]


def _at_the_base(jobs: Sequence[Job]) -> list[Job]:
    """Return the same jobs under the rules that theirs extend, as far as those can seat these players."""
    base = extended_by(jobs[0].rule_set)
    try:
        check_decks(replace(jobs[0], rule_set=base))
    except InputError:  # a file of weights knows only its own deck
        return []
    return [replace(job, rule_set=base) for job in jobs if not why_not_dealt(base.rules, job.lineup)]


def _at_one_count(jobs: Sequence[Job]) -> dict[str, Job]:
    """Return each rule set's job at one player count: the most usual of those that most rule sets seat."""
    seatings = [job.players for job in jobs]
    best_first = sorted(jobs, key=lambda job: (-seatings.count(job.players), abs(job.players - USUAL_PLAYERS)))
    return {job.rule_set.name: job for job in (*jobs, *reversed(best_first))}


class _ReportGames:
    """All the jobs of a report. They play in growing rounds, each as far as its share of turns allows."""

    def __init__(self, jobs: Sequence[Job], request: Request) -> None:
        self.tallies: dict[Job, Tally] = {}
        self._limits: dict[Job, tuple[int, int]] = {}
        """A job plays at most so many games, and about so many turns."""
        self._progress, self._done, self._threads = request.progress, 0, request.threads
        self.plan = plan = request.plan("run", practised(jobs, self._threads, self.next_stage()))
        self._in_full = set(jobs if request.games_given else ())
        self._games_of = {added.match_job(job): job for job in jobs}
        for job in (*plan.jobs, *map(added.shuffled_job, filter(added.seats_are_players, plan.jobs))):
            self._add(job, plan.count, plan.count * TURNS_PER_GAME)
        for job in plan.jobs:
            for side in (added.match_job(job), *added.duel_jobs(job).values(), *added.table_jobs(job).values()):
                self.add_side(side)

    def next_stage(self) -> Progress:
        """Return what shows the progress of the next stage, on one bar with those before it."""
        before = self._done

        def tell(done: int, total: int) -> None:
            self._done = before + done
            if self._progress:
                self._progress(self._done, before + max(done, total))

        return tell

    def _add(self, job: Job, games: int, turns: int) -> None:
        if job not in self.tallies:
            self.tallies[job], self._limits[job] = Tally(), (games, turns)

    def add_side(self, side: Job) -> None:
        per, turns = (GAMES_PER_MATCH, TURNS_PER_MATCH) if side.matches else (GAMES_PER_SIDE_GAME, TURNS_PER_GAME)
        count = max(self.plan.count // per, MIN_ON_THE_SIDE)
        self._add(side, count, count * turns)

    def add_practised(self, jobs: Sequence[Job]) -> list[Job]:
        """Add duels and tables of `learned`, and return the tables. One that could not practise plays no game."""
        tables = []
        for job in practised(jobs, self._threads, self.next_stage(), "The report goes without it."):
            if not (job.policy and job.policy.games):
                self._add(job, 0, 0)
            elif job.worth:
                self._add(job, min(self.plan.count, added.MAX_PRACTISED_GAMES), PRACTISED_TURNS)
                tables.append(job)
            else:
                for side in added.learned_duels(job).values():
                    self.add_side(side)
        return tables

    def play(self, workers: Workers) -> None:
        going_on = list(self.tallies)
        while ranges := {job: games for job in going_on if (games := self._next_round(job))}:
            expected = sum(self._likely_end(job) - games.start for job, games in ranges.items())
            Arena(workers, self.next_stage(), expected).play(ranges, self.tallies)
            going_on = list(ranges)

    def evened(self, subject: Job, workers: Workers) -> dict[Job, Tally]:
        """Search for a handicap that evens games and for one that evens matches, and play each the other way too."""
        evened: dict[Job, Tally] = {}
        for job, other in permutations((subject, added.match_job(subject))):
            if self.tallies[job].total("won") and self.tallies[subject].total("won"):
                # As many games as the job has had. Few would find no handicap, so more are allowed if they are short.
                at_least = min(MIN_IN_A_SEARCH, self._affordable(job, MIN_IN_A_SEARCH * TURNS_PER_GAME))
                budget = max(self.tallies[job].played * (MATCHES_IN_A_SEARCH if job.matches else 1), at_least)
                found, tally = even_handicap(job, budget, workers, self.next_stage())
                evened[found], crossed = tally, replace(found, matches=other.matches)
                if crossed not in evened:
                    Arena(workers).play({crossed: range(min(self.tallies[other].played, MAX_IN_A_CHECK))}, evened)
        return evened

    def _next_round(self, job: Job) -> range:
        played = self.tallies[job].played
        this_round = played * GROWTH or (1 if job.matches else FIRST_ROUND)
        return range(played, job.in_whole_deals(min(self._likely_end(job), this_round)))

    def _likely_end(self, job: Job) -> int:
        games, turns = self._limits[job]
        if not self.tallies[job].played or job in self._in_full:
            return games
        return min(games, self._affordable(job, turns))

    def _affordable(self, job: Job, turns: int) -> int:
        return turns * self.tallies[job].played // max(1, self._turns_spent(job))

    def turns_a_game(self, job: Job) -> float:
        return self._turns_spent(job) / max(1, self.tallies[job].played)

    def _turns_spent(self, job: Job) -> int:
        """Only won games have their turns tallied, so the others are taken at their worst."""
        tally, rules = self.tallies[job], job.rule_set.rules
        longest = rules.limits_turns
        if job.matches:
            longest = MAX_GAMES_IN_A_MATCH * max(1, int(self.turns_a_game(self._games_of[job])))
        void = tally.total("void") * min(rules.limits_turns, rules.deck.size)
        return tally.total("turns") + void + tally.total("unfinished") * longest
