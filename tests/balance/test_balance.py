"""`balance` as a user meets it: its answer, its rows, its file and its refusals."""

import shlex

import pytest

import unosim
from unosim.results.runs import record_of
from unosim.rules.expression import parse_rules, rule_file

FAMILY = "mia=novice,dad=expert,gran=casual"
SHORTER = {"vary": "deal.cards=2-9", "toggle": "stacking", "target": "minutes_p50<4.2", "players": "3-4", "games": 2000}
TAX = 'extends = "official+stacking"\n[cards.tax]\nname = "Tax \\"é\\""\ndoes = ["others draw 1"]\n[deck]\ntax = 2\n'


def said(found):
    return " ".join(repr(found).split())


def test_the_rows_are_those_of_a_run_on_the_seed_asked_for():
    found = unosim.balance("official", seed=5, **SHORTER)
    rows = found.summary()
    winner, run = rows[rows["rank"] == 1], unosim.simulate(found.rules, players="3-4", games=2000, seed=5).summary()
    assert list(rows) == [*run, "rank", "handicap", "meets"]
    assert winner[list(run)].equals(run)
    assert (set(winner["meets"]), set(winner["handicap"])) == ({"yes"}, {""})
    assert list(rows["rank"].unique()) == [1, 2, 3, 4, 5]
    assert f"deal.cards to {found.rules[-1]}" in said(found)
    assert rows.equals(unosim.balance("official", seed=5, threads=1, **SHORTER).summary())


@pytest.mark.slow
def test_the_output_ends_with_a_command_that_plays_the_winner(unosim_cli, tmp_path):
    (tmp_path / "ours.toml").write_text(TAX, encoding="utf-8")
    (tmp_path / "sent").mkdir()
    request = f"ours.toml --seats {FAMILY} --even --target comeback>1 --games 2k --seed 3 --out sent/even.toml"
    done = unosim_cli("balance", *request.split())
    command = shlex.split(done.stdout.splitlines()[-1])
    assert command[:3] == ["unosim", "run", "sent/even.toml"]
    assert f"--handicap {command[command.index('--handicap') + 1]}" in (tmp_path / "sent/even.toml").read_text("utf-8")
    rows = unosim_cli("balance", *request.split(), "--format", "json").stdout
    (tmp_path / "ours.toml").unlink()
    for line in unosim_cli(*command[1:], "--format", "json").stdout.splitlines()[1:-1]:
        assert line[line.index('"lineup"') :].rstrip(",}") + ', "rank": 1' in rows


def test_nothing_meets_is_an_answer_and_writes_nothing(tmp_path, caplog):
    found = unosim.balance("official", out=tmp_path / "best.toml", **SHORTER | {"target": {"minutes_p50": (20, 30)}})
    nearest = found.summary().query("rank == 1 and metric == 'minutes_p50'")["estimate"].min()
    assert (found.meets, found.rules.endswith("deal.cards=9")) == ("no", True)
    assert f"minutes_p50=20-30 by {20 - nearest:.0f} minutes" in said(found)
    assert (list(tmp_path.iterdir()), "is not written" in caplog.text) == ([], True)


def test_rules_that_often_have_no_winner_never_qualify():
    """A low limit on turns makes won games short, by giving up the others."""
    found = unosim.balance("official", vary="limits.turns=30,10000", target="turns<35", players=4, games=2000)
    assert (found.meets, found.rules) == ("no", "official")
    found = unosim.balance("official", vary="limits.turns=1,30", target="turns<35", players=4, games=2000)
    assert (found.meets, "does not qualify" in said(found)) == ("no", True)


def test_a_limit_is_strict_and_a_range_is_not():
    request = {"vary": "deal.cards=7", "players": 2, "games": 1000}
    answers = [unosim.balance("official", target=f"void_rate{sign}", **request).meets for sign in (">0", "=0-1%")]
    assert answers == ["unclear", "yes"]
    assert unosim.balance("official", target="jumps>0", **request).meets == "no"


def test_a_given_handicap_stays_and_deals_that_cannot_take_it_are_left_out():
    request = {"seats": FAMILY, "handicap": "mia=-4", "vary": "deal.cards=1-9", "games": 4000}
    found = unosim.balance("official", target="win_rate_by_player:mia>50%", **request)
    assert (found.rules, found.handicap) == ("official+deal.cards=5", "mia=-4")


def test_ctrl_c_keeps_the_best_so_far(tmp_path, caplog):
    def interrupt(played, _):
        if played > 20_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        unosim.balance(
            "official", seats=FAMILY, even=True, games=8000, out=tmp_path / "so-far.toml", progress=interrupt
        )
    assert "--handicap" in caplog.text
    assert "no final test" in (tmp_path / "so-far.toml").read_text()


