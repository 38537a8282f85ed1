"""Who would play these rules better? `tune` sifts generations of edits to a script, and `learn` practises."""

import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unosim.errors import InputError, notify, printable, quoted
from unosim.experiments.playing import Arena, doubling, execute, search_seeds, tell_shortcomings
from unosim.request.arguments import Progress, Request, RulesLike, idle_notices
from unosim.request.options import AnyPath, Count, Players
from unosim.results.runs import Learning, Tuning
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.run.job import Job, duel
from unosim.run.practice import practise
from unosim.run.practised import cannot_practise, check_decks, practice_table
from unosim.run.tally import Tally
from unosim.stats.intervals import Estimate
from unosim.store.files import MARK, OutputFile
from unosim.strategy import script
from unosim.strategy.edits import Editor, size_of
from unosim.strategy.lineup import USUAL_PLAYERS
from unosim.strategy.policy import policy_content
from unosim.strategy.script import DEFAULT_STRATEGY, LEARNED, Strategy, StrategyLike, find_strategy
from unosim.summaries.record import RunRecord
from unosim.summaries.strategies import watch_habits, win_ratio

USUAL_GAMES = 500_000
MIN_TEST_GAMES, MAX_TEST_GAMES = 2_000, 200_000  # of `learn`
RIVALS = 64
ROUNDS = 6  # of halving, each with twice the games of the last
GENERATIONS = 24
LINE_COST = 0.0005  # what a line or a condition must add to `win_ratio` to be worth reading
SURE_ENOUGH = 1.5  # standard errors


def learn(
    rules: RulesLike = DEFAULT_BASE,
    *,
    players: Players = USUAL_PLAYERS,
    field: StrategyLike | None = None,
    games: Count | None = None,
    seed: Count = 0,
    threads: Count | None = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Learning:
    """Practise against a table of `field`, by default of itself, and then play games that practice never saw.

    Without `games` it practises as long as `learned` does. `out` is a `.json` file that then serves as a strategy.
    """
    request, pupil = Request(locals(), MAX_TEST_GAMES), find_strategy(LEARNED)
    opponents = pupil if field is None else find_strategy(field)
    table, file = request.one_table(rules, "Practice"), None if out is None else OutputFile(out, overwrite)
    if file and file.path.suffix.lower() != ".json":
        raise InputError("`out` must end in `.json`, by which a file of weights is told from a script.")
    seated = practice_table(duel(table, pupil, opponents), request.seed)
    check_decks(seated)
    notify(*idle_notices([seated]))
    policy = practise(seated, request.threads, request.games_given, progress)
    if not policy.games:
        raise InputError(cannot_practise(table))
    if file:
        with file.writing() as stream:
            stream.write(json.dumps(policy_content(policy) | {"made_by": MARK}, indent=2).encode() + b"\n")
    player = script.playing_by(policy, str(file.path) if file else "practised")
    # One that has met only itself may do badly among others, so that is shown too.
    fields = [player, find_strategy(DEFAULT_STRATEGY)] if opponents == pupil else [opponents]
    jobs = [duel(table, entrant, others) for entrant in (player, find_strategy("expert")) for others in fields]
    test = Request({"threads": threads, "progress": progress}, min(max(request.count, MIN_TEST_GAMES), MAX_TEST_GAMES))
    return Learning(execute(test.plan("learn", jobs, watch_habits(jobs[0])), test))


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
    if script.deciders_of(start):
        raise InputError(
            f"`tune` edits a script's lines, and {quoted(start.name)} does not decide by lines alone. "
            "Give it as the `field`, to tune a script against it."
        )
    opponents = start if field is None else find_strategy(field)
    if script.practises(opponents):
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
    with request.workers() as workers:
        duels = _Duels(seated, opponents, Arena(workers, progress, in_search + 2 * count * len(seated)))
        try:
            scripts = _search(best, editor, duels, count)
            for best in scripts:
                if file:
                    file.write_toml(best.to_toml())
            tuned, untuned = duels.play([best, start], count, request.seed)
        except KeyboardInterrupt:
            kept = f"It is in {quoted(file.path)}." if file else f"Its keys are {script.script_keys(best)}."
            notify(f"The best script so far has had no final test. {kept}")
            raise
    record = RunRecord(request.plan("tune", (job for job, _ in tuned + untuned)), dict(tuned + untuned))
    tell_shortcomings(record)
    return Tuning(record)


class _Duels:
    """This plays scripts against the field at every table, all on the same deals."""

    def __init__(self, tables: list[Job], field: Strategy, arena: Arena) -> None:
        self.tables, self.field, self.arena, self._seeds = tables, field, arena, search_seeds(tables[0].seed)

    def play(self, scripts: Sequence[Strategy], games: int, seed: int) -> list[list[tuple[Job, Tally]]]:
        jobs = [[duel(replace(table, seed=seed), entrant, self.field) for table in self.tables] for entrant in scripts]
        tallies = self.arena.play({job: range(job.in_whole_deals(games)) for duels in jobs for job in duels}, {})
        return [[(job, tallies[job]) for job in duels] for duels in jobs]

    def gains(self, holder: Strategy, rivals: Sequence[Strategy], games: int) -> list[Estimate]:
        """Return each rival's gain in `win_ratio`, on a seed never used before. The tables share the games."""
        held, *others = self.play([holder, *rivals], max(1, games // len(self.tables)), next(self._seeds))
        weights = [sign / len(self.tables) for _ in self.tables for sign in (1, -1)]
        return [win_ratio([arm for pair in zip(duels, held, strict=True) for arm in pair], weights) for duels in others]


def _search(best: Strategy, editor: Editor, duels: _Duels, last_round: int) -> Iterator[Strategy]:
    """Yield the script that it starts from, and then the best after each generation."""
    yield best
    for generation in range(GENERATIONS):
        rivals = []
        if generation == 0:
            rivals = editor.borrowings(best)
        elif generation % 4 == 3 or generation >= GENERATIONS - 3:
            rivals = editor.shortenings(best)
        rivals = [rival for rival in dict.fromkeys(rivals) if rival != best]
        rivals = editor.chance.sample(rivals, min(len(rivals), RIVALS))
        rivals += [editor.edit(best) for _ in range(RIVALS - len(rivals))]
        best = _sift(best, [rival for rival in dict.fromkeys(rivals) if rival != best], duels, last_round)
        yield best


def _sift(holder: Strategy, rivals: list[Strategy], duels: _Duels, last_round: int) -> Strategy:
    """Halve the rivals round by round. The last must beat the holder in the last round, or be shorter and as good."""
    if not rivals:
        return holder
    costs = {rival: LINE_COST * (size_of(rival) - size_of(holder)) for rival in rivals}
    sums, played = dict.fromkeys(rivals, 0.0), 0
    for number, games in enumerate(doubling(last_round, ROUNDS), 1):
        played += games
        gains = dict(zip(rivals, duels.gains(holder, rivals, games), strict=True))
        for rival, gain in gains.items():
            idle = gain.se == 0 and gain.estimate == 0 and costs[rival] >= 0  # it changed no game
            sums[rival] += -math.inf if idle or math.isnan(gain.estimate) else gain.estimate * games
        rivals = sorted(rivals, key=lambda rival: sums[rival] / played - costs[rival], reverse=True)[: RIVALS >> number]
    best = rivals[0]
    doubt = 0 if costs[best] < 0 else SURE_ENOUGH * gains[best].se
    return best if gains[best].estimate > costs[best] and sums[best] / played - doubt > costs[best] else holder
