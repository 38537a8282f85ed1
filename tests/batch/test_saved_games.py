import os

import duckdb
import pandas as pd
import pytest

import unosim
from tests.batch.helpers import assert_same_frame

RULES = "tang+limits.turns=40+draw.empty_stock=void+deck.number=1+deal.cards=14"
ASKED = {"seats": ["米娅=novice", "random", "casual"], "seating": "shuffle", "seed": 2**63 - 1, "games": 3000}


@pytest.fixture
def results():
    return unosim.simulate(RULES, **ASKED, save_games=True, out="out")


def test_the_rows_add_up_to_the_summary(results):
    games, figures = results.games(), results.summary().set_index(["metric", "group"])["estimate"]
    assert ",".join(games.columns[:8]) == "rules,players,lineup,seed,game,outcome,winner_seat,winner_player"
    assert games["game"].tolist() == list(range(3000))
    assert set(games["seed"]) == {2**63 - 1}
    assert set(games["outcome"]) == {"won", "void", "unfinished"}
    won = games[games["outcome"] == "won"]
    assert games.drop(won.index)[["winner_seat", "winner_player"]].isna().all(axis=None)
    for metric in games.columns[8:]:
        assert won[metric].mean() == pytest.approx(figures[metric, "all"])
    for seat, name in enumerate(["米娅", "2", "3"], 1):
        assert (won["winner_seat"] == seat).mean() == pytest.approx(figures["win_rate", str(seat)])
        assert (won["winner_player"] == name).mean() == pytest.approx(figures["win_rate_by_player", name])
    assert (games["outcome"] == "void").mean() == pytest.approx(figures["void_rate", "all"])


def test_pandas_and_duckdb_read_the_folder(results):
    games = results.games()
    assert_same_frame(pd.read_parquet("out/games"), games)
    assert_same_frame(unosim.simulate(RULES, **ASKED, save_games=True).games(), games)
    wins = duckdb.sql("select winner_player, count(*) from 'out/games/*.parquet' where outcome = 'won' group by 1")
    assert dict(wins.fetchall()) == games["winner_player"].value_counts().to_dict()


def test_a_row_of_each_outcome_can_be_replayed(results):
    for row in results.games().groupby("outcome").tail(1).itertuples():
        seats = row.lineup.removesuffix(" shuffled")
        replay = unosim.replay(row.rules, seats=seats, seating="shuffle", seed=row.seed, game=row.game)
        assert f"{row.turns} turns" in str(replay)


def test_games_are_found_from_another_working_folder(results):
    os.chdir("out")
    assert len(results.games()) == 3000


def test_games_that_were_not_saved():
    with pytest.raises(unosim.InputError, match="not saved"):
        unosim.simulate(players=2, games=5, out="out").games()
