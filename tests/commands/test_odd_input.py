"""What notebooks and shells really hand over."""

import io
import json
import os
import tomllib
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

import unosim
from unosim.cli.group import run_command


def test_numpy_and_pandas_values_mean_what_they_hold():
    slips = pd.Series({"missed_uno": 0.5}, dtype="float32")
    mine = unosim.Strategy("mine", play=(line for line in ["prefer wild"]), slips=slips)
    assert mine == unosim.Strategy("mine", play=["prefer wild"], slips={"missed_uno": "0.5"})
    assert tomllib.loads(mine.to_toml()) == {"play": ["prefer wild"], "slips": {"missed_uno": 0.5}}
    for seats, lineup in [
        (pd.Series({"mia": "novice", "bo": "casual"}), "mia=novice,bo=casual"),
        ([["mia", "novice"], ["bo", "casual"]], "mia=novice,bo=casual"),
        (pd.Series(["novice", "casual"]), "novice,casual"),
    ]:
        rows = unosim.simulate(seats=seats, players=np.array(2), games=np.float64(9), seed=1e18).summary()
        assert set(rows["lineup"]) == {lineup}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": float(2**62 + 1)}, "all its digits"),
        ({"seed": "1." + "0" * 40 + "1"}, "whole number"),
        ({"slot": np.timedelta64(20, "s")}, "`slot`"),
        ({"progress": True}, "must be a function"),
        ({"seats": {"casual", "expert"}}, "a set has none"),
        ({"seats": "mia=novice,expert shuffled"}, "`expert shuffled`"),
        ({"seats": "casual,casual", "strategy": np.array(["a", "b"])}, "A strategy is"),
        ({"save_games": "maybe"}, "True or False"),
    ],
)
def test_values_that_would_be_misread_are_refused(arguments, cause):
    with pytest.raises(unosim.InputError, match=cause):
        unosim.simulate(games=1, **arguments)


def test_overwrite_no_removes_nothing(tmp_path):
    unosim.simulate(players=2, games=10, out=tmp_path)
    with pytest.raises(unosim.InputError, match="seed"):
        unosim.simulate(players=2, games=10, out=tmp_path, seed=1, overwrite="no")


@pytest.mark.parametrize("name", ["expert", "mine.toml"])
def test_a_name_is_not_mistaken_for_the_script_to_build_on(name):
    with pytest.raises(unosim.InputError, match=f"extends='{name}'"):
        unosim.Strategy(name, slips={"missed_uno": 0.1})
    assert unosim.Strategy(name, play=["prefer wild"]).name == name


@pytest.mark.parametrize(
    ("part", "user"),
    [("challenge", "bluffer"), ("draw.voluntary=false", "hoarder"), ("draw.play_drawn=must", "hoarder")],
)
def test_a_choice_gets_a_notice_just_when_it_changes_no_game(caplog, part, user):
    for strategy, idle in (("casual", True), (user, False)):
        caplog.clear()
        results = unosim.simulate(["tang", part], players=3, games=500, strategy=strategy)
        turns = results.summary().query("metric == 'turns'")[["estimate", "se"]]
        assert (len(turns.drop_duplicates()) == 1) == (part in caplog.text) == idle


def test_a_house_rule_after_a_space_gets_a_notice_that_it_stands_alone(unosim_cli):
    done = unosim_cli("run", "official", "+jump-in", "--players", 2, "--games", 9)
    assert "`official+jump-in`" in done.stderr


def test_an_ascii_locale_keeps_tables_readable_and_scripts_whole(tmp_path):
    def printed(*arguments):
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="ascii")) as stream:
            assert run_command(list(arguments)) == 0
        return stream.buffer.getvalue().decode()

    table = printed("run", "--players", "2", "--games", "9")
    assert "~ is a 95% interval" in table
    (tmp_path / "mine.toml").write_text('description = "周五\xa0x"', encoding="utf-8")
    assert tomllib.loads(printed("strategies", str(tmp_path / "mine.toml")))["description"] == "周五\xa0x"


def test_closed_streams_do_not_stop_a_run(tmp_path, unosim_process):
    done = unosim_process(
        "run", "stacking", "--players", 2, "--games", 9, "--out", "kept", preexec_fn=lambda: os.closerange(1, 3)
    )
    assert done.returncode == 0
    assert unosim.load(tmp_path / "kept").complete


def test_a_notice_is_not_mixed_into_the_output_when_stderr_is_closed(unosim_process):
    done = unosim_process("cards", "--format", "csv", "--format", "json", preexec_fn=lambda: os.close(2))
    assert json.loads(done.stdout)


def test_results_say_when_they_are_partial(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        unosim.simulate(games=10, out=tmp_path, progress=interrupt)
    assert "not complete" in repr(unosim.load(tmp_path))
    assert "not complete" in unosim.load(tmp_path)._repr_html_()
    assert "not complete" not in repr(unosim.simulate(games=10, out=tmp_path))


def test_an_incomplete_tournament_is_headed_by_the_games_that_were_played(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        unosim.tournament(["expert", "casual"], players=2, games=10, threads=1, out=tmp_path, progress=interrupt)
    assert "0 to 10 games for each pairing" in repr(unosim.load(tmp_path))


@pytest.mark.parametrize("name", ["\U0001f469\u200d\U0001f467", "می\u200cنا", "\U0001fa77"])
def test_joiners_and_new_emoji_stay_text(name):
    cards = {"odd": {"name": name}}
    assert name in str(unosim.describe({"cards": cards, "deck": {"odd": 1}}))
    assert name in str(unosim.replay(seats={name: "casual", "b": "casual"}))
