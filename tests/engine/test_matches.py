"""Matches: scoring and the deal on staged games, and fairness over real ones."""

from collections import Counter
from itertools import repeat

import pytest
from scipy.stats import chisquare

import unosim
from tests.engine.audit import audit_matches, played
from tests.engine.extremes import deck_of_only
from tests.engine.random_jobs import job_of
from tests.engine.tabletop import staged_match
from unosim.engine.table.events import EventKind
from unosim.engine.tallies.counts import Outcome
from unosim.run.chunk import WatchedGame
from unosim.strategy.lineup import Seating

OUT = None
FORMATS = ["points", "penalty", "chips"]
THREE_GAMES = [[OUT, 10, 20, 30], [5, OUT, 40, 1], [7, 70, OUT, 2]]


@pytest.mark.parametrize(
    ("rules", "scores", "wins"),
    [
        ("tang+match.target=79", [60, 46, 79, 0], [0, 0, 1, 0]),
        ("tang+match.format=penalty+match.target=80", [12, 80, 60, 33], [1, 0, 0, 0]),
        ("tang+match.format=chips+match.games=3", [48, -34, 19, -33], [1, 0, 0, 0]),
        ("tang+partners+match.target=139", [139, 46], [1, 0, 1, 0]),
        ("official+partners+match.target=112", [112, 45], [1, 0, 1, 0]),
        ("tang+partners+match.format=penalty+match.target=100", [72, 113], [1, 0, 1, 0]),
        ("official+partners+match.format=penalty+match.target=100", [45, 112], [1, 0, 1, 0]),
        ("tang+partners+match.format=chips+match.games=3", [67, -67], [1, 0, 1, 0]),
        ("official+partners+match.format=chips+match.games=3", [67, -67], [1, 0, 1, 0]),
    ],
)
@pytest.mark.parametrize("seats", ["match.dealer=winner", "match.dealer=random+match.reseat_every=1"])
def test_scores_follow_players(rules, scores, wins, seats):
    match = staged_match(f"{rules}+{seats}", 4, THREE_GAMES)
    assert (match.outcome, len(match.seatings), match.scores, match.wins) == (Outcome.WON, 3, scores, wins)


@pytest.mark.parametrize(
    ("rules", "games", "wins"),
    [
        ("match.format=penalty+match.target=9", [[OUT, 0, 9, 0]], [1 / 3, 1 / 3, 0, 1 / 3]),
        ("match.format=chips+match.games=2", [[OUT, 5, 1, 1], [5, OUT, 1, 1]], [1 / 2, 1 / 2, 0, 0]),
        ("match.format=chips+match.games=1+partners", [[OUT, 0, 3, 0]], [1 / 2] * 4),
    ],
)
def test_tied_winners_share_the_win(rules, games, wins):
    assert staged_match(rules, 4, games).wins == wins


def test_the_balances_of_a_chips_match_add_up_to_0():
    games = [[OUT if player == game % 6 else player * game % 17 for player in range(6)] for game in range(40)]
    for teams in ("", "+teams.size=2", "+teams.size=3", "+teams.size=3+score.partner_hands=false"):
        scores = staged_match(f"tang+match.format=chips+match.games=40{teams}", 6, games).scores
        assert sum(scores) == 0
        assert any(scores)


@pytest.mark.parametrize("seed", range(4))
def test_who_deals_next(seed):
    games = [THREE_GAMES[0], Outcome.VOID, Outcome.UNFINISHED, *THREE_GAMES[1:]]

    def dealers(rule):
        match = staged_match(f"match.format=chips+match.games=3+match.dealer={rule}", 4, games, seed)
        assert all(seating == [(seating[0] + seat) % 4 for seat in range(4)] for seating in match.seatings)
        return [seating[-1] for seating in match.seatings]

    assert dealers("winner")[1:] == [0, 0, 0, 1]
    first, *later = dealers("rotate")
    assert later == [(first + passes) % 4 for passes in (1, 1, 1, 2)]
    assert len(set(dealers("random")[1:4])) == 1


