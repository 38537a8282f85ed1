"""Random positions, typed and from replays. As a program it tries a range of seeds."""

import contextlib
import random
import sys
from dataclasses import replace
from unittest import mock

import numpy as np
from scipy.optimize import linear_sum_assignment

import unosim
from tests.advice.positions import dealt_tables, faces_in, fits, holds_the_whole_deck
from tests.engine.random_jobs import job_of, random_job, random_rules
from unosim import advice
from unosim.advice import replayed
from unosim.advice.card_names import id_of
from unosim.advice.replayed import replayed_turn
from unosim.advice.start import legal_moves
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE
from unosim.engine.table.sizes import NOBODY
from unosim.results.runs import record_of
from unosim.run.chunk import Order, WatchedGame, play_chunk
from unosim.run.job import Job


def agrees(cards, true_faces):
    """Whether each card that the seat knows of can be matched with a true one of its own."""
    wrong = [[not fits(card, faces) for faces in true_faces] for card in cards]
    return len(cards) == len(true_faces) and (not cards or not np.array(wrong)[linear_sum_assignment(wrong)].any())


def check_turn(game, turn):
    table, deck = game.table_before(turn), game.job.rule_set.rules.deck
    if table.winner != NOBODY:
        return
    with mock.patch.object(replayed, "_add_hand", wraps=replayed._add_hand) as add_hand:
        position, move = replayed_turn(game, turn, 1)
    for history in {id(call.args[0]): call.args[0] for call in add_hand.call_args_list}.values():
        assert all(seen.cost < history.fault for seen in history.observations[: history.observation_count])
    assert sorted(position.hand) == sorted(face for face, _ in faces_in(table, position.seat))
    job = Job(game.job.rule_set, job_of("official", list(game.job.lineup.strategies)).lineup, 0)
    moves = list(legal_moves(job, position))
    for table_now in (table, *dealt_tables(replace(job, start=moves[0]), 1)):
        assert holds_the_whole_deck(table_now, deck)
        for holder in (DISCARDS, SET_ASIDE, *range(table.players)):
            assert agrees(position.held_by(holder), faces_in(table_now, holder))
    if move is not None and not any(player.slip_rates[:] != [0] * len(player.slip_rates) for player in table.lineup):
        assert any(legal.choice == move.choice and move.colour in (None, legal.colour) for legal in moves)
    assert {claim.seat for claim in position.claims} == {seat for seat in range(10) if (table.in_chain >> seat) & 1}
    for first_move in moves[:: max(1, len(moves) // 2)]:
        assert play_chunk(Order(replace(job, start=first_move), 0, 3, 10**9)).tally.played == 3


def check_random_replay(seed):
    job = random_job(seed)
    game = WatchedGame(job, seed)
    turns = game.table.counts.turns
    for turn in random.Random(seed).sample(range(1, turns + 1), min(turns, 2)):
        check_turn(game, turn)


def random_position(chance, rules):
    """Often impossible."""
    side = chance.choice(rules.deck.sides)
    cards = [id_of(side, place) for place, kind in enumerate(side.kinds) for _ in range(kind.copies)]
    chance.shuffle(cards)
    top = chance.choice([kind for kind in side.kinds if kind.card.has_penalty or chance.random() < 0.1] or side.kinds)
    others = [chance.choice([1, 2, 3, 5, 9]) for _ in range(rules.teams_size * chance.randint(2, 3) - 1)]
    gone = chance.choice([0, 2, max(0, len(cards) - sum(others) - 4)])
    position = {
        "hand": cards[: chance.randint(1, 3)],
        "top": id_of(side, side.kinds.index(top)),
        "others": others,
        "gone": cards[3 : 3 + gone],
        "lacks": [
            f"{chance.randint(1, len(others))}={chance.choice(side.colour_names)}" for _ in range(chance.randrange(5))
        ],
        "colour": chance.choice(side.colour_names) if top.card.black and chance.random() < 0.9 else None,
        "pending": chance.choice([None, 0, 1, top.card.penalty, top.card.penalty, 2 * top.card.penalty]),
        "previous_colour": chance.choice([None, *side.colour_names]) if top.card.restricted else None,
    }
    return position if chance.random() < 0.9 else {name: position[name] for name in ("hand", "others", "lacks")}


def advise_at_random(seeds):
    """Returns how many positions were not refused."""
    answered = 0
    for seed in seeds:
        chance = random.Random(seed)
        rule_set = random_rules(chance)
        position, field = random_position(chance, rule_set.rules), chance.choice(["casual", "random", "expert"])
        with contextlib.suppress(unosim.InputError), mock.patch.object(advice, "parse_rules", return_value=rule_set):
            record = record_of(unosim.advise(games=20, threads=1, field=field, **position))
            assert all(
                holds_the_whole_deck(table, rule_set.rules.deck) for table in dealt_tables(record.plan.jobs[0], 1)
            )
            assert record.played == 20 * len(record.plan.jobs) > 0
            answered += 1
    return answered


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:]))
    print(advise_at_random(seeds))
    for seed in seeds:
        check_random_replay(seed)
