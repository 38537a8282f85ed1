"""Practice: the `learned` seats of a table play batches of games, and their weights move after each."""

import os
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.engine.compiler.blocks import ONE
from unosim.engine.compiler.records import as_numpy, blank, build_of, kept_with
from unosim.engine.learning.layout import PASSING, Aspect, Learner, Moment, Subject, Weights
from unosim.engine.learning.practice import GameQueue, play_and_learn
from unosim.engine.tallies.sheet import Sheet
from unosim.run.askers import EIGHTH, is_interpreted, raise_failure
from unosim.run.chunk import Order, play_chunk, table_for
from unosim.run.job import Job
from unosim.run.machine_code import engine, engine_for
from unosim.run.tally import Integers
from unosim.strategy.behaviour import Decider
from unosim.strategy.lineup import Lineup
from unosim.strategy.policy import CLASSES, WEIGHTS, Policy, Practice, classes_under, deck_mark
from unosim.strategy.script import DEFAULT_STRATEGY, find_strategy, practises

Progress: TypeAlias = Callable[[int, int], None]
Block: TypeAlias = NDArray[np.int32]

BATCH = 250  # games of one learner's seat
MIN_GAMES_A_THREAD = 8
RATE, CRITIC_RATE, CURIOSITY = 0.02, 0.004, 0.002  # at the start; they fall as practice goes on
DECAY, SQUARES_DECAY, EPSILON = 0.9, 0.99, 1e-5 * BATCH * ONE  # Adam's
TINY = 1e-10  # keeps its averages from subnormal numbers, which are slow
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


class _Adam:
    """It moves one block of the weights up its gradient, in steps that every processor rounds alike."""

    def __init__(self, weights: Block) -> None:
        self.weights, self.has_moved = weights.astype(np.float32), True
        self._mean, self._square = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self._mean_mass = self._square_mass = 0.0

    def step(self, gradients: list[Block], rate: float) -> None:
        slope = reduce(np.add, gradients).astype(np.float32)
        self._mean = DECAY * self._mean + (slope + TINY)
        self._square = SQUARES_DECAY * self._square + (slope * slope + TINY)
        self._mean_mass, self._square_mass = DECAY * self._mean_mass + 1, SQUARES_DECAY * self._square_mass + 1
        spread = np.sqrt(self._square * (1 / self._square_mass)) + EPSILON
        self.weights += self._mean * (rate * ONE / self._mean_mass) / spread


class _Pupil:
    """One thread's table."""

    def __init__(self, job: Job, turn_limit: int, games: GameQueue) -> None:
        self.table = table = table_for(job)
        table.seed, table.turn_limit = ~job.seed, turn_limit  # no run has a seed below 0
        table.rules.play_to_last_place = False  # the first seat out wins, so the rest would teach nothing
        self.learner: Learner = kept_with(table)[Practice.AT_THE_TABLE]
        self.learner.practises = True
        self.sheet, self.won = blank(Sheet, build_of(table)), 0
        self.weights, self.gradients = _blocks(self.learner.weights), _blocks(self.learner.gradient)
        play = engine(build_of(table), play_and_learn, "the learner's practice")
        self._play = partial(play, table, self.sheet, self.learner, games, engine_for(table).address)

    def play(self, optimisers: list[_Adam], curiosity: float) -> None:
        for block, optimiser in enumerate(optimisers):
            if optimiser.has_moved:
                self.weights[block][:], self.gradients[block][:] = optimiser.weights, 0
        self.learner.curiosity = round(curiosity * ONE)
        self.won += self._play()
        raise_failure(self.table, "a practice game")


def _blocks(weights: Weights) -> list[Block]:
    """Each subject's weights come first, and then the critic's."""
    return [as_numpy(block, np.int32) for block in (*weights.scorings, weights.critic)]


def _batch(job: Job) -> int:
    return BATCH // sum(map(practises, job.lineup.strategies))


def most_games(job: Job) -> int:
    """Return the games that practice plays, unless they cost too much."""
    return MAX_BATCHES * _batch(job)