def test_the_first_dealer_and_a_random_one_are_anyone():
    firsts = Counter(staged_match("match.target=1", 4, THREE_GAMES, seed).seatings[0][-1] for seed in range(200))
    match = staged_match("match.target=400+match.dealer=random", 4, repeat([OUT, 1, 0, 0]))
    passes = Counter((b[-1] - a[-1]) % 4 for a, b in zip(match.seatings, match.seatings[1:], strict=False))
    for counts in (firsts, passes):
        assert chisquare([counts[player] for player in range(4)]).pvalue > 1e-5


@pytest.mark.parametrize(("players", "size", "seatings"), [(4, 1, 6), (6, 2, 8), (6, 3, 12)])
def test_reseating_draws_evenly_from_the_seatings_that_space_partners_evenly(players, size, seatings):
    game, teams = [OUT, 1, *[0] * (players - 2)], players // size
    match = staged_match(f"match.target=601+match.reseat_every=1+teams.size={size}", players, repeat(game))
    drawn = Counter(map(tuple, match.seatings[1:]))
    assert len(drawn) == seatings
    assert all(
        it[-1] == 0 and all((it[seat] - it[seat - teams]) % teams == 0 for seat in range(players)) for it in drawn
    )
    assert chisquare(list(drawn.values())).pvalue > 1e-5


def test_only_won_games_count_towards_reseating():
    games = [[OUT, *[1] * 9], Outcome.VOID] * 7
    seatings = staged_match("match.target=63+match.reseat_every=3", 10, games).seatings
    assert [game for game in range(2, 13) if seatings[game] != seatings[game - 1]] == [5, 11]


@pytest.mark.parametrize("scoreless", [Outcome.VOID, Outcome.UNFINISHED, [OUT, 0]])
def test_a_match_is_given_up_after_100_games_in_a_row_without_a_point(scoreless):
    match = staged_match("tang", 2, [*[scoreless] * 99, [OUT, 1], *[scoreless] * 200])
    assert (match.outcome, len(match.seatings), match.wins) == (Outcome.UNFINISHED, 200, [0, 0])


@pytest.mark.parametrize(("target", "outcome"), [(300, Outcome.WON), (301, Outcome.UNFINISHED)])
def test_a_match_may_be_won_in_the_last_game_allowed(target, outcome, monkeypatch):
    monkeypatch.setattr("unosim.engine.game.match.MAX_GAMES_IN_A_MATCH", 300)
    games = [[OUT, 100] if game % 100 == 99 else Outcome.VOID for game in range(400)]
    match = staged_match(f"match.target={target}", 2, games)
    assert (match.outcome, len(match.seatings)) == (outcome, 300)


def test_a_match_is_given_up_after_10000_games():
    rules = f"{deck_of_only(wild=9)}+deal.cards=1+score.black=1+match.target=100000"
    job = job_of(rules, "casual", 2, matches=True)
    assert played(job, 1).tally.total("unfinished") == 1
    assert sum(event.kind == EventKind.WENT_OUT for event in WatchedGame(job, 0).events()) == 10_000


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("rules", ["tang+partners+reseat", "official+partners+last-place+limits.turns=9"])
def test_real_matches_agree_with_the_referee(form, rules):
    rules += f"+match.format={form}+match.target=120+match.games=4+deal.cards=2"
    audit_matches(job_of(rules, ["casual", "random", "novice", "casual"], seating=Seating.SHUFFLE, matches=True), 2)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(("rules", "players", "teams"), [("tang", 3, 3), ("official+partners+reseat", 6, 3)])
def test_equal_strategies_win_equal_shares_of_matches(form, rules, players, teams):
    rules += f"+match.format={form}+match.target=60+match.games=2+deal.cards=1"
    rows = unosim.match(rules, players=players, matches=20_000, threads=1).summary()
    wins = rows[rows.metric == "match_win_rate"]
    assert len(wins) == teams
    assert wins.estimate.sum() == pytest.approx(1)
    assert ((wins.estimate - 1 / teams).abs() < 5 * wins.se).all()


def test_games_per_match_counts_void_games_too():
    rules = "tang+match.format=chips+match.games=3+limits.turns=25"
    games = unosim.simulate(rules, players=2, games=50_000, threads=1).summary().set_index("metric").estimate
    matches = unosim.match(rules, players=2, matches=10_000, threads=1).summary().set_index("metric").estimate
    assert 0.3 < games["unfinished_rate"] < 0.9
    assert matches["games_per_match"] == pytest.approx(3 / (1 - games["unfinished_rate"]), rel=0.05)
