"""No script can see a hidden card."""

import random

import pytest

from tests.engine.random_jobs import job_of
from tests.engine.tabletop import (
    Tabletop,
    decisions_at,
    hands_on,
    rearrange_own_backs,
    rearrange_unseen,
    remembered,
    shown_to,
)
from unosim import Strategy
from unosim.cards.conditions import YES_OR_NO_FACTS
from unosim.rules.conditions import FACTS
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import OPTIONS, WORDS, Decision
from unosim.strategy.script import built_in_strategies, find_strategy

RULES = "official+stacking+partners+seven-zero+wild-choices+deck.wild=12+deck.wild4=12+deck.shuffle_hands=1"
TWO_SIDED = {
    "extends": "flip+stacking+knockout.cards=12",
    "cards.gift": {"does": ["give 2 to chosen", "others discard 1 any"]},
    "deck.gift": 3,
    "back.gift": 3,
}


def one_for_each_word():
    for word in sorted({word for words in WORDS.values() for word in words}):
        keys = {it.name.lower(): [f"avoid {word}"] for it in Decision if word in WORDS[OPTIONS[it]]}
        yield Strategy(word, **{"wild": [], "challenge": []} | keys)
    for name, fact in FACTS.items():
        yield Strategy(name, wild=[], play=[f"avoid number if {name}" + " > 4" * (fact not in YES_OR_NO_FACTS)])
        if name.endswith("backs"):  # few hands have five such
            yield Strategy(f"any {name}", play=[f"avoid number if {name} > 0"])


SCRIPTS = [*one_for_each_word(), *map(find_strategy, built_in_strategies())]


def tables_in_mid_game(script):
    for rules in ({"extends": RULES}, TWO_SIDED):
        job = job_of(rules | {"limits.turns": 30}, script, 4)
        yield from (WatchedGame(job, turns).table_before(turns + 1) for turns in range(3, 30, 4))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_decisions_stay_the_same_with_the_unseen_cards_rearranged(script):
    chance, moved = random.Random(0), 0
    for table in tables_in_mid_game(script):
        seat, hands = chance.randrange(4), hands_on(table)
        decisions = decisions_at(table, seat)
        rearrange_unseen(table, seat, chance)
        if len(table.sides) > 1:
            rearrange_own_backs(table, seat, chance)
        moved += hands_on(table) != hands
        assert decisions_at(table, seat) == decisions
    assert moved


def test_what_is_remembered_does_not_depend_on_hidden_cards():
    def after_the_same_plays(hands, stock):
        table = Tabletop("tang", hands, "r5", stock=stock, play="expert")
        table.turn(6)
        return remembered(table._table)

    hidden = after_the_same_plays("r1 r+2 g3 g4 | b7 b8 b9 | r2 y6 y7", "y9*30")
    assert hidden == after_the_same_plays("r1 r+2 b3 y4 | g7 y8 g9 | r2 b6 g7", "b8*30")


@pytest.mark.parametrize("flips", [False, True])
def test_nor_on_the_backs_of_the_cards_that_were_laid(flips):
    def after_the_same_plays(back):
        third = "r.flip" if flips else "r3"
        table = Tabletop("flip", f"r1/{back} g3 | r2/{back} b8 | {third}/{back} y7", "r5/t1", play="expert")
        table.turn(3)
        return remembered(table._table)

    assert after_the_same_plays("o2") == after_the_same_plays("t.draw5")


def test_a_card_that_a_seat_knows_of_is_really_there():
    known = 0
    for table in tables_in_mid_game(Strategy("nosy", play=["avoid next_holds"], wild=[], challenge=[])):
        for seat in range(4):
            for shown, hand in zip(shown_to(table, seat), hands_on(table), strict=True):
                assert shown <= set(hand)
                known += len(shown)
    assert known