def practise(job: Job, threads: int, games: int | None = None, progress: Progress | None = None) -> Policy:
    """Return the policy that the job's `learned` seats come to. Its `games` are 0 if no game could be finished."""
    rules, names = job.rule_set.rules, ", ".join(strategy.name for strategy in job.lineup.strategies)
    policy = Policy(deck_mark(rules.deck), classes_under(rules), bytes(WEIGHTS), f"{job.rule_set.name}, with {names}")
    batch, last, queue = _batch(job), games or most_games(job), blank(GameQueue)
    threads = 1 if is_interpreted(job) else min(threads, os.cpu_count() or 1, batch // MIN_GAMES_A_THREAD)
    casual_work, casual_turns = _casual_game(job)
    turn_limit = min(rules.limits_turns, max(MIN_TURN_LIMIT, 10 * casual_turns))
    pupils = [_Pupil(replace(job, policy=policy), turn_limit, queue) for _ in range(threads)]
    optimisers = [_Adam(block) for block in _first_weights(job.seed)]
    budget, played, done = CASUAL_GAMES * min(casual_work, MAX_CASUAL_WORK), 0, 0.0
    with ThreadPoolExecutor(threads, "unosim") as pool:
        try:
            while done < 1:
                queue.next, queue.end = played, min(played + batch, last)
                _play_batch(pool, pupils, optimisers, 1 - done)
                work, won = sum(pupil.sheet.work for pupil in pupils), sum(pupil.won for pupil in pupils)
                if not won and work > HOPELESS:
                    break
                played, decisions = queue.end, sum(pupil.learner.decisions for pupil in pupils)
                cost = COST_OF_WORK * work + COST_OF_DECISION * decisions + COST_OF_BATCH * played / batch
                done = max(played / last, 0 if games else cost / budget)
                if progress:
                    progress(played, round(played / min(done, 1)))
        finally:
            for pupil in pupils:
                pupil.table.turn_limit = 0  # so that Ctrl-C waits for no game
    weights = np.concatenate([optimisers[subject].weights for subject in Subject])
    eighths = np.round(weights / EIGHTH).clip(-127, 127).astype(np.int8)
    policy = replace(policy, weights=eighths.tobytes(), games=won)
    offered, laid = count_habits(replace(job, policy=policy), Practice.AT_THE_TABLE, STALLING_WORK)
    return replace(policy, stalling=float(laid[ON_A_TURN, PASSING] / max(1, offered[ON_A_TURN, PASSING])))


def count_habits(job: Job, decider: Decider, work: int) -> tuple[Integers, Integers]:
    """Count, by situation row and class, the turns on which a policy could lay a card, and those on which it did."""
    table = table_for(job)
    learner: Learner = kept_with(table)[decider]
    learner.counts_habits = True
    engine_for(table)(table, blank(Sheet, build_of(table)), 0, work, work)
    raise_failure(table, "a practice game")
    return np.array(learner.offered, np.int64), np.array(learner.laid, np.int64)


def _play_batch(pool: ThreadPoolExecutor, pupils: list[_Pupil], optimisers: list[_Adam], left: float) -> None:
    """`left` is the share of the practice that is still to come."""
    under_way = [pool.submit(pupil.play, optimisers, CURIOSITY * left) for pupil in pupils[1:]]
    pupils[0].play(optimisers, CURIOSITY * left)
    for future in under_way:
        future.result()
    *scorings, critic = optimisers
    critic.step([pupil.gradients[-1] for pupil in pupils], CRITIC_RATE * (0.1 + 0.9 * left))
    for subject, scoring in enumerate(scorings):  # most tables never ask about most subjects
        asked = [pupil.gradients[subject] for pupil in pupils if pupil.learner.was_asked[subject]]
        scoring.has_moved = bool(asked)
        if asked:
            scoring.step(asked, RATE * left)


def _first_weights(seed: int) -> list[Block]:
    weights, chance = blank(Weights), random.Random(seed)
    for moment in Moment:
        weights.scorings[Subject.CARD].classes_by_row[Aspect.MOMENT + moment][PASSING] = FIRST_PASSING * ONE
    for top in range(CLASSES):  # a challenge usually fails
        weights.scorings[Subject.ACCUSED].classes_by_row[Aspect.MOMENT + top][PASSING] = -FIRST_PASSING * ONE
    *scorings, critic = _blocks(weights)
    critic[:] = [round((chance.random() - 0.5) * ONE / 5) for _ in critic]
    return [*scorings, critic]


def _casual_game(job: Job) -> tuple[float, int]:
    """Measure the work and the turns of a usual game among casual players."""
    casual = Job(job.rule_set, Lineup("", (find_strategy(DEFAULT_STRATEGY),) * job.players), 0)
    chunk = play_chunk(Order(casual, 0, 1000, 1_000_000))
    return chunk.work / chunk.end, chunk.tally.total("turns") // max(1, chunk.tally.total("won"))
