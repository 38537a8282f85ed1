"""Practice: the `learned` seats of a table play batches of games, and their weights move after each."""

import itertools
import os
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.engine.compiler.records import as_numpy, blank, build_of, kept_with
from unosim.engine.compiler.vectors import ONE
from unosim.engine.learning.layout import PASSING, Aspect, Learner, Moment, Subject, Weights
from unosim.engine.learning.practice import play_and_learn
from unosim.engine.tallies.sheet import Sheet
from unosim.run.adam import Adam
from unosim.run.chunk import Order, play_chunk, table_for
from unosim.run.functions import is_interpreted, raise_failure
from unosim.run.job import Job
from unosim.run.learners import EIGHTH
from unosim.run.machine_code import engine
from unosim.run.tally import Integers
from unosim.strategy.behaviour import Decider
from unosim.strategy.lineup import Lineup
from unosim.strategy.policy import CLASSES, WEIGHTS, Policy, Practice, classes_under, deck_mark
from unosim.strategy.script import DEFAULT_STRATEGY, find_strategy, practises

Progress: TypeAlias = Callable[[int, int], None]

BATCH = 250  # games of one learner's seat
MIN_GAMES_A_THREAD = 8
RATE, CRITIC_RATE, CURIOSITY = 0.02, 0.004, 0.002  # at the start; they fall as practice goes on
FIRST_PASSING = -2  # the score that passing starts with, or early games would never end
MIN_TURN_LIMIT = 1000
STALLING_WORK = 500_000  # turns and cards that are watched to see how often it draws on purpose
ON_A_TURN = Aspect.MOMENT + Moment.TURN
HOPELESS = 5_000_000  # turns and cards without a won game, after which practice gives up

# Unless it is given a number of games, practice ends at this many batches, or when it has cost so many casual games.
MAX_BATCHES = 4000
CASUAL_GAMES = 11_000_000
MAX_CASUAL_WORK = 400  # for one game, so that rules with very long games do not take hours
# Costs are counted and never timed, so practice is the same on every machine. The unit is a casual turn or card.
COST_OF_WORK, COST_OF_DECISION, COST_OF_BATCH = 2.5, 45, 25_000


class _Pupil:
    """One thread's table."""

    def __init__(self, job: Job, turn_limit: int) -> None:
        self.table = table_for(job)
        self.table.seed, self.table.turn_limit = ~job.seed, turn_limit  # no run has a seed below 0
        self.table.rules.play_to_last_place = False  # the first seat out wins, so the rest would teach nothing
        self.learner: Learner = kept_with(self.table)[Practice.AT_THE_TABLE]
        self.learner.practises = True
        self.sheet, self.won = blank(Sheet, build_of(self.table)), 0
        self.weights, self.gradients = _blocks(self.learner.weights), _blocks(self.learner.gradient)
        self._engine = engine(build_of(self.table)).address
        self._play = engine(build_of(self.table), play_and_learn, "the learner's practice")

    def play(self, games: range, optimisers: dict[int, Adam], curiosity: float) -> None:
        for block, optimiser in optimisers.items():
            self.weights[block][:], self.gradients[block][:] = optimiser.weights, 0
        self.learner.curiosity = round(curiosity * ONE)
        self.won += self._play(self.table, self.sheet, self.learner, self._engine, games.start, games.stop)
        raise_failure(self.table, "a practice game")


def _blocks(weights: Weights) -> list[NDArray[np.int32]]:
    """Each subject's weights come first, and then the critic's."""
    return [as_numpy(block, np.int32) for block in (*weights.scorings, weights.critic)]


def _batch(job: Job) -> int:
    return BATCH // sum(map(practises, job.lineup.strategies))


def most_games(job: Job) -> int:
    """Return the games that practice plays, unless they cost too much."""
    return MAX_BATCHES * _batch(job)


