"""The referee follows every word and fact of a script, in games where each comes up, and objects to its opposite."""

import pytest

from tests.engine.audit import unlikely
from tests.engine.random_jobs import job_of
from tests.referee import game
from tests.referee.odds import Odds
from tests.referee.stream import Objection
from unosim.cards.conditions import YES_OR_NO_FACTS
from unosim.rules.conditions import FACTS
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import OPTIONS, WORDS, Decision
from unosim.strategy.script import Strategy

# Hands are shown and moved, seats leave, and the stock runs out.
EVENTFUL = (
    "official+stack-anything+stack.deflect=true+partners+last-place+wild-choices+seven-zero+jump-in+jump.sum=any-colour"
    "+deck.highest_number=3+deck.wild=12+deck.wild4=12+deck.shuffle_hands=1+deck.swap_hands=3+deal.cards=6"
    "+limits.turns=70"
)
CALM = "official+partners+same-number+draw-to-match+deck.wild4=12+limits.turns=70"
TWO_SIDED = (
    "flip+stack-anything+knockout.cards=11+deal.cards=7+deck.flip=4+back.flip=4+deck.discard_all=1+deck.wild6=12"
    "+deck.red.2=8+back.roulette=8+back.wild10=14+limits.turns=50"
)
GAMES = 4


def script(**decisions):
    return Strategy("test", extends="random", **{"wild": [], "play": ["hold any if chance < 10"]} | decisions)


def follow(played_by, claimed, games=GAMES, odds=None):
    jobs = [job_of(rules, played_by, 4) for rules in (EVENTFUL, CALM, TWO_SIDED)]
    for number in range(games):
        for job in jobs:
            game.referee(job.rule_set.rules, [claimed] * 4, WatchedGame(job, number).events(), odds)


def check_line(decision, line, opposite):
    played_by = script(**{decision: [line]})
    follow(played_by, played_by)
    with pytest.raises(Objection):
        follow(played_by, script(**{decision: [opposite]}), games=40)


def words_for(decision):
    return [word for word in WORDS[OPTIONS[Decision[decision.upper()]]] if word not in ("any", "coin")]


@pytest.mark.parametrize(
    ("decision", "word"),
    [
        *((decision, word) for decision in ("play", "name_colour", "wild") for word in words_for(decision)),
        *(("target", word) for word in words_for("target") if word not in ("suspect", "cleared")),
    ],
)
def test_each_word(decision, word):
    check_line(decision, f"prefer {word}", f"avoid {word}")


@pytest.mark.parametrize("word", ["suspect", "cleared", "unseen", "previous"])
def test_each_word_for_whom_to_challenge(word):
    check_line("challenge", f"hold {word}", f"prefer {word}")


@pytest.mark.parametrize("decision", ["play", "play_drawn", "answer", "jump"])
def test_holding_in_each_decision(decision):
    check_line(decision, "hold most_points if hand > 2", "avoid most_points if hand > 2")


def test_giving():
    check_line("give", "prefer longest_colour", "avoid longest_colour")


@pytest.mark.parametrize("fact", [fact for fact in FACTS if fact != "chance" and FACTS[fact] not in YES_OR_NO_FACTS])
def test_each_number_that_a_condition_reads(fact):
    check_line("answer", f"hold any if {fact} == 4", f"hold any if {fact} == 3")


@pytest.mark.parametrize("fact", [fact for fact in FACTS if FACTS[fact] in YES_OR_NO_FACTS])
def test_each_yes_or_no_that_a_condition_reads(fact):
    check_line("play", f"hold any if {fact}", f"hold any if not {fact}")


def test_one_roll_serves_a_whole_decision():
    played_by = script(play=["hold black if chance < 50", "hold coloured if chance >= 50"])
    follow(played_by, played_by)
    with pytest.raises(Objection):  # one that may keep both back is not that script
        follow(script(play=["hold any if chance < 25"]), played_by)


@pytest.mark.parametrize(
    ("decision", "lines", "claimed"),
    [
        ("play", ["hold any if chance < 20"], ["hold any if chance < 50"]),
        ("challenge", ["hold coin"], ["hold coin", "hold coin", "hold coin"]),
    ],
)
def test_dice_have_their_odds(decision, lines, claimed):
    played_by, true_odds, false_odds = script(**{decision: lines}), Odds(), Odds()
    follow(played_by, played_by, 15, true_odds)
    follow(played_by, script(**{decision: claimed}), 15, false_odds)
    assert not unlikely(true_odds)
    assert f"{decision}: declined" in unlikely(false_odds)


def test_a_metric_that_it_does_not_count_is_an_error(monkeypatch):
    monkeypatch.setattr(game, "METRIC_NAMES", (*game.METRIC_NAMES, "sighs"))
    with pytest.raises(NotImplementedError, match="sighs"):
        follow(script(), script())
