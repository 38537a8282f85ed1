"""What the search finds, against playing everything, and on seeds that it never saw."""

import itertools
from contextlib import closing

import pytest

import unosim
from unosim.experiments.balancing import search
from unosim.experiments.balancing.search import even_handicap
from unosim.request.arguments import Request
from unosim.results.runs import record_of
from unosim.rules.expression import parse_rules
from unosim.run.schedule import Threads
from unosim.summaries.standings import outcome_of

FAMILY = "mia=novice,dad=expert,gran=casual"
GRID = {"toggle": "jump-in,draw-to-match", "vary": {"deal.cards": range(3, 12)}, "players": "3,5"}


def unevenness(rules, seats, handicap, games, metric="win_rate_by_player"):
    rows = unosim.simulate(rules, seats=seats, seating="shuffle", handicap=handicap, games=games, seed=99).summary()
    wins = rows[rows["metric"] == metric]["estimate"]
    return (wins - 1 / len(wins)).abs().max()


@pytest.fixture(scope="module")
def everything():
    rows = unosim.sweep("official", games=10_000, seed=99, **GRID).summary()
    return rows[rows["group"] == "all"]


@pytest.mark.slow
@pytest.mark.parametrize("climbs", [False, True])
@pytest.mark.parametrize(
    "target",
    [{"minutes": (0, 99)}, {"minutes": (5.6, 99)}, {"cards_played": (0, 30)}, {"jumps": (1, 99), "turns": (0, 32)}],
)
def test_it_finds_the_fewest_and_smallest_changes_of_a_full_sweep(everything, target, climbs, monkeypatch):
    if climbs:  # as in a space that is too large to try in order
        for name in ("SMALL_SPACE", "OPENING", "AT_RANDOM"):
            monkeypatch.setattr(search, name, 1)
    rows = everything[everything["metric"].isin(list(target))]
    least, most = (rows["metric"].map(lambda metric, end=end: target[metric][end]) for end in (0, 1))
    changes = rows["jump-in"] * 1 + rows["draw-to-match"] + (rows["deal.cards"] != 7)
    size = changes - (rows["deal.cards"] != 7) + (rows["deal.cards"] - 7).abs() / (rows["deal.cards"].clip(7) + 1)
    rows = rows.assign(cost=10 * changes + size, sure=(rows["low"] > least * 1.02) & (rows["high"] < most * 0.98))
    by_rules = rows.assign(possible=(rows["high"] >= least) & (rows["low"] <= most)).groupby("rules")
    table = by_rules.agg({"cost": "first", "sure": "all", "possible": "all"})
    found = unosim.balance("official", target=target, games=10_000, **GRID)
    winner = table.loc[found.rules if "deal.cards" in found.rules else f"{found.rules}+deal.cards=7"]
    assert (found.meets, winner["possible"]) == ("yes", True)
    assert winner["cost"] <= table[table["sure"]]["cost"].min()


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["official+deal.cards=2", "official+deal.cards=2+knockout.cards=5"])
def test_even_agrees_with_playing_every_handicap(rules):
    seats, hands = "a=novice,b=expert", range(-1, 3 if "knockout" in rules else 5)
    table = {
        cards: unevenness(rules, seats, dict(zip("ab", cards, strict=True)), 15_000)
        for cards in itertools.product(hands, hands)
    }
    found = unosim.balance(rules, seats=seats, even=True, games=30_000)
    cards, best, noise = record_of(found).plan.jobs[0].lineup.handicap, min(table.values()), 0.009
    assert table[cards] <= best + 0.01 + noise
    assert sum(map(abs, cards)) <= min(sum(map(abs, rival)) for rival in table if table[rival] <= best + 0.01 - noise)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "seats", "metric"),
    [
        ("official", FAMILY, "win_rate_by_player"),
        ("official", ",".join(["random", "expert"] * 5), "win_rate_by_player"),
        ("official+teams.size=2", "novice,expert,novice,expert", "win_rate_by_team"),
    ],
)
def test_an_even_game_is_even_on_another_seed(rules, seats, metric):
    found = unosim.balance(rules, seats=seats, even=True, games=6000)
    assert found.meets == "yes"
    assert unevenness(rules, seats, found.handicap, 20_000, metric) < min(
        0.03, unevenness(rules, seats, None, 20_000, metric) - 0.01
    )


@pytest.mark.slow
def test_yes_holds_on_other_seeds_though_many_candidates_lie_at_the_edge():
    """Each second of the deal adds 1/60 minute, so the cheapest that passes by luck would be chosen every time."""
    request = {"vary": "pace.deal=60-120:4", "players": 2, "games": 3000}
    truth = unosim.simulate("official+pace.deal=120", players=2, games=200_000, seed=99).summary()
    longest = truth.query("metric == 'minutes'")["estimate"].item()
    found = [
        unosim.balance("official+pace.deal=120", target=f"minutes<{longest - 0.5}", seed=seed, **request)
        for seed in range(8)
    ]
    chosen = [int(answer.rules.rpartition("=")[2]) for answer in found if answer.meets == "yes"]
    assert len(chosen) >= 7
    assert 64 < min(chosen) <= max(chosen) <= 90


@pytest.mark.slow
def test_even_goes_with_rule_changes_and_targets():
    request = {"vary": "pace.turn=1-7", "toggle": "stacking", "target": "minutes_p50<2.2", "games": 5000}
    found = unosim.balance("official", seats=FAMILY, even=True, **request)
    rows = unosim.simulate(found.rules, seats=FAMILY, seating="shuffle", handicap=found.handicap, games=20_000, seed=9)
    assert rows.summary().query("metric == 'minutes_p50'")["estimate"].item() < 2.2
    assert (found.meets, "stacking" in found.rules) == ("yes", False)
    assert unevenness(found.rules, FAMILY, found.handicap, 20_000) < 0.04


@pytest.mark.slow
def test_a_space_far_larger_than_a_sweep():
    """Only both keys far from the base meet the targets, and the other factors must be left alone."""
    vary = {"pace.turn": range(1, 201), "score.black": range(500), "score.action": [20], "deck.wild4": range(9)}
    target = ["minutes=60-70", "points>250"]
    found = unosim.balance("official", vary=vary, toggle="stacking,jump-in", target=target, players=4, games=3000)
    outcome = outcome_of(record_of(found))
    assert (found.meets, outcome.winner.candidate.cost.changes) == ("yes", 2)
    assert outcome.rule_sets_tried < outcome.rule_sets / 1000


@pytest.mark.parametrize("budget", [100, 60_000])
def test_the_small_search_keeps_to_its_budget(budget):
    [job], played = Request({"seats": FAMILY}, 1).jobs([parse_rules("official")]), []
    with closing(Threads(1)) as workers:
        evened, tally = even_handicap(job, budget, workers, lambda games, _: played.append(games))
    assert (played[-1] <= budget, tally.played) == (True, budget // 16)
    assert budget == 100 or unevenness("official", FAMILY, evened.lineup.typed_handicap, 10_000) < 0.04


def test_two_combinations_may_spell_the_same_rule_set():
    toggles = ["stacking", "jump-in", "seven-zero", "forced-play", "draw-to-match", "stacking+jump-in"]
    found = unosim.balance("official", toggle=toggles, target="turns<3", players=2, games=200, threads=1)
    assert (found.rules, found.meets) == ("official+jump-in", "no")
