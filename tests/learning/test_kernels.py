"""A learner's kernels: they read no hidden card, and do in Python, which checks bounds, what they do compiled."""

import ctypes
import random
from dataclasses import replace

import numpy as np
import pytest

from tests.engine.random_jobs import job_of, random_job
from tests.engine.tabletop import hands_on, rearrange_own_backs, rearrange_unseen
from tests.strategy.test_hidden_cards import RULES, TWO_SIDED
from unosim.engine.compiler.records import Build, as_numpy, blank, build_of, kept_with, struct_of
from unosim.engine.learning.deciding import decide
from unosim.engine.learning.layout import Scoring, Subject
from unosim.engine.learning.practice import GameQueue, play_and_learn
from unosim.engine.table.deck_setup import build_for
from unosim.engine.table.layout import Freedom
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.setup import seat_asker
from unosim.engine.tallies.sheet import Sheet
from unosim.run.chunk import WatchedGame, table_for
from unosim.run.machine_code import engine, engine_for
from unosim.strategy.language import Decision
from unosim.strategy.policy import WEIGHTS, Policy, Practice, classes_under, deck_mark
from unosim.strategy.script import find_strategy


def with_random_weights(job):
    rules, weights = job.rule_set.rules, np.random.default_rng(0).integers(-4, 5, WEIGHTS, np.int8)
    lineup = replace(job.lineup, strategies=(find_strategy("learned"),) * job.players)
    return replace(job, lineup=lineup, policy=Policy(deck_mark(rules.deck), classes_under(rules), weights.tobytes()))


def test_a_file_has_a_byte_for_each_weight():
    assert len(Subject) * ctypes.sizeof(struct_of(Scoring, Build.SMALL)) == 4 * WEIGHTS


def scores(table, seat):
    """Of every kind of option that the seat could be asked about."""
    learner, question, found = kept_with(table)[Practice.AT_THE_TABLE], table.question, []
    others = table.seated & ~(1 << seat)
    asked = {Decision.PLAY: table.hands[seat].cards, Decision.NAME_COLOUR: side_in_play(table).colour_marks}
    for decision, options in (asked | {Decision.TARGET: others, Decision.CHALLENGE: others}).items():
        question.seat, question.decision, question.options = seat, decision, options
        question.freedom, question.may_pass = Freedom.MAY_DECLINE, True
        decide(table, learner)
        found.append([option.score for option in learner.options[: learner.steps[0].end_option]])
    return found


@pytest.mark.parametrize("rules", [{"extends": RULES}, TWO_SIDED])
def test_scores_stay_the_same_with_the_unseen_cards_rearranged(rules):
    chance, moved = random.Random(0), 0
    for turns in range(3, 40):
        table = WatchedGame(with_random_weights(job_of(rules | {"limits.turns": turns}, "casual", 4)), turns).table
        seat, hands = table.to_play, hands_on(table)
        before = scores(table, seat)
        rearrange_unseen(table, seat, chance)
        if len(table.sides) > 1:
            rearrange_own_backs(table, seat, chance)
        moved += hands_on(table) != hands
        assert scores(table, seat) == before
    assert moved > 20


def gradient(job, is_compiled):
    table = table_for(job)
    learner, build = kept_with(table)[Practice.AT_THE_TABLE], build_of(table)
    learner.practises, learner.curiosity, table.turn_limit = True, 100, 25
    as_numpy(learner.weights.critic, np.int32)[:] = np.random.default_rng(1).integers(-9000, 9000, 1 << 16)[
        : ctypes.sizeof(learner.weights.critic) // 4
    ]
    in_python = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)(lambda *_: decide(table, learner))
    for player in () if is_compiled else range(job.players):
        for decision in Decision:
            seat_asker(table, player, decision, ctypes.cast(in_python, ctypes.c_void_p).value, 0)
    play = engine(build, play_and_learn, "the learner's practice") if is_compiled else play_and_learn
    games = blank(GameQueue)
    games.end = 1
    play(table, blank(Sheet, build), learner, games, engine_for(table).address)
    asked = {subject for subject in Subject if learner.was_asked[subject]}
    return asked, as_numpy(learner.gradient, np.int32).tobytes()


@pytest.mark.filterwarnings("error")  # an exception in a callback is only a warning
def test_practice_in_python_teaches_the_same_under_random_rules():
    jobs = (job for job in map(random_job, range(120)) if build_for(job.rule_set.rules.deck) == Build.SMALL)
    subjects = set()
    for job in map(with_random_weights, jobs):
        compiled = gradient(job, True)
        assert gradient(job, False) == compiled
        subjects |= compiled[0]
    assert len(subjects) >= len(Subject) - 1
