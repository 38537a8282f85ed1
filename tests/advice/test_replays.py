"""A position from a replay keeps what its seat was shown, and nothing else."""

import numpy as np
import pytest

import unosim
from tests.advice.fuzz import check_random_replay, check_turn
from tests.advice.positions import dealt_faces, faces_in, job_at
from tests.engine.random_jobs import job_of
from tests.engine.tabletop import with_card
from unosim.advice import replayed
from unosim.advice.knowledge import Knowledge
from unosim.advice.replayed import replayed_turn
from unosim.engine.positions.layout import DISCARDS
from unosim.engine.table.events import EventKind
from unosim.reporting.replay.open_table import OpenTable
from unosim.run.chunk import WatchedGame


@pytest.mark.parametrize("first", [0, pytest.param(20, marks=pytest.mark.slow)])
def test_random_replays(first):
    for seed in range(first, first + 20):
        check_random_replay(seed)


@pytest.mark.parametrize(
    "rules",
    ["flip+seven-zero+wild-choices", "flip+deck.wild=9+back.wild=9", "no-mercy", "official+stacking+deck.wild4=30"],
)
def test_turns_all_through_a_game(rules):
    game = WatchedGame(job_of(rules, ["random", "trickster", "bluffer", "casual"]), 1)
    turns = game.table.counts.turns
    for turn in range(1, turns + 1, 1 + turns // 6):
        check_turn(game, turn)


class OtherHiddenCards(WatchedGame):
    """The same game up to a turn, but for the cards that the other seats took and still hold then."""

    def __init__(self, job, number, turn):
        super().__init__(job, number)
        self.turn, self.changes = turn, 0

    def table_before(self, turn):
        table = super().table_before(turn)
        table.rng_state, table.bluffers = 1, table.in_chain & ~table.bluffers
        table.stock[:3] = [0, 0, 0]
        for seat in set(range(table.players)) - {table.to_play}:
            hand = table.hands[seat]
            hand.cards = hand.by_colour = hand.copies[0] = hand.shown_to[seat - 1] = table.suspects[seat] = 1
        return table

    def events(self):
        table, events = WatchedGame.table_before(self, self.turn), list(super().events())
        held = {seat: faces_in(table, seat) for seat in range(table.players) if seat != table.to_play}
        starts = [place for place, event in enumerate(events) if event.kind == EventKind.TURN]
        for place, event in reversed(list(enumerate(events[: starts[self.turn - 1]]))):
            faces = (event.card, event.back if len(table.sides) > 1 else None)
            if event.kind in (EventKind.DEALT, EventKind.DREW, EventKind.TOOK) and faces in held.get(event.seat, ()):
                held[event.seat].remove(faces)
                self.changes += 1
                events[place] = event._replace(card=(event.card + 7) % 50)
        return events


@pytest.mark.parametrize("rules", ["official+deck.wild4=20", "flip+deck.flip=0+deck.wild=12"])
def test_the_position_does_not_change_when_the_hidden_cards_do(rules):
    job, claims = job_of(rules, "casual", 3), 0
    for number in range(4):
        game = WatchedGame(job, number)
        for turn in range(1, 12, 2):
            other, (position, _) = OtherHiddenCards(job, number, turn), replayed_turn(game, turn, 1)
            assert replayed_turn(other, turn, 1)[0] == position
            assert other.changes > 0
            claims += len(position.claims)
    assert claims > 0


def first_turn_after(kind, game):
    kinds = [event.kind for event in game.events()]
    return kinds[: kinds.index(kind)].count(EventKind.TURN) + 1


def known_faces(position, seat):
    return sorted(card.face for card in position.held_by(seat) if card.face is not None)


def test_a_hand_that_was_given_away_is_still_known():
    game = WatchedGame(job_of("official+seven-zero+deck.7=8", "casual", 2), 0)
    turn = first_turn_after(EventKind.SWAPPED_HANDS, game)
    position, table = replayed_turn(game, turn, 1)[0], game.table_before(turn)
    assert known_faces(position, 1 - position.seat) == sorted(face for face, _ in faces_in(table, 1 - position.seat))


FIRST_DRAW = [EventKind.NEXT, EventKind.TURN, EventKind.DREW]
SMALL_DECK = "official+deck.highest_number=3"


def test_an_empty_stock_shows_a_lone_opponents_hand():
    game = WatchedGame(job_of(f"{SMALL_DECK}+deal.cards=25", "casual", 2), 0)
    position = replayed_turn(game, first_turn_after(EventKind.RESHUFFLED, game), 1)[0]
    assert len(known_faces(position, 1 - position.seat)) >= len(position.held_by(1 - position.seat)) - 4 > 0


def test_an_empty_stock_rules_out_kinds_in_several_hands():
    game = WatchedGame(job_of(f"{SMALL_DECK}+deal.cards=9", "casual", 6), 0)
    turn = first_turn_after(EventKind.RESHUFFLED, game)
    assert any(card.is_not for card in replayed_turn(game, turn, 1)[0].cards)
    for later in range(turn, game.table.counts.turns, 9):
        check_turn(game, later)


def test_a_crowded_table_is_dealt_with_every_back_that_was_seen():
    check_turn(WatchedGame(job_of("flip", "casual", 10), 3), 5)


def next_hand_after(job, *kinds):
    """Find the first turn, not the game's first, whose events are these. Returns its table, and its seat's deals."""
    for number in range(200):
        game, turns = WatchedGame(job, number), [[]]
        for event in game.events():
            turns += [[]] if event.kind == EventKind.TURN else []
            turns[-1].append(event.kind)
        if [EventKind.TURN, *kinds] in turns[1:6]:
            turn = turns.index([EventKind.TURN, *kinds])
            table = game.table_before(turn)
            return table, dealt_faces(job, replayed_turn(game, turn + 1, 4000)[0], table.to_play)
    raise AssertionError


def share_holding(hands, cards):
    return np.mean([any((cards >> card) & 1 for card in hand) for hand in hands.tolist()])


def test_a_seat_that_drew_and_kept_the_card_holds_nothing_legal_unless_its_script_holds_cards_back():
    table, hands = next_hand_after(job_of("official", "casual", 2), EventKind.DREW)
    assert share_holding(hands, table.matches) == 0
    keeper = unosim.Strategy("keeper", play=["avoid black", "hold black"])
    table, hands = next_hand_after(job_of("official", [keeper, keeper]), EventKind.DREW)
    assert share_holding(hands, table.matches & ~table.sides[0].black) == 0
    assert share_holding(hands, table.sides[0].black) > 0.3


def test_a_draw_that_may_be_on_purpose_is_weighed_by_its_chance():
    """The one card that the first seat was dealt is legal in `legal` of all deals, and then kept one time in five."""
    idler = unosim.Strategy("idler", play=["hold any if chance < 20"])
    job = job_of("official+deal.cards=1+draw.play_drawn=never", [idler, idler])
    games = (WatchedGame(job, number) for number in range(50))
    game = next(game for game in games if [event.kind for event in game.events()][3:6] == FIRST_DRAW)
    table, position = game.table_before(1), replayed_turn(game, 2, 40_000)[0]
    unseen = [*table.stock[: table.stock_size], *(face for face, _ in faces_in(table, table.to_play))]
    legal = np.mean([(table.matches >> card) & 1 for card in unseen])
    counts = [
        sum((table.matches >> card) & 1 for card in hand) for hand in dealt_faces(job, position, table.to_play).tolist()
    ]
    assert np.mean(counts) == pytest.approx(legal + 0.2 * legal / (1 - 0.8 * legal), abs=0.025)


def test_a_penalty_left_unanswered_shows_that_the_old_cards_could_not_answer():
    job = job_of("official+stacking+deck.draw2=6", "casual", 2)
    table, hands = next_hand_after(job, EventKind.OWES, EventKind.TOOK, EventKind.TOOK)
    answers = table.sides[0].answers[table.top]
    assert max(sum((answers >> card) & 1 for card in hand) for hand in hands.tolist()) == 2  # the two that it took


def test_the_interval_allows_for_games_that_share_their_deals(monkeypatch):
    monkeypatch.setattr(replayed, "MIN_GAMES_PER_DEAL", 100)
    asked = {"players": 2, "game": 25, "turn": 25, "games": 12_800}
    best = unosim.advise("official+deal.cards=3", **asked).summary().iloc[0]
    assert best["se"] > 2 * np.sqrt(best["estimate"] * (1 - best["estimate"]) / best["n"])
    assert best["low"] < 0.637 < best["high"]


def test_shuffled_cards_that_do_not_come_back_are_with_a_lone_opponent():
    game = WatchedGame(job_of("official+deck.shuffle_hands=30", "random", 2), 0)
    turn = first_turn_after(EventKind.SHUFFLED_HANDS, game)
    position = replayed_turn(game, turn, 1)[0]
    assert known_faces(position, 1 - position.seat)
    check_turn(game, turn)


def test_backs_are_seen_in_other_hands_only_until_a_flip_shows_both_sides():
    game = WatchedGame(job_of("flip", "casual", 3), 0)
    position = replayed_turn(game, 1, 1)[0]
    for card in (card for card in position.cards if card.holder < DISCARDS):
        assert (card.face is None) == (card.back is not None) == (card.holder != position.seat)
    position = replayed_turn(game, first_turn_after(EventKind.FLIPPED, game), 1)[0]
    assert all(None not in (card.face, card.back) for card in position.cards if card.holder < DISCARDS)


def test_it_is_the_turn_that_the_replay_tells():
    run = {"game": 17, "seats": "novice,expert,casual", "seating": "shuffle", "handicap": "2=3", "seed": 5}
    events = unosim.replay("official", **run).events()
    laid = events.query("event == 'laid' and detail == 'play' and turn > 10").iloc[0]
    job = job_at("official", turn=laid["turn"], **run)
    side = job.rule_set.rules.deck.sides[0]
    assert job.start.position.seat + 1 == laid["seat"]
    assert laid["card"] in map(side.name_of, job.start.position.hand)


def test_a_card_that_is_taken_is_known_to_both_seats_and_no_other():
    game = WatchedGame(job_of(with_card("official", "take 1 from chosen") | {"deck.odd": 4}, "casual", 3), 0)
    events = list(game.events())
    end = next(place for place, event in enumerate(events) if event.kind == EventKind.ROBBED)
    _, loser, card, taker, _ = events[end]
    for seat in range(3):
        knowledge = Knowledge(seat, OpenTable(game.job.rule_set.rules, 3))
        for event in events[: end + 1]:
            knowledge.see(event)
        taken = knowledge.hands[taker].cards[-1]
        assert (taken.face, taken.viewers) == (card if seat in (loser, taker) else None, 1 << loser)


def test_a_card_that_acts_when_drawn_is_known_if_shown_and_is_not_one_that_was_drawn_quietly():
    rules = with_card("official+deal.cards=1", black=True, when_drawn=["next draws 0-1"]) | {"deck.odd": 60}
    job, seen = job_of(rules, "casual", 2), set()
    odd = job.rule_set.rules.deck.sides[0].named("odd").bit_length() - 1
    for game in (WatchedGame(job, number) for number in range(40)):
        kinds = [event.kind for event in game.events()]
        turns = [place for place, kind in enumerate(kinds) if kind == EventKind.TURN]
        first = kinds[turns[0] : turns[1]] if len(turns) > 1 else []
        if EventKind.DREW in first and EventKind.LAID not in first:
            position = replayed_turn(game, 2, 400)[0]
            copies = (dealt_faces(job, position, 1 - position.seat) == odd).sum(axis=1)
            assert set(copies) == {first.count(EventKind.REVEALED)}
            seen |= set(copies)
    assert seen == {0, 1}
