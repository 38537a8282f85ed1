"""The referee is only worth its word if it objects to what is wrong."""

import contextlib
import random

import pytest

from tests.engine.audit import unlikely
from tests.engine.random_jobs import careless, job_of
from tests.referee.game import referee
from tests.referee.odds import Odds
from tests.referee.stream import Objection
from unosim.engine.table.events import EventKind
from unosim.rules.expression import parse_rules
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import Slip
from unosim.strategy.script import Strategy, find_strategy

SHORT = "deal.cards=4+limits.turns=80"
EVERYTHING = (
    f"official+{SHORT}+stacking+jump-in+sum-jump+seven-zero+wild-choices+deck.wild4=12+deck.shuffle_hands=3"
    "+deck.colours=2+draw-to-match+fines.advice=30"
)
NEW_CARDS = (
    f"flip+{SHORT}+knockout.cards=8+deck.shield=4+deck.mirror=4+deck.discard_all=1+back.mirror=4+back.discard_all=2"
)
BRANCHING = {
    "extends": SHORT,
    "cards.odd": {"does": ["roll take 1 from chosen or next draws 0-2"], "when_drawn": ["self draws 1"]},
    "deck.odd": 5,
}
HESITANT = Strategy("hesitant", play=["hold any if chance < 30"])


def games(rules, strategy, count=60):
    job = job_of(rules, strategy, 4)
    return job, (list(WatchedGame(job, number).events()) for number in range(count))


def objects(rules, strategies, events):
    try:
        referee(rules, strategies, events)
    except Objection:
        return True
    return False


@pytest.fixture(scope="module")
def eventful():
    """Games, each with its job."""
    script = careless(0.01, "advice", "false_jump", extends="random", wild=[])
    runs = [games(EVERYTHING, script), games(NEW_CARDS, script), games(BRANCHING, script, 10)]
    return [(job, events) for job, played in runs for events in played]


TAMPERINGS = {
    "left out": lambda event: [],
    "told twice": lambda event: [event, event],
    "of another seat": lambda event: [event._replace(seat=(event.seat + 1) % 4)],
    "with another card": lambda event: [event._replace(card=121)],  # no deck has so many kinds
    "with another number": lambda event: [event._replace(number=event.number + 5)],
}
NOTHING_TO_CHANGE = {
    "of another seat": {EventKind.TURNED_UP, EventKind.PUT_BACK, EventKind.RESHUFFLED, EventKind.NOTHING_TO_DRAW},
    "with another card": {
        *(
            EventKind.TURN,
            EventKind.NAMED,
            EventKind.RESHUFFLED,
            EventKind.NOTHING_TO_DRAW,
            EventKind.SWAPPED_HANDS,
            EventKind.PASSED_HANDS,
        ),
        *(EventKind.SHUFFLED_HANDS, EventKind.PEEKED, EventKind.SLIPPED, EventKind.WENT_OUT),
        *(EventKind.KNOCKED_OUT, EventKind.BLOCKED, EventKind.TARGETED, EventKind.ROLLED),
    },
    "with another number": {
        *(
            EventKind.DEALT,
            EventKind.TURNED_UP,
            EventKind.PUT_BACK,
            EventKind.TURN,
            EventKind.DREW,
            EventKind.NOTHING_TO_DRAW,
        ),
        *(EventKind.PASSED_HANDS, EventKind.SHUFFLED_HANDS, EventKind.DISCARDED, EventKind.FLIPPED),
        EventKind.REVEALED,
    },
}


# HOLDS only lists a hand, and the referee's games are recorded without it.
@pytest.mark.parametrize("kind", [kind for kind in EventKind if kind != EventKind.HOLDS], ids=lambda kind: kind.name)
def test_it_objects_to_a_tampered_event(eventful, kind):
    places = [
        (job, events, place) for job, events in eventful for place, event in enumerate(events) if event.kind == kind
    ]
    if kind == EventKind.CHALLENGED:  # challenging one seat fewer can be just as legal, and end the same way
        places = [
            (job, events, at) for job, events, at in places if kind not in (events[at - 1].kind, events[at + 1].kind)
        ]
    for job, events, place in random.Random(0).sample(places, 2):
        truth = referee(job.rule_set.rules, job.lineup.strategies, events)
        for name, tamper in TAMPERINGS.items():
            if kind not in NOTHING_TO_CHANGE.get(name, ()):
                tampered = [*events[:place], *tamper(events[place]), *events[place + 1 :]]
                # A card more or fewer can leave a legal game, but then it has other counts.
                with contextlib.suppress(Objection):
                    assert referee(job.rule_set.rules, job.lineup.strategies, tampered).metrics != truth.metrics, name
                    assert kind in (EventKind.DREW, EventKind.LAID), name


