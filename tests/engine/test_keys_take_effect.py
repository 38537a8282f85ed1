"""No key is ignored: each of its values changes the tally, and in the way that the referee expects."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pytest

from tests.engine.audit import audit_games, audit_matches, played
from tests.engine.random_jobs import careless, job_of
from unosim.rules.keys import KEYS
from unosim.strategy.script import Strategy


@dataclass(frozen=True)
class Case:
    """Where a key matters. Only a number needs its `values` listed."""

    values: tuple = ()
    rules: str = "tang"
    strategy: object = "random"
    matches: bool = False


def numbers(*values, **details):
    return Case(values, **details)


def fined(slip, rules="tang", **decisions):
    return Case((0, 1, 2), rules, careless(0.05, slip, **decisions))


def in_a_match(*values, rules="tang"):
    return Case(values, f"match.target=150+deal.cards=2+{rules}", matches=True)


HESITANT = Strategy("hesitant", play=["hold any if chance < 20"])
ANYWHERE = Case()

CASES = {
    **dict.fromkeys(("deck.zero", "deck.number", "deck.skip", "deck.reverse", "deck.draw2"), numbers(0, 1, 2)),
    **dict.fromkeys(("deck.wild", "deck.wild4", "deck.shuffle_hands", "deck.swap_hands"), numbers(0, 1, 2)),
    "deck.colours": numbers(2, 3, 4),
    "deck.highest_number": numbers(8, 9),
    "deck.copies": numbers(1, 2),
    "deal.cards": numbers(6, 7),
    "start.card": ANYWHERE,
    "start.wild4": Case(rules="deck.wild4=40"),
    "draw.voluntary": Case(strategy=HESITANT),
    "draw.until_playable": ANYWHERE,
    "draw.play_drawn": Case(strategy=HESITANT),
    "draw.empty_stock": ANYWHERE,
    **dict.fromkeys(("stack.draw2", "stack.wild4", "stack.wild4_on_draw2", "stack.draw2_on_wild4"), ANYWHERE),
    **dict.fromkeys(("stack.deflect", "penalty.ends_turn", "penalty.then_colour_only", "wild4.restriction"), ANYWHERE),
    "wild.choices": Case(strategy=Strategy("curious", wild=[])),
    "play.two_player_reverse_skips": Case(rules="last-place"),
    **dict.fromkeys(("play.finish_on_number", "play.seven_zero", "play.same_number", "play.to_last_place"), ANYWHERE),
    **dict.fromkeys(("jump.identical", "jump.pairs", "jump.sum"), ANYWHERE),
    "jump.sum_only_to_win": Case(rules="sum-jump"),
    "teams.size": in_a_match(1, 2),
    **dict.fromkeys(("score.action", "score.black", "score.special"), numbers(0, 33, rules="deck-112")),
    "score.partner_hands": in_a_match(rules="partners"),
    "match.format": in_a_match(rules="match.games=2"),
    "match.target": in_a_match(100, 101),
    "match.games": in_a_match(1, 2, rules="match.format=chips"),
    "match.dealer": in_a_match(),
    "match.reseat_every": in_a_match(0, 1, 2),
    **{f"fines.{slip}": fined(slip) for slip in ("missed_uno", "false_uno", "advice", "misplay", "slow_play")},
    "fines.wrong_card_after_draw": fined("wrong_card_after_draw", play=["hold black if hand > 2"]),
    "fines.false_jump": fined("false_jump", "jump-in"),
    "limits.turns": numbers(50, 51),
    **dict.fromkeys(("pace.deal", "pace.turn", "pace.draw", "pace.reshuffle"), numbers(0, 7)),
}


@pytest.mark.parametrize("name", KEYS)
def test_the_key_takes_effect(name):
    case = CASES[name]
    values = case.values or tuple(KEYS[name].choices) or (False, True)
    rules = [f"{case.rules}+limits.turns=150+{name}={value}" for value in values]
    jobs = [job_of(expression, case.strategy, 4, matches=case.matches) for expression in rules]
    for one, other in combinations([played(job, 2000).tally.batches for job in jobs], 2):
        assert not np.array_equal(one, other)
    for job in jobs:
        (audit_matches if case.matches else audit_games)(job, 1)
