"""How would somebody play who knows these rules?"""

import json

from unosim.errors import InputError, notify
from unosim.experiments.playing import execute
from unosim.request.arguments import Progress, Request, RulesLike, Setup
from unosim.request.jobs import idle_notices
from unosim.request.options import AnyPath, Count, Players, read_threads
from unosim.results.runs import Learning
from unosim.rules.expression import DEFAULT_BASE
from unosim.rules.seats import USUAL_PLAYERS
from unosim.run.job import duel
from unosim.run.practice import practise
from unosim.run.practised import cannot_practise, check_decks, practice_table
from unosim.store.output_file import MARK, OutputFile
from unosim.strategy.policy import policy_content
from unosim.strategy.script import DEFAULT_STRATEGY, LEARNED, StrategyLike, find_strategy, playing_by
from unosim.summaries.practised import watch_habits

MIN_TEST_GAMES, MAX_TEST_GAMES = 2_000, 200_000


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
    policy = practise(seated, read_threads(threads), None if games is None else request.count, progress)
    if not policy.games:
        raise InputError(cannot_practise(table))
    if file:
        with file.writing() as stream:
            stream.write(json.dumps(policy_content(policy) | {"made_by": MARK}, indent=2).encode() + b"\n")
    player = playing_by(policy, str(file.path) if file else "practised")
    # One that has met only itself may do badly among others, so that is shown too.
    fields = [player, find_strategy(DEFAULT_STRATEGY)] if opponents == pupil else [opponents]
    jobs = [duel(table, entrant, others) for entrant in (player, find_strategy("expert")) for others in fields]
    request.count = min(max(request.count, MIN_TEST_GAMES), MAX_TEST_GAMES)
    return Learning(execute(request.plan("learn", jobs, watch_habits(jobs[0])), Setup(threads, progress=progress)))
