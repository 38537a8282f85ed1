"""Whole games under random rules and at the extremes, each followed by the referee."""

from dataclasses import replace
from itertools import groupby, product

import pytest

from tests.engine import extremes
from tests.engine.audit import DRAMA, FIRST_METRIC, audit_games, audit_random_job, audit_random_match, played, unlikely
from tests.engine.random_jobs import EDITIONS, careless, job_of, random_job
from tests.referee.odds import Odds
from unosim.engine.table.events import EventKind, Way
from unosim.engine.tallies.counts import COLUMNS, METRIC_NAMES, Outcome
from unosim.reading import bundled
from unosim.run.chunk import WatchedGame
from unosim.strategy.language import Slip
from unosim.strategy.lineup import Seating
from unosim.strategy.script import Strategy, built_in_strategies

JOBS_IN_A_TEST = 25
EVERYTHING = (
    "tang+challenge+jump-in+jump.sum=any-colour+fines.false_jump=1+misplay-fine+five-seconds+seven-zero+wild-choices"
    "+deck.shuffle_hands=2+deck.swap_hands=2+deck.wild4=20+deck.number=4+deck.highest_number=4+limits.turns=100"
)


def events_of(verdicts, kind):
    return [event for verdict in verdicts for event in verdict.table.stream.events if event.kind == kind]


@pytest.mark.parametrize(
    "first", [0, 25, *(pytest.param(first, marks=pytest.mark.slow) for first in range(50, 250, JOBS_IN_A_TEST))]
)
def test_random_games(first):
    odds = Odds()
    for seed in range(first, first + JOBS_IN_A_TEST):
        audit_random_job(seed, odds)
    assert not unlikely(odds)


@pytest.mark.parametrize("first", range(0, 100, JOBS_IN_A_TEST))
@pytest.mark.slow
def test_random_matches(first):
    assert sum(map(audit_random_match, range(first, first + JOBS_IN_A_TEST))) >= 3


@pytest.mark.parametrize("base", ["tang", "official"])
@pytest.mark.parametrize("house_rule", bundled("house-rules"))
def test_each_house_rule_on_each_base(base, house_rule):
    audit_games(job_of(f"{base}+{house_rule}+limits.turns=300", ["casual", "random", "novice", "casual"]), 3)


@pytest.mark.parametrize("house_rule", bundled("house-rules"))
def test_drama_under_each_house_rule(house_rule):
    """Nobody slips, so most of these take the copy of the turn that looks at one hand alone."""
    audit_games(job_of(f"official+{house_rule}+deck.wild4=16+limits.turns=60", "random", 4, drama=True), 3)


@pytest.mark.parametrize("strategy", built_in_strategies())
def test_each_built_in_strategy(strategy):
    audit_games(job_of(EVERYTHING, strategy, 4), 3)


def test_what_is_left_to_chance_has_its_odds():
    odds, sloppy = Odds(), careless(0.03, *(slip.name for slip in Slip))
    forgetful = Strategy("forgetful", slips={"missed_uno": 0.5, "overlook_uno": 0.7})
    trader = careless(0.3, "wrong_card_after_draw", play=["hold number"], wild=["prefer swap"])
    audit_games(job_of(EVERYTHING, ["random", "casual", sloppy, trader], seating=Seating.SHUFFLE), 30, odds=odds)
    audit_games(job_of(EVERYTHING, ["random", "casual"] * 2), 60, odds=odds)
    audit_games(
        job_of("official+same-number+deck.highest_number=2+deck.number=6+deal.cards=5", forgetful, 3), 150, odds=odds
    )
    topics = {topic.partition(":")[0] for topic in odds.standard_errors_off()}
    assert topics >= {"stock", "play", "name_colour", "first to jump"}
    assert topics >= {"challenge", "shuffled hands", "taken blind", "last of a run", "Being caught", "MISSED_UNO"}
    assert not unlikely(odds)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("house_rules", ["", "+jump-in+stack-anything+last-place", "+partners+challenge+wild-choices"])
def test_each_edition(edition, house_rules):
    seats = ["casual", "random", "novice", "expert"]
    audit_games(job_of(f"{edition}{house_rules}+limits.turns=200", seats, drama=True, worth=True), 2)


