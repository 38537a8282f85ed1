import pandas as pd
import pytest

import unosim
from unosim.summaries.commands import look_at_or_after

NEVER_WON = "limits.turns=1"


def half_widths(rows, metric, prefix=""):
    own = rows[rows["metric"] == metric]
    return (own[f"{prefix}high"] - own[f"{prefix}low"]) / 2


def played(rows):
    return rows[rows["metric"] == "unfinished_rate"]["n"].tolist()


def look_before(count):
    looks = [look_at_or_after(1)]
    while looks[-1] < count:
        looks.append(look_at_or_after(looks[-1] + 1))
    assert looks[-1] == count
    return looks[-2]


def test_looks_grow_by_a_quarter_in_128s():
    assert [look_at_or_after(n) for n in (0, 16_384, 16_385, 20_481, 32_001)] == [
        16_384,
        16_384,
        20_480,
        25_600,
        40_064,
    ]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stopped_run_equals_one_of_as_many_games(threads):
    rows = unosim.simulate(players=2, precision="win_rate=0.006,turns=5%", threads=threads).summary()
    [games] = played(rows)
    pd.testing.assert_frame_equal(rows, unosim.simulate(players=2, games=games).summary(), check_exact=True)
    earlier = unosim.simulate(players=2, games=look_before(games)).summary()
    assert half_widths(rows, "win_rate").max() <= 0.006 < half_widths(earlier, "win_rate").max()


@pytest.mark.parametrize("threads", [1, 3])
def test_in_a_comparison_it_is_the_difference_as_a_share_of_the_baseline(threads):
    def compare(**options):
        return unosim.compare("official", "+deal.cards=3", players=2, **options).summary()

    rows = compare(precision="turns=0.8%", threads=threads)
    [games] = played(rows)
    pd.testing.assert_frame_equal(rows, compare(games=games), check_exact=True)
    now, earlier = (
        (half_widths(own, "turns", "difference_") / own["baseline"]).max()
        for own in (rows, compare(games=look_before(games)))
    )
    assert now <= 0.008 < earlier


def test_in_a_sweep_each_rule_set_stops_by_itself():
    results = unosim.sweep(vary="deal.cards=1,7", players=2, precision="turns=0.25")
    few, many = played(results.summary())
    assert few < many
    assert half_widths(results.summary(), "turns").max() <= 0.25
    assert results.complete
    assert results.effects().query("metric == 'turns'")["verdict"].eq("lower").all()


def test_matches():
    rows = unosim.match("match.target=1", players=2, precision="match_win_rate=0.007").summary()
    assert played(rows) == [20_480]


def test_the_cap_gets_a_notice(caplog):
    assert played(unosim.simulate(players=2, precision="turns=0.0001", games=17_000).summary()) == [17_000]
    assert "cap of 17,000" in caplog.text


def test_it_ends_when_no_game_is_won(caplog):
    assert played(unosim.simulate(NEVER_WON, players=2, precision="turns=1%").summary()) == [16_384]
    assert "no games were won" in caplog.text


def test_rules_that_are_never_won_do_not_cut_a_comparison_short(caplog):
    rows = unosim.compare("tang", NEVER_WON, "+deal.cards=3", players=2, precision="win_rate=0.009").summary()
    assert half_widths(rows, "win_rate", "difference_").max() <= 0.009
    assert f"`tang+{NEVER_WON}` did not reach the precision: no games were won" in caplog.text


def test_a_percentage_of_a_baseline_of_0_can_be_met():
    assert (
        unosim.compare("tang", "+jump-in", players=4, precision="jumps=5%", games=50_000).summary()["n"].max() < 50_000
    )


@pytest.mark.parametrize("precision", ["turns", "turns=0", "turns=-1%", "turns=nan", "speed=1"])
def test_bad_targets(precision):
    with pytest.raises(unosim.InputError, match="`precision`"):
        unosim.simulate(precision=precision)
