"""The hook by which the engine asks a player that is no script."""

import ctypes
import random

import pytest

from tests.engine.random_jobs import random_job
from unosim.engine.compiler.records import blank, build_of
from unosim.engine.table.layout import Freedom
from unosim.engine.table.setup import seat_asker
from unosim.engine.table.sizes import NO_CARD
from unosim.engine.tallies.sheet import Sheet
from unosim.run.chunk import table_for
from unosim.run.machine_code import engine_for
from unosim.strategy.language import Decision


@pytest.fixture(scope="module")
def questions():
    """Each is (decision, freedom, options, may pass, whose argument came, who sits there), under random rules."""
    asked, chance = [], random.Random(0)

    @ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)
    def answer(_, player):
        question = table.question
        options = [member for member in range(128) if question.options >> member & 1]
        sitter = table.player_at[question.seat]
        asked.append((question.decision, question.freedom, len(options), question.may_pass, player, sitter))
        return chance.choice(options + [NO_CARD] * question.may_pass)

    for seed in range(100):
        table = table_for(random_job(seed))
        for player in range(table.players):
            for decision in Decision:
                seat_asker(table, player, decision, ctypes.cast(answer, ctypes.c_void_p).value, player)
        engine_for(table)(table, blank(Sheet, build_of(table)), 0, 2, 10**6)
    return asked


def test_every_decision_reaches_the_asker_of_the_player_in_that_seat(questions):
    assert {decision for decision, *_ in questions} == set(Decision)
    assert all(player == sitter for *_, player, sitter in questions)


def test_nobody_is_asked_without_a_choice(questions):
    assert min(options + may_pass for _, _, options, may_pass, *_ in questions) == 2


def test_a_set_is_asked_for_one_member_at_a_time(questions):
    of_sets = [row for row in questions if row[0] == Decision.CHALLENGE or row[1] == Freedom.TAKES_ALL]
    assert {options for _, _, options, *_ in of_sets} == {1}