def test_progress_runs_to_its_end():
    calls = []
    unosim.balance("official", progress=lambda *call: calls.append(call), **SHORTER)
    assert all(played < total for played, total in calls[:-1])
    assert calls[-1][0] == calls[-1][1]


def test_only_its_own_file_is_replaced_unasked(tmp_path):
    out = tmp_path / "best.toml"
    for _ in range(2):
        found = unosim.balance("official", out=out, **SHORTER)
    assert parse_rules(out).rules == parse_rules(found.rules).rules
    out.write_text(out.read_text() + "deck.wild = 8\n")
    with pytest.raises(unosim.InputError, match="has been edited"):
        unosim.balance("official", out=out, **SHORTER)


@pytest.mark.parametrize(
    "rules",
    [
        "tang+stacking+jump-in+stack.draw2=false",
        "flip+deal.cards=5+deck.skip=1+back.skip_everyone=1",
        "no-mercy+deck.red.skip=0+start.card=ignore",
        "stacking+mau-mau",
        {"extends": "official", "cards": {"tax": {"name": '税 "x"', "does": ["others draw 1"]}}, "deck": {"tax": 2}},
    ],
)
def test_a_rule_file_says_the_same_rules(rules, tmp_path):
    (tmp_path / "same.toml").write_text(rule_file(parse_rules(rules), 'A "test".'), encoding="utf-8")
    assert parse_rules(tmp_path / "same.toml").rules == parse_rules(rules).rules


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"target": None}, "something to aim at"),
        ({"vary": None, "toggle": None}, "something to change"),
        ({"even": True}, "needs `seats`"),
        ({"even": True, "seats": FAMILY, "players": None, "handicap": "mia=1"}, "cannot be given too"),
        ({"even": True, "seats": FAMILY, "players": None, "seating": "fixed"}, "shuffles the seats"),
        ({"target": "minuts<5"}, "Did you mean `minutes`"),
        ({"target": "minutes_p90"}, "Put it in quotes"),
        ({"target": "minutes=5"}, "a range or a limit"),
        ({"target": "minutes=9-6"}, "backwards"),
        ({"target": "minutes<5%"}, "not a share"),
        ({"target": "minutes<1e999"}, "no figure can be"),
        ({"target": "seat_imbalance<3"}, "Did you mean `3%`"),
        ({"target": "within_slot_rate>90%"}, "needs `-*slot`"),
        ({"target": "comeback>2", "games": None, "matches": 10}, "counted in single games"),
        ({"target": "win_rate:4<30%"}, "With 3 players, there is no figure"),
        ({"target": ["minutes<5", "minutes>6"]}, "cannot both"),
        ({"vary": "deal.cards=60-70"}, "No combination can be played"),
        (
            {"vary": [f"pace.{key}=1-600" for key in ("turn", "draw", "deal", "reshuffle")] + ["deal.cards=1-9"]},
            "at most",
        ),
    ],
)
def test_refusals(request_, cause):
    with pytest.raises(unosim.InputError, match=cause):
        unosim.balance("official", **SHORTER | {"games": 10**11} | request_)


def test_even_leaves_the_deal_alone_where_a_handicap_gives_the_same_hands():
    found = unosim.balance(
        "official", seats="novice,expert", even=True, vary="deal.cards=2-9", target="turns<30", games=4000
    )
    assert set(found.summary()["rules"]) == {"official"}
    assert found.summary().query("rank == 1 and metric == 'turns'")["estimate"].item() < 30


@pytest.mark.parametrize("target", [None, "minutes<60"])
def test_equal_players_get_no_handicap(target):
    seats = "a=casual,b=casual,c=casual"
    assert unosim.balance("official", seats=seats, even=True, target=target, games=1000, seed=5).handicap is None


def test_players_with_one_strategy_get_one_handicap():
    found = unosim.balance("official", seats="a=random,b=expert,c=random,d=expert", even=True, games=2000)
    hands = [job.hands for job in record_of(found).plan.jobs]
    assert hands[0][0] < hands[0][1]
    assert all(dealt[:2] == dealt[2:] for dealt in hands)


@pytest.mark.parametrize(("games", "seed"), [(100, 0), (1000, 5)])
def test_luck_gives_no_handicap_to_players_who_differ_only_in_name(games, seed):
    seats = {name: unosim.Strategy(name, extends="casual") for name in "abc"}
    assert unosim.balance("official", seats=seats, even=True, games=games, seed=seed).handicap is None


def test_a_handicap_for_matches_evens_matches():
    table = {"seats": "mia=novice,dad=expert", "seating": "shuffle"}
    found = unosim.balance("official+match.target=150", **table, even=True, matches=600)
    rows = unosim.match(found.rules, **table, handicap=found.handicap, matches=3000, seed=1).summary()
    assert "match_win_rate" in set(found.summary().metric)
    assert list(rows.query("metric == 'match_win_rate'").estimate) == pytest.approx([0.5, 0.5], abs=0.07)
