"""What is a better script for these rules? Generations of small edits are each sifted by successive halving."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from unosim.errors import InputError, notify, printable, quoted
from unosim.experiments.playing import Arena, doubling, tell_shortcomings
from unosim.request.arguments import Progress, Request, RulesLike
from unosim.request.jobs import idle_notices
from unosim.request.options import AnyPath, Count, Players
from unosim.results.runs import Tuning
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.run.job import Job, duel
from unosim.run.tally import Tally
from unosim.stats.intervals import Estimate
from unosim.store.output_file import OutputFile
from unosim.strategy.edits import Editor, size_of
from unosim.strategy.script import (
    DEFAULT_STRATEGY,
    Strategy,
    StrategyLike,
    deciders_of,
    find_strategy,
    practises,
    script_keys,
)
from unosim.summaries.record import RunRecord
from unosim.summaries.tournaments import win_ratio

USUAL_GAMES = 500_000

Duels = list[tuple[Job, Tally]]
# Plays the rivals and the holder on one seed never used before, and gives each rival's gain in `win_ratio`.
Trial: TypeAlias = Callable[[Strategy, Sequence[Strategy], int], list[Estimate]]

RIVALS = 64
ROUNDS = 6  # of halving, each with twice the games of the last
GENERATIONS = 24
LINE_COST = 0.0005  # what a line or a condition must add to `win_ratio` to be worth reading
SURE_ENOUGH = 1.5  # standard errors


def tune(
    strategy: StrategyLike = DEFAULT_STRATEGY,
    *,
    rules: RulesLike = DEFAULT_BASE,
    field: StrategyLike | None = None,
    players: Players | None = None,
    games: Count = USUAL_GAMES,
    seed: Count = 0,
    threads: Count | None = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Tuning:
    """Search for a script that beats a table of `field`, by default of `strategy` itself, more often than that does.

    The final test has `games` at each player count, and the search takes about 300 times `games`.
    """
    request, start = Request(locals(), USUAL_GAMES), find_strategy(strategy)
    if deciders_of(start):
        raise InputError(
            f"`tune` edits a script's lines, and {quoted(start.name)} does not decide by lines alone. "
            "Give it as the `field`, to tune a script against it."
        )
    opponents = start if field is None else find_strategy(field)
    if practises(opponents):
        raise InputError(
            f"{quoted(opponents.name)} would practise anew against each script that `tune` tries. "
            "For a `field`, make a file of weights with `unosim learn`."
        )
    seated, count = request.jobs([parse_rules(rules)]), request.count
    file = None if out is None else OutputFile(out, overwrite)
    rule_set, counts = seated[0].rule_set, [job.players for job in seated]
    notify(*idle_notices((duel(table, start, opponents) for table in seated), scripts_may_change=True))
    players = ",".join(map(str, counts))
    description = f"{start.name}, tuned for {rule_set.name} with {players} players against {opponents.name}."
    best = Strategy(str(file.path if file else "tuned"), description=printable(description), extends=start)
    editor = Editor(rule_set.rules, counts, random.Random(request.seed))
    in_search = GENERATIONS * sum(((RIVALS >> n) + 1) * games for n, games in enumerate(doubling(count, ROUNDS)))
    with request.setup.workers() as workers:
        arena = Arena(workers, request.seed, progress, in_search + 2 * count * len(seated))
        duelling = _Duelling(seated, opponents, arena)
        try:
            scripts = itertools.chain([best], search(best, editor, duelling.trial, count))
            for best in scripts:
                if file:
                    file.write_toml(best.to_toml())
            tuned, untuned = duelling.play([best, start], count, request.seed)
        except KeyboardInterrupt:
            kept = f"It is in {quoted(file.path)}." if file else f"Its keys are {script_keys(best)}."
            notify(f"The best script so far has had no final test. {kept}")
            raise
    duels = [*tuned, *untuned]
    record = RunRecord(request.plan("tune", (job for job, _ in duels)), dict(duels))
    tell_shortcomings(record)
    return Tuning(record)


class _Duelling:
    """This plays scripts against the field at every table, all on the same deals."""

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


def search(start: Strategy, editor: Editor, trial: Trial, last_round: int) -> Iterator[Strategy]:
    """Yield each script that takes over as the best so far."""
    best = start
    for generation in range(GENERATIONS):
        if generation == 0:
            rivals = editor.borrowings(best)
        elif generation % 4 == 3 or generation >= GENERATIONS - 3:
            rivals = editor.shortenings(best)
        else:
            rivals = []
        rivals = [rival for rival in dict.fromkeys(rivals) if rival != best]
        rivals = editor.chance.sample(rivals, min(len(rivals), RIVALS))
        rivals += [editor.edit(best) for _ in range(RIVALS - len(rivals))]
        winner = _sift(best, [rival for rival in dict.fromkeys(rivals) if rival != best], trial, last_round)
        if winner != best:
            best = winner
            yield best


def _sift(holder: Strategy, rivals: list[Strategy], trial: Trial, last_round: int) -> Strategy:
    """Halve the rivals round by round. The last must beat the holder in the last round, or be shorter and as good."""
    if not rivals:
        return holder
    costs = {rival: LINE_COST * (size_of(rival) - size_of(holder)) for rival in rivals}
    sums, played = dict.fromkeys(rivals, 0.0), 0
    for number, games in enumerate(doubling(last_round, ROUNDS), 1):
        played += games
        gains = dict(zip(rivals, trial(holder, rivals, games), strict=True))
        for rival, gain in gains.items():
            idle = gain.se == 0 and gain.estimate == 0 and costs[rival] >= 0  # it changed no game
            sums[rival] += -math.inf if idle or math.isnan(gain.estimate) else gain.estimate * games
        rivals = sorted(rivals, key=lambda rival: sums[rival] / played - costs[rival], reverse=True)[: RIVALS >> number]
    best = rivals[0]
    doubt = 0 if costs[best] < 0 else SURE_ENOUGH * gains[best].se
    return best if gains[best].estimate > costs[best] and sums[best] / played - doubt > costs[best] else holder
