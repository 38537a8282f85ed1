import io
import json
from types import SimpleNamespace

import pandas as pd
import pytest

import unosim
from tests.engine.random_jobs import random_job
from unosim.engine.table.events import EventKind
from unosim.engine.table.sizes import NOBODY
from unosim.experiments.replay import Replay
from unosim.reporting.replay.open_table import OpenTable
from unosim.run.chunk import EVENT_WINDOW, Order, WatchedGame, play_chunk
from unosim.summaries.rows import write_csv


def plain(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def followed(game):
    """Follow one game card by card, and give what the bulk columns should say."""
    job, table, played = game.job, OpenTable(game.job.rule_set.rules, game.job.players), game.table
    for event in game.events():
        before = len(table.hands[event.seat]) if event.seat != NOBODY else None
        table.follow(event)
        if event.kind == EventKind.TARGETED or (event.kind == EventKind.NAMED and not table.has_colours):
            continue
        if event.seat == NOBODY:
            yield table.turns, None, None, None
            continue
        player, size = played.player_at[event.seat], len(table.hands[event.seat])
        won = played.winner != NOBODY and player % job.teams == played.player_at[played.winner] % job.teams
        name = job.lineup.names[player] if job.lineup.names else str(player + 1)
        yield table.turns, name, before if event.kind == EventKind.FLIPPED else size, won


@pytest.mark.parametrize("first", [0, 25])
def test_events_in_bulk_are_each_games_own_and_add_up_to_the_summary(first):
    for seed in range(first, first + 25):
        job, games = random_job(seed), range(5, 9)
        watched = [WatchedGame(job, number) for number in games]
        if job.matches or max(game.table.event_count for game in watched) > 5000:
            continue
        events = Replay(watched[0], games=games).events()
        found = [tuple(row.values()) for row in plain(events[["turn", "player", "hand_size", "won"]])]
        assert found == [row for game in watched for row in followed(game)], seed
        won = events[events["game"].isin(events.loc[events["won"].fillna(False), "game"])]
        tally, counts = play_chunk(Order(job, 5, 9, 1 << 40)).tally, won["event"].value_counts()
        assert won["game"].nunique() == tally.total("won")
        for event, metric in {
            **{"turn": "turns", "laid": "cards_played", "drew": "cards_drawn", "took": "penalty_cards"},
            **{"reshuffled": "reshuffles", "knocked_out": "knockouts", "flipped": "flips"},
        }.items():
            assert counts[event] == tally.total(metric), (seed, event)


def test_a_range_has_the_games_of_a_run():
    asked = {"seats": "mia=novice,expert,casual", "seating": "shuffle", "handicap": "mia=-2", "seed": 7}
    saved = unosim.simulate("official+seven-zero", **asked, games=4000, save_games=True).games()
    events = unosim.replay("official+seven-zero", **asked, game=range(4000)).events(only=["laid", "went_out"])
    assert set(events["event"]) == {"laid", "went_out"}
    assert all(events[name].dtype == "category" for name in ("event", "card", "detail", "player", "card_id", "colour"))
    assert events[events["event"] == "laid"].groupby("game").size().tolist() == saved["cards_played"].tolist()
    out = events[events["event"] == "went_out"]
    assert out["won"].all()
    assert (out["player"].tolist(), set(out["hand_size"])) == (saved["winner_player"].tolist(), {0})


def test_a_range_with_a_step_is_its_single_games():
    events = unosim.replay("flip", game="3-9:3", hands=True).events()
    assert plain(events) == [
        row for game in (3, 6, 9) for row in plain(unosim.replay("flip", game=game, hands=True).events())
    ]


def test_a_black_card_has_the_colour_that_is_named_for_it():
    events = unosim.replay("official", game=range(50)).events()
    laid, named = events[events["event"] == "laid"], events[events["event"] == "named"]
    black = laid["card_id"].isin(["wild", "wild4"])
    assert (laid[~black]["card"].astype(str).str.split().str[0] == laid[~black]["colour"].astype(str)).all()
    assert named["colour"].tolist() == named["detail"].tolist()
    followed_by_a_name = laid[black].index.intersection(named.index - 1)
    assert len(followed_by_a_name) > 50
    assert laid["colour"][followed_by_a_name].tolist() == named["colour"][followed_by_a_name + 1].tolist()
    assert events.query("event == 'drew' and card_id == 'wild'")["colour"].isna().all()


def test_games_with_more_events_than_the_table_holds():
    idle = unosim.Strategy("idle", play=["hold any if hand < 3"])
    events = unosim.replay("official+limits.turns=100000", strategy=idle, players=2, game=range(3)).events()
    assert len(events) > 3 * EVENT_WINDOW
    assert events[events["event"] == "turn"].groupby("game")["turn"].agg(list).tolist() == [list(range(1, 100_001))] * 3


def test_every_format_has_the_same_rows(unosim_cli, monkeypatch, tmp_path):
    monkeypatch.setattr("unosim.experiments.replay.ROW_GROUP", 50)
    monkeypatch.setattr("unosim.reporting.replay.rows.MAX_SPELT", 100)
    asked = ("replay", "--game", "0-19", "--only", "laid,turned-up", "--seats", "米娅=novice,casual")
    events = unosim.replay(game=range(20), seats="米娅=novice,casual").events(["laid", "turned_up"])
    assert json.loads(unosim_cli(*asked, "--format", "json").stdout) == plain(events)
    write_csv(plain(events), expected := io.StringIO())
    assert unosim_cli(*asked, "--format", "csv").stdout == expected.getvalue()
    for _ in range(2):  # it replaces its own file
        assert unosim_cli(*asked, "--out", "events.parquet").returncode == 0
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "events.parquet"), events, check_categorical=False)
    assert unosim_cli("replay", "--only", "flipped", "--format", "csv").stdout == ",".join(events.columns) + "\n"
    assert json.loads(unosim_cli("replay", "--only", "flipped", "--format", "json").stdout) == []


def test_a_frame_that_cannot_fit_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**8))
    played = []
    with pytest.raises(unosim.InputError, match=r"only=.*events\.parquet"):
        unosim.replay(game=range(100_000)).events(progress=lambda done, _: played.append(done))
    assert max(played, default=0) < 1000
    assert len(unosim.replay(game=range(10_000)).events("went_out")) == 10_000


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("--game 0-9", "--format csv"),
        ("--game 9-0 --format csv", "backwards"),
        ("--only laid", "--format csv"),
        ("--only layd --format csv", "`laid`"),
        ("--only holds --format csv", "hands"),
        ("--out events.csv", ".parquet"),
    ],
)
def test_refusals(unosim_cli, typed, cause):
    refused = unosim_cli("replay", *typed.split())
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr
