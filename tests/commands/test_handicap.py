"""`--handicap`: how it is read, what it refuses, and that it reaches every command."""

import json
import shlex

import pytest

import unosim
from unosim.store.manifest import checksum

SEATS = "mia=novice,expert,gran=casual"


def wins(results, metric="win_rate_by_player"):
    rows = results.summary()
    return rows[rows["metric"] == metric].set_index("group")["estimate"]


@pytest.mark.parametrize(
    "handicap", ["mia=-3,2=2", " 2 = +2， MIA=−3,gran=0", "1=-3,2=2", {"mia": -3, 2: 2}, {"2": "2", 1: -3.0}]
)
def test_every_spelling_gives_one_label(handicap):
    rows = unosim.simulate(seats=SEATS, seating="shuffle", handicap=handicap, games=1).summary()
    assert set(rows["lineup"]) == {f"{SEATS} with mia=-3,2=2 shuffled"}


@pytest.mark.parametrize("handicap", ["mia=0", "", {}])
def test_a_handicap_of_nothing_is_none(handicap):
    given, plain = (unosim.simulate(seats=SEATS, games=50, **more).summary() for more in ({"handicap": handicap}, {}))
    assert given.equals(plain)


@pytest.mark.parametrize(
    ("rules", "handicap", "cause"),
    [
        ("official", "mia=-7", "leaves no card"),
        ("official+knockout.cards=10", "gran=3", "reaches `knockout.cards=10`"),
        ("official", "mia=44,2=43", "take 109 cards, and the deck has 108"),
        ("official", "mya=1", "`mya`.*`mia`"),
        ("official", "4=1", "not among the players"),
        ("official", "mia=1,1=2", "twice"),
        ("official", "mia", "like `mia=-3,dad=2`"),
        ("official", "mia=1.5", "whole number"),
        ("official", "mia=1-3", "not a range"),
        ("official", [1, 2, 3], "or a dict"),
    ],
)
@pytest.mark.parametrize("function", [unosim.simulate, unosim.match, unosim.replay, unosim.report])
def test_refusals(function, rules, handicap, cause):
    with pytest.raises(unosim.InputError, match=cause):
        function(rules, seats=SEATS, handicap=handicap)


def test_a_handicap_needs_seats():
    with pytest.raises(unosim.InputError, match="needs `seats`"):
        unosim.compare("tang", "+stacking", players=3, handicap="1=2")


def test_the_largest_and_smallest_hands_are_dealt():
    text = str(unosim.replay("official", seats=SEATS, seating="shuffle", handicap="mia=-6,2=92", game=3))
    assert "mia (novice), dealt 1 card\n" in text
    assert "player 2 (expert), dealt 99 cards" in text


def test_it_follows_a_player_from_seat_to_seat_in_games_and_matches():
    table = {"seats": "a=casual,b=casual,c=casual", "seating": "shuffle", "handicap": "b=-5"}
    results = unosim.simulate("official", games=3000, **table)
    assert wins(results)["b"] > 0.45
    assert wins(results, "win_rate").max() < 0.39
    assert wins(unosim.match("official", matches=200, **table), "match_win_rate")["b"] > 0.6


def test_a_sweep_skips_the_deals_that_leave_no_card(caplog):
    rows = unosim.sweep("official", vary="deal.cards=3-5", seats=SEATS, handicap="mia=-3", games=20).summary()
    assert set(rows["deal.cards"]) == {4, 5}
    assert "leaves no card of `deal.cards=3`" in caplog.text


def test_a_folder_keeps_its_handicap(tmp_path):
    request = {"seats": SEATS, "out": tmp_path / "kept"}
    unosim.simulate(games=100, handicap="mia=-3", **request)
    for other, named in (("mia=-2", "-2,0,0"), (None, "none")):
        with pytest.raises(unosim.InputError, match=f"`--handicap` was -3,0,0, not {named}"):
            unosim.simulate(games=200, handicap=other, **request)
    unosim.simulate(games=200, handicap={1: -3}, **request)
    assert (
        unosim.load(request["out"])
        .summary()
        .equals(unosim.simulate(seats=SEATS, games=200, handicap="mia=-3").summary())
    )


@pytest.mark.parametrize("handicap", [[-7, 0, 0], [1], [10**30, 0, 0]])
def test_a_folder_cannot_bring_in_what_would_be_refused(tmp_path, handicap):
    unosim.simulate(seats=SEATS, games=10, handicap="mia=-3", out=tmp_path / "kept")
    stored = json.loads((manifest := tmp_path / "kept" / "manifest.json").read_text())
    stored["lineups"][0]["handicap"] = handicap
    manifest.write_text(json.dumps(stored | {"checksum": checksum(stored)}))
    with pytest.raises(unosim.InputError, match=r"cannot seat|one number for each player"):
        unosim.load(tmp_path / "kept")


def test_the_printed_replay_has_the_handicap(unosim_cli):
    printed = unosim_cli("run", "--seats", SEATS, "--handicap", "1=-3", "--games", "200").stdout
    command = printed[printed.index("unosim replay") :]
    assert "--handicap mia=-3" in command
    assert "dealt 4 cards" in unosim_cli(*shlex.split(command)[1:]).stdout
