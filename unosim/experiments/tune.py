"""What is a better script for these rules?"""

import os
import random
from collections.abc import Sequence
from dataclasses import replace

from unosim.errors import notify, printable, quoted
from unosim.experiments.playing.execution import Progress
from unosim.experiments.playing.racing import Arena
from unosim.experiments.playing.script_search import games_in_search, search
from unosim.experiments.playing.shortcomings import tell_shortcomings
from unosim.request.arguments import read_request
from unosim.request.jobs import idle_notices
from unosim.request.options import Count, Players, read_switch
from unosim.results.classes import Tuning
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.rules.parts import RulesLike
from unosim.run.job import Job, duel
from unosim.run.tally import Tally
from unosim.stats.duels import win_ratio
from unosim.stats.intervals import Estimate
from unosim.store.signed_file import SignedFile
from unosim.strategy.edits import Editor
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, StrategyLike, find_strategy, script_keys
from unosim.summaries.record import RunRecord

USUAL_GAMES = 500_000

Duels = list[tuple[Job, Tally]]


class _Duelling:
    """Plays scripts against the field at every table, all on the same deals."""

    def __init__(self, tables: list[Job], field: Strategy, arena: Arena) -> None:
        self.tables, self.field, self.arena = tables, field, arena

    def play(self, scripts: Sequence[Strategy], games: int, seed: int) -> list[Duels]:
        jobs = [[duel(replace(table, seed=seed), script, self.field) for table in self.tables] for script in scripts]
        tallies = self.arena.play({job: range(job.in_whole_deals(games)) for duels in jobs for job in duels})
        return [[(job, tallies[job]) for job in duels] for duels in jobs]

    def trial(self, holder: Strategy, rivals: Sequence[Strategy], games: int) -> list[Estimate]:
        """The games are shared among the tables, and the seed is never the one that was asked for."""
        seed = self.arena.search_seed()
        held, *others = self.play([holder, *rivals], max(1, games // len(self.tables)), seed)
        weights = [sign / len(self.tables) for _ in self.tables for sign in (1, -1)]
        return [win_ratio([arm for pair in zip(duels, held, strict=True) for arm in pair], weights) for duels in others]


def tune(
    strategy: StrategyLike = DEFAULT_STRATEGY,
    *,
    rules: RulesLike = DEFAULT_BASE,
    field: StrategyLike | None = None,
    players: Players | None = None,
    games: Count = USUAL_GAMES,
    seed: Count = 0,
    threads: Count | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Tuning:
    """Search for a script that beats a table of `field`, by default of `strategy` itself, more often than that does.

    The final test has `games` at each player count, and the search takes about 300 times `games`.
    """
    request, start = read_request(locals(), USUAL_GAMES), find_strategy(strategy)
    opponents = start if field is None else find_strategy(field)
    seated, count = request.jobs([parse_rules(rules)]), request.count
    file = None if out is None else SignedFile(out, read_switch("overwrite", overwrite), "tune", "script file")
    rule_set, counts = seated[0].rule_set, [job.players for job in seated]
    notify(*idle_notices((duel(table, start, opponents) for table in seated), scripts_may_change=True))
    description = (
        f"{start.name}, tuned for {rule_set.name} with {','.join(map(str, counts))} players against {opponents.name}."
    )
    best = Strategy(str(file.path if file else "tuned"), description=printable(description), extends=start)
    editor = Editor(rule_set.rules, counts, random.Random(request.seed))
    with request.setup.workers() as workers:
        arena = Arena(workers, request.seed, progress, games_in_search(count) + 2 * count * len(seated))
        duelling = _Duelling(seated, opponents, arena)
        try:
            _write(best, file)
            for best in search(best, editor, duelling.trial, count):  # noqa: B020 (`search` has read `best` by then)
                _write(best, file)
            tuned, untuned = duelling.play([best, start], count, request.seed)
        except KeyboardInterrupt:
            kept = f"It is in {quoted(file.path)}." if file else f"Its keys are {script_keys(best)}."
            notify(f"The best script so far has had no final test. {kept}")
            raise
    duels = [*tuned, *untuned]
    record = RunRecord(request.plan("tune", (job for job, _ in duels)), dict(duels))
    tell_shortcomings(record)
    return Tuning(record)


def _write(strategy: Strategy, file: SignedFile | None) -> None:
    if file:
        file.write(strategy.to_toml())
