"""Each value of each key does what it is meant to: it is seen in the games, and the referee accepts them."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import groupby, pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

import pytest

from tests.engine.audit import audit_games, audit_matches, played, watched
from tests.engine.random_jobs import careless, job_of
from tests.engine.tabletop import seatings_in_match
from tests.key_values import TRIED_WITH, values_to_try
from tests.referee.matches import split_games
from tests.referee.stream import WITH_A_CARD
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.tallies.counts import Cause
from unosim.rules.keys import KEYS
from unosim.strategy.script import Strategy

GAMES = 40
COLOUR_NAMES = ("red", "yellow", "green", "blue", "purple", "orange")


class Case(NamedTuple):
    observe: Callable
    expected: dict
    """What is observed, for each value."""
    rules: str = ""
    seats: tuple = ("random",) * 4
    matches: bool = False


class Play(NamedTuple):
    card: str
    way: Way
    top: str
    colour: str
    hand: Counter
    """What the seat has left."""
    follows_penalty: bool


@cache
def symbol(card):
    return card.split()[-1] if colour(card) else card


@cache
def colour(card):
    return next((name for name in COLOUR_NAMES if card.startswith(f"{name} ")), None)


def games(job):
    """The events of each, with the name of each card in place of its code."""
    name_of = cache(job.rule_set.rules.deck.sides[0].name_of)
    for game in watched(job, GAMES):
        yield [
            Event(kind, seat, name_of(card) if kind in WITH_A_CARD else card, number, back)
            for kind, seat, card, number, back in game
        ]


def first_game(job):
    return next(games(job))


def events(job, *kinds):
    return [event for game in games(job) for event in game if event.kind in kinds]


def neighbours(job, kind):
    """Each event of this kind, with the one after it."""
    return [(event, after) for game in games(job) for event, after in pairwise(game) if event.kind == kind]


def plays(job, *ways):
    """The cards laid, for rules that move no hands."""
    for game in games(job):
        hands, top, current, follows_penalty = [Counter() for _ in range(job.players)], None, None, False
        for event in game:
            if event.kind in (EventKind.DEALT, EventKind.DREW, EventKind.TOOK):
                hands[event.seat][event.card] += 1
                follows_penalty |= event.kind == EventKind.TOOK
            elif event.kind == EventKind.NAMED:
                current = COLOUR_NAMES[event.number]
            elif event.kind in (EventKind.TURNED_UP, EventKind.LAID):
                card = event.card
                if event.kind == EventKind.LAID:
                    hands[event.seat][card] -= 1
                    if not ways or event.number in ways:
                        yield Play(card, event.number, top, current, +hands[event.seat], follows_penalty)
                top, current, follows_penalty = card, colour(card), False


def total(job, column):
    return played(job, GAMES).tally.total(column)


# The deck, the start and a turn

NEVER_PLAYS = Strategy("never plays", play=["hold any"])
KEEPS_DRAWN = Strategy("keeps what it draws", play_drawn=["hold any"])


def deck_case(observe, expected):
    """Players who never play draw the whole stock, and so show every card once."""

    def whole_deck(job):
        shown = takewhile(lambda event: event.kind != EventKind.LAID, first_game(job))
        kinds = (EventKind.DEALT, EventKind.TURNED_UP, EventKind.DREW, EventKind.TOOK)
        return observe(Counter(event.card for event in shown if event.kind in kinds))

    return Case(whole_deck, expected, "draw.empty_stock=void+limits.turns=300", (NEVER_PLAYS,) * 4)


def copies(card):
    return deck_case(lambda deck: deck[card], {0: 0, 1: 1, 3: 3})


def cards_dealt(job):
    return {sum(event.kind == EventKind.DEALT and event.seat == seat for event in first_game(job)) for seat in range(4)}


def first_seats_after_a_reverse(job):
    starts = ([event for event in game if event.kind in (EventKind.TURNED_UP, EventKind.TURN)] for game in games(job))
    return {
        after.seat + 1
        for start in starts
        for event, after in pairwise(start)
        if (event.kind, after.kind) == (EventKind.TURNED_UP, EventKind.TURN) and symbol(event.card) == "Reverse"
    }


def after_turning_up(card, rules):
    def observe(job):
        return {after.kind for event, after in neighbours(job, EventKind.TURNED_UP) if event.card == card}

    fates = {"play": {EventKind.NAMED}, "reinsert": {EventKind.PUT_BACK}, "discard": {EventKind.TURNED_UP}}
    return Case(observe, fates, rules)


def most_drawn_in_a_turn(job):
    return max(
        len(list(run))
        for game in games(job)
        for kind, run in groupby(game, attrgetter("kind"))
        if kind == EventKind.DREW
    )


def draws_twice_running(job):
    return any(after.kind == EventKind.DREW for _, after in neighbours(job, EventKind.DREW))


def seats_that_play_a_drawn_card(job):
    return {event.seat + 1 for event in events(job, EventKind.LAID) if event.number == Way.DRAWN}


def on_an_empty_stock(job):
    return {"void": total(job, "void") > 0, "reshuffles": bool(events(job, EventKind.RESHUFFLED))}


# Penalties

UNSTACKED = "no-stacking+deck.draw2=5+deck.wild4=16"


def answers(expected):
    def observe(job):
        return {f"{symbol(play.card)} on {symbol(play.top)}" for play in plays(job, Way.ANSWER)}

    return Case(observe, {False: set(), True: expected}, UNSTACKED)


def answers_have_the_named_colour(job):
    return {colour(play.card) == play.colour for play in plays(job, Way.ANSWER)}


def answers_match(job):
    return {
        symbol(play.card) == symbol(play.top) or colour(play.card) == play.colour for play in plays(job, Way.ANSWER)
    }


def answers_with_less(job):
    return any((symbol(play.card), play.top) == ("+2", "+4") for play in plays(job, Way.ANSWER))


def largest_chain(job):
    return min(12, max(event.number for event in events(job, EventKind.NEXT)))


def goes_on_after_a_penalty(job):
    return any(after.kind in (EventKind.LAID, EventKind.DREW) for _, after in neighbours(job, EventKind.TOOK))


def changes_colour_after_a_penalty(job):
    return any(play.follows_penalty and colour(play.card) not in (None, play.colour) for play in plays(job))


def bluffs_and_challenges(job):
    bluffs = any(play.card == "+4" and play.colour in map(colour, play.hand) for play in plays(job))
    return {"bluffs": bluffs, "challenges": bool(events(job, EventKind.CHALLENGED))}


# Other ways to play


def uses_of_a_wild(job):
    return {event.kind for event in events(job, EventKind.NAMED, EventKind.PEEKED, EventKind.GAVE)}


def plays_again_after_a_reverse(job):
    laid = neighbours(job, EventKind.LAID)
    return {after.seat == event.seat for event, after in laid if symbol(event.card) == "Reverse"}


def last_cards_are_numbers(job):
    return {symbol(play.card).isdigit() for play in plays(job) if not play.hand}


def cards_that_move_hands(job):
    moves = (EventKind.SWAPPED_HANDS, EventKind.PASSED_HANDS)
    story = pairwise(events(job, EventKind.LAID, *moves))
    return {(symbol(event.card), after.kind) for event, after in story if after.kind in moves}


def laid_on_the_same(way, part=str):
    return lambda job: {part(play.card) == part(play.top) for play in plays(job, way)}


def sums_end_the_game(job):
    sums = sum(
        event.number == Way.SUM and after.kind != EventKind.LAID for event, after in neighbours(job, EventKind.LAID)
    )
    assert sums
    return sums == sum(not play.hand for play in plays(job, Way.SUM))


def hands_knocked_out(job):
    sizes = set()
    for game in games(job):
        held = Counter()
        for event in game:
            held[event.seat] += event.kind in (EventKind.DEALT, EventKind.DREW, EventKind.TOOK)
            held[event.seat] -= event.kind == EventKind.LAID
            sizes |= {held[event.seat]} if event.kind == EventKind.KNOCKED_OUT else set()
    return sizes


def points_for(*symbols):
    """What each such card left in a hand adds to the points, where only they and the numbers score."""

    def observe(job):
        left = Counter()
        for event in events(job, EventKind.DEALT, EventKind.DREW, EventKind.TOOK, EventKind.LAID):
            left[symbol(event.card)] += -1 if event.kind == EventKind.LAID else 1
        faces = sum(int(name) * count for name, count in left.items() if name.isdigit())
        return (total(job, "points") - faces) / sum(left[name] for name in symbols)

    rules = "score.action=0+score.black=0+score.special=0+deck.swap_hands=4+limits.turns=999"
    return Case(observe, {0: 0, 33: 33}, rules)


# Matches


def games_in_a_match(expected, rules=""):
    """Each seat holds one Wild of 10 points, so seat 1 wins at once, and the players win in turn."""
    only_wilds = "+".join(f"deck.{card}=0" for card in ("zero", "number", "skip", "reverse", "draw2", "wild4"))
    rules = f"{only_wilds}+deck.wild=9+deal.cards=1+score.black=10+match.target=60+match.games=2{rules}"
    return Case(lambda job: total(job, "games") / GAMES, expected, rules, matches=True)


def next_dealers(job):
    """The ways of picking the next dealer that fit a whole match."""
    fits = {"winner", "seat 1"}
    seatings = pairwise(seatings_in_match(job, 0))
    for game, (seating, following) in zip(split_games(first_game(job))[:-1], seatings, strict=True):
        [winner] = [event.seat for event in game if event.kind == EventKind.WENT_OUT]
        fits &= {way for way, seat in {"winner": winner, "seat 1": 0}.items() if seating[seat] == following[-1]}
    return fits


def reseated_after(job):
    circles = [set(pairwise([*seating, seating[0]])) for seating in seatings_in_match(job, 0)]
    return [game for game, (before, after) in enumerate(pairwise(circles), 1) if before != after]


# Fines, limits and pace


def fined(slip, rules="", **decisions):
    def cards_owed(job):
        return {event.number for event in events(job, EventKind.OWES) if event.card == Cause[slip.upper()]}

    return Case(cards_owed, {0: set(), 1: {1}, 3: {3}}, rules, (careless(0.1, slip, **decisions),) * 4)


def most_turns(job):
    return max(sum(event.kind == EventKind.TURN for event in game) for game in games(job))


def seconds_for(*columns):
    def observe(job):
        return total(job, "seconds") / sum(total(job, column) for column in columns)

    return Case(observe, {0: 0, 7: 7}, "pace.deal=0+pace.turn=0+pace.draw=0+pace.reshuffle=0+deal.cards=20")


SHORT_MATCH = "match.format=chips+match.games=7+deal.cards=1"
NO_YES = {False: False, True: True}
YES_NO = {False: True, True: False}
NEVER_ALWAYS = {False: set(), True: {True}}

CASES = {
    "deck.colours": deck_case(lambda deck: len(set(map(colour, deck)) - {None}), {1: 1, 2: 2, 4: 4, 6: 6}),
    "deck.highest_number": deck_case(lambda deck: max(filter(str.isdigit, map(symbol, deck))), {1: "1", 8: "8"}),
    "deck.zero": copies("blue 0"),
    "deck.number": copies("green 9"),
    "deck.skip": copies("red Skip"),
    "deck.reverse": copies("yellow Reverse"),
    "deck.draw2": copies("red +2"),
    "deck.wild": copies("Wild"),
    "deck.wild4": copies("+4"),
    "deck.shuffle_hands": copies("Shuffle Hands"),
    "deck.swap_hands": copies("Swap Hands"),
    "deck.copies": deck_case(Counter.total, {1: 108, 2: 216}),
    "deal.cards": Case(cards_dealt, {1: {1}, 9: {9}}),
    "start.card": Case(
        first_seats_after_a_reverse, {"dealer": {3}, "official": {4}, "number": set(), "ignore": {1}}, "deck.reverse=9"
    ),
    "start.wild4": after_turning_up("+4", "deck.wild4=40"),
    "start.wild": after_turning_up("Wild", "deck.wild=40"),
    "draw.voluntary": Case(lambda job: any(plays(job, Way.PLAY)), YES_NO, "limits.turns=20", (NEVER_PLAYS,) * 4),
    "draw.until_playable": Case(draws_twice_running, NO_YES),
    "draw.limit": Case(lambda job: min(6, most_drawn_in_a_turn(job)), {0: 6, 1: 1, 3: 3}, "draw-to-match"),
    "draw.play_drawn": Case(
        seats_that_play_a_drawn_card, {"may": {1}, "must": {1, 2}, "never": set()}, seats=("casual", KEEPS_DRAWN)
    ),
    "draw.empty_stock": Case(
        on_an_empty_stock,
        {"reshuffle": {"void": False, "reshuffles": True}, "void": {"void": True, "reshuffles": False}},
        "deal.cards=24",
    ),
    "stack.draw2": answers({"+2 on +2"}),
    "stack.wild4": answers({"+4 on +4"}),
    "stack.wild4_on_draw2": answers({"+4 on +2"}),
    "stack.deflect": answers({f"{card} on {top}" for card in ("Skip", "Reverse") for top in ("+2", "Skip", "Reverse")}),
    "stack.draw2_on_wild4": Case(
        answers_have_the_named_colour, {"never": set(), "named-colour": {True}, "always": {True, False}}, UNSTACKED
    ),
    "stack.any_colour": Case(
        answers_match, {False: {True}, True: {True, False}}, f"{UNSTACKED}+deck.draw1=5+stack.draw2=true"
    ),
    "stack.rising": Case(answers_with_less, YES_NO, f"{UNSTACKED}+stack-anything"),
    "stack.limit": Case(largest_chain, {0: 12, 4: 4, 7: 6, 8: 8}, f"{UNSTACKED}+stack-anything"),
    "penalty.ends_turn": Case(goes_on_after_a_penalty, YES_NO),
    "penalty.then_colour_only": Case(changes_colour_after_a_penalty, YES_NO, UNSTACKED),
    "wild4.restriction": Case(
        bluffs_and_challenges,
        {
            "none": {"bluffs": True, "challenges": False},
            "challenge": {"bluffs": True, "challenges": True},
            "enforced": {"bluffs": False, "challenges": False},
        },
        UNSTACKED,
    ),
    "wild.choices": Case(
        uses_of_a_wild,
        {False: {EventKind.NAMED}, True: {EventKind.NAMED, EventKind.PEEKED, EventKind.GAVE}},
        seats=(Strategy("curious", wild=[]),) * 4,
    ),
    "play.two_player_reverse_skips": Case(
        plays_again_after_a_reverse, {False: {False}, True: {True}}, seats=("random",) * 2
    ),
    "play.finish_on_number": Case(last_cards_are_numbers, {False: {True, False}, True: {True}}),
    "play.seven_zero": Case(
        cards_that_move_hands, {False: set(), True: {("7", EventKind.SWAPPED_HANDS), ("0", EventKind.PASSED_HANDS)}}
    ),
    "play.same_number": Case(laid_on_the_same(Way.RUN, symbol), NEVER_ALWAYS),
    "play.to_last_place": Case(
        lambda job: {event.number for event in events(job, EventKind.WENT_OUT)}, {False: {1}, True: {1, 2, 3}}
    ),
    "play.black_on_black": Case(
        lambda job: any(not colour(play.card) and not colour(play.top) for play in plays(job, Way.PLAY, Way.DRAWN)),
        NO_YES,
    ),
    "jump.identical": Case(laid_on_the_same(Way.JUMP), NEVER_ALWAYS),
    "jump.pairs": Case(laid_on_the_same(Way.PAIR), NEVER_ALWAYS),
    "jump.sum": Case(
        laid_on_the_same(Way.SUM, colour), {"off": set(), "same-colour": {True}, "any-colour": {True, False}}
    ),
    "jump.sum_only_to_win": Case(sums_end_the_game, NO_YES, "jump.sum=any-colour"),
    "knockout.cards": Case(hands_knocked_out, {0: set(), 8: {8}, 12: {12}}),
    "teams.size": games_in_a_match({1: 5, 2: 3}),
    "score.action": points_for("Skip", "Reverse", "+2"),
    "score.black": points_for("Wild", "+4"),
    "score.special": points_for("Swap Hands"),
    "score.knockout": Case(
        lambda job: total(job, "points") / total(job, "knockouts"),
        {0: 0, 33: 33},
        "knockout.cards=9",
        (NEVER_PLAYS,) * 4,
    ),
    "score.partner_hands": games_in_a_match({False: 5, True: 3}, "+partners"),
    "match.format": games_in_a_match({"points": 5, "penalty": 7, "chips": 2}),
    "match.target": games_in_a_match({30: 1, 31: 5, 61: 9}),
    "match.games": games_in_a_match({1: 1, 6: 6}, "+match.format=chips"),
    "match.dealer": Case(
        next_dealers, {"winner": {"winner"}, "rotate": {"seat 1"}, "random": set()}, SHORT_MATCH, matches=True
    ),
    "match.reseat_every": Case(reseated_after, {0: [], 2: [2, 4, 6], 3: [3, 6]}, SHORT_MATCH, ("random",) * 7, True),
    **{f"fines.{slip}": fined(slip) for slip in ("missed_uno", "false_uno", "advice", "misplay", "slow_play")},
    "fines.wrong_card_after_draw": fined("wrong_card_after_draw", play=["hold black if hand > 2"]),
    "fines.false_jump": fined("false_jump", "jump-in"),
    "limits.turns": Case(most_turns, {1: 1, 30: 30}),
    "pace.deal": seconds_for("won"),
    "pace.turn": seconds_for("turns"),
    "pace.draw": seconds_for("cards_drawn", "penalty_cards"),
    "pace.reshuffle": seconds_for("reshuffles"),
}


def test_the_referee_accepts_the_keys_that_have_no_case():
    """Their digests show that they take effect, and the referee that the effect is the right one."""
    for name in [name for name in KEYS if name not in CASES] or ["draw.limit"]:
        for value in values_to_try(name):
            rules = "+".join(filter(None, ["tang+limits.turns=150", TRIED_WITH.get(name), f"{name}={value}"]))
            audit_games(job_of(rules, "random", 4), 10)


@pytest.mark.parametrize("name", CASES)
def test_the_key_takes_effect(name):
    case = CASES[name]
    assert set(case.expected) >= set(KEYS[name].choices)
    for value, expected in case.expected.items():
        rules = "+".join(filter(None, ["tang+limits.turns=150", case.rules, f"{name}={value}"]))
        job = job_of(rules, case.seats, matches=case.matches)
        assert case.observe(job) == expected, value
        (audit_matches if case.matches else audit_games)(job, 1)