def practise(job: Job, threads: int, games: int | None = None, progress: Progress | None = None) -> Policy:
    """Return the policy that the job's `learned` seats come to. Its `games` are 0 if no game could be finished."""
    rules = job.rule_set.rules
    policy = Policy(deck_mark(rules.deck), classes_under(rules), bytes(WEIGHTS), _in_words(job))
    batch, threads = _batch(job), 1 if is_interpreted(job) else min(threads, os.cpu_count() or 1)
    casual_work, casual_turns = _casual_game(job)
    turn_limit = min(rules.limits_turns, max(MIN_TURN_LIMIT, 10 * casual_turns))
    pupils = [_Pupil(replace(job, policy=policy), turn_limit) for _ in range(min(threads, batch // MIN_GAMES_A_THREAD))]
    optimisers, budget = _first_weights(pupils[0], job.seed), CASUAL_GAMES * min(casual_work, MAX_CASUAL_WORK)
    played, done = 0, 0.0
    with ThreadPoolExecutor(len(pupils), "unosim") as pool:
        try:
            while done < 1:
                size = batch if games is None else min(batch, games - played)
                _play_batch(pool, pupils, range(played, played + size), optimisers, 1 - done)
                played += size
                work, won = sum(pupil.sheet.work for pupil in pupils), sum(pupil.won for pupil in pupils)
                if not won and work > HOPELESS:
                    break
                cost = COST_OF_WORK * work + COST_OF_DECISION * sum(pupil.learner.decisions for pupil in pupils)
                by_cost = (cost + COST_OF_BATCH * played / batch) / budget
                done = played / games if games else max(played / most_games(job), by_cost)
                if progress:
                    progress(played, round(played / min(done, 1)))
        finally:
            for pupil in pupils:
                pupil.table.turn_limit = 0  # so that Ctrl-C waits for no game
    scorings = [optimisers[block].weights if block in optimisers else pupils[0].weights[block] for block in Subject]
    eighths = np.round(np.concatenate(scorings) / EIGHTH).clip(-127, 127).astype(np.int8)
    policy = replace(policy, weights=eighths.tobytes(), games=won)
    offered, laid = count_habits(replace(job, policy=policy), Practice.AT_THE_TABLE, STALLING_WORK)
    return replace(policy, stalling=float(laid[ON_A_TURN, PASSING] / max(1, offered[ON_A_TURN, PASSING])))


def count_habits(job: Job, decider: Decider, work: int) -> tuple[Integers, Integers]:
    """Count, by situation row and class, the turns on which a policy could lay a card, and those on which it did."""
    table = table_for(job)
    learner: Learner = kept_with(table)[decider]
    learner.counts_habits = True
    engine(build_of(table))(table, blank(Sheet, build_of(table)), 0, work, work)
    raise_failure(table, "a practice game")
    offered, laid = (as_numpy(counts, np.int32).reshape(-1, CLASSES) for counts in (learner.offered, learner.laid))
    return offered.astype(np.int64), laid.astype(np.int64)


def _play_batch(
    pool: ThreadPoolExecutor, pupils: list[_Pupil], games: range, optimisers: dict[int, Adam], left: float
) -> None:
    """`left` is the share of the practice that is still to come."""
    cuts = [games.start + len(games) * part // len(pupils) for part in range(len(pupils) + 1)]
    own, *others = zip(pupils, itertools.starmap(range, itertools.pairwise(cuts)), strict=True)
    under_way = [pool.submit(pupil.play, part, optimisers, CURIOSITY * left) for pupil, part in others]
    own[0].play(own[1], optimisers, CURIOSITY * left)
    for future in under_way:
        future.result()
    for subject in Subject:  # most tables never ask about most subjects, and those would only cost time
        if subject not in optimisers and any(pupil.learner.subjects >> subject & 1 for pupil in pupils):
            optimisers[subject] = _optimiser(pupils[0].weights[subject])
    for block, optimiser in optimisers.items():
        rate = RATE * left if block < len(Subject) else CRITIC_RATE * (0.1 + 0.9 * left)
        optimiser.step(sum((pupil.gradients[block] for pupil in pupils[1:]), pupils[0].gradients[block]), rate * ONE)


def _first_weights(pupil: _Pupil, seed: int) -> dict[int, Adam]:
    """Return the optimisers of the blocks that do not start at 0."""
    scorings, critic, chance = pupil.learner.weights.scorings, pupil.weights[-1], random.Random(seed)
    for moment in Moment:
        scorings[Subject.CARD].classes_by_row[Aspect.MOMENT + moment][PASSING] = FIRST_PASSING * ONE
    for top in range(CLASSES):  # a challenge usually fails
        scorings[Subject.ACCUSED].classes_by_row[Aspect.MOMENT + top][PASSING] = -FIRST_PASSING * ONE
    critic[:] = [round((chance.random() - 0.5) * ONE / 5) for _ in critic]
    return {block: _optimiser(pupil.weights[block]) for block in (Subject.CARD, Subject.ACCUSED, len(Subject))}


def _optimiser(weights: NDArray[np.int32]) -> Adam:
    return Adam(weights, 1e-5 * BATCH * ONE)


def _casual_game(job: Job) -> tuple[float, int]:
    """Measure the work and the turns of a usual game among casual players."""
    casual = Job(job.rule_set, Lineup("", (find_strategy(DEFAULT_STRATEGY),) * job.players), 0)
    chunk = play_chunk(Order(casual, 0, 1000, 1_000_000))
    return chunk.work / chunk.end, chunk.tally.total("turns") // max(1, chunk.tally.total("won"))


def _in_words(job: Job) -> str:
    return f"{job.rule_set.name}, with {', '.join(strategy.name for strategy in job.lineup.strategies)}"