@pytest.mark.parametrize(
    ("base", "change"),
    [
        *(("tang", change) for change in ("jump.identical=true", "jump.pairs=true", "sum-jump", "same-number")),
        *(("tang", change) for change in ("seven-zero", "last-place", "finish-on-number", "draw-to-match")),
        *(("tang", f"{key}=false") for key in ("stack.draw2", "stack.deflect", "penalty.ends_turn")),
        *(("deck.wild4=20", change) for change in ("no-bluffing", "wild4-on-draw2", "stack.wild4=false")),
        ("deck.wild4=20", "start.wild4=discard"),
        ("deck.wild4=20+stack.draw2_on_wild4=always", "stack.draw2_on_wild4=named-colour"),
        ("deck.draw2=6", "penalty.then_colour_only=false"),
        ("deck.wild=20", "start.card=official"),
        ("deck.colours=1+deck.highest_number=2", "draw.empty_stock=void"),
        ("tang", "draw.play_drawn=never"),
        ("last-place", "two-player"),
        ("sum-jump", "jump.sum=any-colour"),
        ("sum-jump", "jump.sum_only_to_win=true"),
        ("limits.turns=5", "limits.turns=6"),
        ("deck.wild=20", "start.wild=discard"),
        ("deck.wild=20", "play.black_on_black=false"),
        ("deck.skip=9", "start.card=ignore"),
        ("draw-to-match", "draw.limit=2"),
        ("deck.draw1=4", "stack.any_colour=true"),
        ("deck.draw1=4", "stack.rising=true"),
        ("deck.draw2=6", "stack.limit=4"),
        ("knockout.cards=7", "knockout.cards=8"),
        ("deck.wild=20", "cards.wild.may_finish=false"),
        ("deck.wild4=20+no-bluffing", "cards.wild4.restricted=false"),
        *(
            ("deck.wild4=20+deck.wild=20+challenge", f"wild4.guilt={guilt}")
            for guilt in ("colour-or-wild", "any-match")
        ),
        ("flip+deal.cards=2", "play.last_card_flips=true"),
    ],
)
def test_it_objects_to_games_played_by_other_rules(base, change):
    both = [f"{SHORT}+{base}", f"{SHORT}+{base}+{change}"]
    for played_by, judged_by in (both, both[::-1]):
        job, played = games(played_by, "random")
        assert any(objects(parse_rules(judged_by).rules, job.lineup.strategies, events) for events in played)


@pytest.mark.parametrize(
    "decisions",
    [
        {"play": ["hold number"], "play_drawn": [], "answer": [], "jump": []},
        {"play": []},
        {"play_drawn": ["hold any"]},
        {"answer": ["hold any"]},
        {"jump": ["hold action"]},
        {"jump": ["hold zero"]},
        {"name_colour": []},
        {"target": []},
        {"challenge": []},
        {"wild": []},
    ],
    ids=str,
)
def test_it_objects_to_a_baseline_that_plays_otherwise(decisions):
    job, played = games(f"{EVERYTHING}+limits.turns=40", Strategy("impostor", **decisions))
    assert any(objects(job.rule_set.rules, [find_strategy("casual")] * 4, events) for events in played)


@pytest.mark.parametrize("slip", Slip, ids=lambda slip: slip.name)
@pytest.mark.parametrize("claimed", [0, 1])
def test_it_objects_to_a_slip_that_should_or_should_not_have_happened(slip, claimed):
    def script(rate):
        return Strategy("careless", extends=HESITANT, slips={"missed_uno": 0.5} | {slip.name.lower(): rate})

    job, played = games(f"tang+{SHORT}+sum-jump+misplay-fine+five-seconds", script(0.5))
    assert any(objects(job.rule_set.rules, [script(claimed)] * 4, events) for events in played)


def test_it_objects_to_a_draw_that_was_not_allowed():
    job, played = games(SHORT, HESITANT)
    rules = parse_rules(f"{SHORT}+draw.voluntary=false").rules
    assert any(objects(rules, job.lineup.strategies, events) for events in played)


@pytest.mark.parametrize(
    "both",
    [
        (["skip 2"], ["skip all"]),
        (["block"], ["reflect"]),
        (["penalty until colour"], ["roulette"]),
        (["next draws 1"], ["previous draws 1"]),
        (["others draw 1"], ["all draw 1"]),
        (["fewest_cards draws 1"], ["most_cards draws 1"]),
        (["next draws until number"], ["next draws until coloured"]),
        (["self discards 2 any"], ["self discards all any"]),
        (["give 1 to previous"], ["give 1 to next"]),
        (["reverse", "next draws 1"], ["next draws 1", "reverse"]),
        (["next draws 1-2"], ["next draws 2-3"]),
        (["next draws up to 5"], ["next draws up to 6"]),
        (["next draws 1 for each black"], ["next draws 1 for each number"]),
        (["take 1 from next"], ["take 2 from next"]),
        (["skip if hand < 2"], ["skip if hand <= 2"]),
        (["roll skip or reverse"], ["roll reverse or skip"]),
    ],
    ids=str,
)
def test_it_objects_to_a_card_that_does_something_else(both):
    def rules(does):
        return {"deal.cards": 4, "cards.odd": {"black": True, "does": does}, "deck.odd": 20}

    for played_by, judged_by in (both, both[::-1]):
        job, played = games(rules(played_by), "random")
        assert any(objects(parse_rules(rules(judged_by)).rules, job.lineup.strategies, events) for events in played)


def test_it_objects_to_a_card_whose_back_changes():
    job, played = games(f"flip+{SHORT}", "random", 5)
    for events in played:
        for kind in (EventKind.DEALT, EventKind.LAID):
            place = next(place for place, event in enumerate(events) if event.kind == kind)
            tampered = events[place]._replace(back=events[place].back ^ 1)
            assert objects(job.rule_set.rules, job.lineup.strategies, [*events[:place], tampered, *events[place + 1 :]])


def test_it_notices_loaded_dice():
    odds, (job, played) = Odds(), games(SHORT, "casual", 200)
    for events in played:
        referee(job.rule_set.rules, [find_strategy("random")] * 4, events, odds)
    assert "play: first" in unlikely(odds)
