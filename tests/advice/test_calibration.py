"""Forecasts from replays match what the games went on to show. As a program it takes rules, seats and a count."""

import random
import sys
from dataclasses import replace

import numpy as np
import pytest

import unosim
from tests.advice.positions import dealt_faces
from tests.engine.random_jobs import job_of
from unosim.advice.replayed import replayed_turn
from unosim.engine.table.events import EventKind
from unosim.run.chunk import Order, WatchedGame, play_chunk


def positions(job, games):
    """Yield turns of these games, and whether each follows a draw. Which are picked does not depend on the future."""
    chance = random.Random(0)
    for number in range(games):
        game, turn, drew = WatchedGame(job, number), 0, False
        for event in game.events():
            if event.kind == EventKind.TURN:
                turn += 1
                if turn <= 30 and chance.random() < (0.15 if drew else 0.02):
                    yield game, turn, drew
                drew = False
            drew |= event.kind == EventKind.DREW


def forecasts(job, games):
    """Give a row a position: the forecast for the move that was made, whether it won, and whether it follows a draw."""
    rows = []
    for game, turn, drew in positions(job, games):
        position, move = replayed_turn(game, turn, 1)
        if move is not None:
            tally = play_chunk(Order(replace(job, start=move), 0, 128, 10**9)).tally
            rows.append(
                (
                    tally.total("wins_by_seat", position.seat) / 128,
                    game.table.winner == position.seat,
                    drew,
                    game.number,
                )
            )
    return np.array(rows)


def miss(rows):
    """Give the mean of outcome less forecast, and its standard error. The positions of one game share their luck."""
    by_game = np.bincount(rows[:, 3].astype(int), rows[:, 1] - rows[:, 0])
    return by_game.sum() / len(rows), np.sqrt(by_game @ by_game) / len(rows)


def test_the_forecast_for_the_move_made_matches_how_the_games_ended():
    rows = forecasts(job_of("official+deal.cards=3", "casual", 2), 350)
    for part in (rows, rows[rows[:, 2] == 1]):
        error, se = miss(part)
        assert abs(error) < 2 * se < 0.05


@pytest.mark.parametrize(
    ("rules", "seats"),
    [
        ("official+draw-to-match+stacking", ["hoarder", "expert"]),
        ("official+seven-zero+wild-choices+misplay-fine", ["novice", "trickster", "random"]),
        ("flip+deck.wild=9+back.wild=9", ["casual", "expert"]),
    ],
)
def test_hidden_hands_hold_each_colour_as_often_as_they_are_dealt_it(rules, seats):
    job, rows = job_of(rules, seats), []
    for game, turn, _ in positions(job, 30):
        position, table = replayed_turn(game, turn, 1)[0], game.table_before(turn)
        side, seat = job.rule_set.rules.deck.sides[table.side_up], (position.seat + 1) % len(seats)
        hands, colours = dealt_faces(job, position, seat), np.array([kind.colour for kind in side.kinds])
        for colour in set(colours):
            held = any(table.hands[seat].copies[card] for card in np.flatnonzero(colours == colour))
            rows.append(((colours[hands] == colour).any(axis=1).mean(), held))
    dealt, held = np.array(rows).T
    assert (dealt == 0).sum() > 10
    for part in (dealt == 0, dealt < 0.5, dealt >= 0.5):
        assert held[part].mean() == pytest.approx(dealt[part].mean(), abs=0.07)


def test_an_opponent_who_has_just_drawn_on_yellow_is_kept_on_yellow():
    rows = unosim.advise("official+deal.cards=3", players=2, game=25, turn=25, games=5000).summary()
    gaps = rows.query("metric == 'win_rate_gap'").set_index("move")
    assert gaps.loc["yellow 0", "estimate"] == 0
    assert gaps.loc["blue 7", "high"] < -0.05


if __name__ == "__main__":
    found = forecasts(job_of(sys.argv[1], sys.argv[2].split(",")), int(sys.argv[3]))
    for name, part in {"all": found, "after a draw": found[found[:, 2] == 1]}.items():
        print(f"{name}: {len(part)} positions, forecast {part[:, 0].mean():.3f}, outcome less forecast", miss(part))