def test_counting_drama_and_worth_changes_no_game():
    same = [FIRST_METRIC + place for place, name in enumerate(METRIC_NAMES) if name not in DRAMA]
    for job in map(random_job, range(40)):
        plain, *studied = (
            played(replace(job, drama=drama, worth=worth), 20).games[:, [0, 1, 2, *same]].tolist()
            for drama, worth in product((False, True), repeat=2)
        )
        assert studied == [plain] * 3


@pytest.mark.parametrize("rules", ["official", "flip"])
def test_a_handicap_changes_the_common_deal_and_no_more(rules):
    for number in range(10):
        [even], [uneven] = (
            audit_games(job_of(f"{rules}+limits.turns=1", "casual", 3, handicap=handicap), 1, number)
            for handicap in ((), (2, 0, -3))
        )
        (more, same, fewer), common = uneven.table.dealt, even.table.dealt
        assert (more > common[0], same == common[1], fewer < common[2]) == (True, True, True)


@pytest.mark.parametrize("name", extremes.EXTREME_DECKS)
def test_an_extreme_deck(name):
    assert events_of(audit_games(extremes.EXTREME_DECKS[name], 3), EventKind.LAID)


def test_both_piles_empty():
    assert events_of(audit_games(extremes.BOTH_PILES_EMPTY, 10), EventKind.NOTHING_TO_DRAW)


def test_a_last_card_that_may_not_be_played():
    won = [verdict for verdict in audit_games(extremes.NO_LAST_CARD, 30) if verdict.outcome == Outcome.WON]
    assert {verdict.table.top.id for verdict in won} == {"0"}


def test_hundreds_of_copies_of_one_card_in_a_hand():
    verdicts = audit_games(extremes.ONE_CARD_BY_THE_HUNDRED, 3)
    assert max(verdict.metrics["biggest_hand"] for verdict in verdicts) > 266


@pytest.mark.parametrize(("job", "way"), [(extremes.LONGEST_SUMS, Way.SUM), (extremes.LONGEST_RUNS, Way.RUN)])
def test_236_cards_laid_at_once(job, way):
    laid = groupby(events_of(audit_games(job, 5), EventKind.LAID), lambda event: (event.seat, event.number))
    assert max(len(list(cards)) for (_, how), cards in laid if how == way) >= 236


def test_a_pending_penalty_beyond_16_bits():
    assert max(event.number for event in events_of(audit_games(extremes.HUGE_PENALTY, 1), EventKind.OWES)) > 2**16


def test_fines_and_jumps_that_feed_each_other():
    [verdict] = audit_games(extremes.FINES_FEED_JUMPS, 1)
    assert (verdict.outcome, verdict.metrics["turns"], verdict.metrics["cards_played"]) == (Outcome.UNFINISHED, 0, 1000)


def test_the_longest_scripts():
    audit_games(extremes.LONGEST_SCRIPTS, 1)


def test_sums_of_squares_beyond_64_bits():
    tally, points = played(extremes.MOST_POINTS, 8).tally, 1000 * 249 * 10_000
    assert tally.total("points") == 8 * points
    assert tally.squares[COLUMNS["points"].start] == 8 * points**2 > 2**64


def test_values_on_both_sides_of_a_digit_and_of_the_last_bin():
    job = job_of(f"tang+score.action=10000+{extremes.deck_of_only(skip=480, zero=20)}+deal.cards=110", "casual", 2)
    chunk = played(job, 300)
    points = [row[FIRST_METRIC + METRIC_NAMES.index("points")] for row in chunk.games.tolist() if row[0] == Outcome.WON]
    assert min(points) < 2**20 < max(points)
    assert chunk.tally.squares[COLUMNS["points"].start] == sum(value**2 for value in points)
    audit_games(job, 2)


def test_a_game_with_more_events_than_the_table_holds_is_told_whole():
    job = job_of(f"five-seconds+{extremes.deck_of_only(zero=30)}+limits.turns=100000", careless(1, "slow_play"), 2)
    turns = [event.seat for event in WatchedGame(job, 0).events() if event.kind == EventKind.TURN]
    assert turns == [0, 1] * 50_000
