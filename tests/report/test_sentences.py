"""Verdicts and sentences say what the figures support, and no more."""

from dataclasses import replace

import pytest

import unosim
from tests.report.pages import SHARES_REPORTS, SLOT, blocks, drawn, job_for, made, tally_of, text_of, titles
from unosim.engine.tallies.counts import Cause
from unosim.reporting.blocks import Caution, Command, DataTable, Lead, Listing, Paragraph, Points
from unosim.reporting.commands import with_replay
from unosim.reporting.displays import per_100
from unosim.reporting.report_data import Variant
from unosim.reporting.samples import PageSample
from unosim.reporting.topics import appendix, fairness, skill, verdict
from unosim.reporting.topics.penalties import cause_names
from unosim.reporting.topics.ranking import LONG, ranked
from unosim.reporting.topics.strategies import tip
from unosim.reporting.topics.verdict import FAIR
from unosim.request.plan import Plan
from unosim.results.runs import record_of
from unosim.rules.expression import parse_rules
from unosim.stats.figures import Slot
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import skill as skill_score
from unosim.summaries.record import RunRecord
from unosim.summaries.strategies import Habit
from unosim.wording.differences import amount
from unosim.wording.numbers import number, of_100, plus_minus

pytestmark = SHARES_REPORTS


def played(wins, **outcomes):
    job = job_for(len(wins))
    return PageSample(RunRecord(Plan("run", (job,), 1, Slot(SLOT)), {job: tally_of(wins, **outcomes)}), job)


def known(*tables):
    return Variant(tables)


@pytest.mark.parametrize(
    ("question", "wins", "outcomes", "answer", "text"),
    [
        (FAIR, [520_000, 480_000], {}, "yes", "4.0% imbalance"),
        (FAIR, [530_000, 470_000], {}, "no", "6.0% imbalance"),
        (FAIR, [5_200, 4_800], {}, "unclear", "2.0–6.0% imbalance"),
        (FAIR, [5_300, 4_700], {}, "unclear", "4.0–8.0% imbalance"),
        (FAIR, [5, 5], {}, "unclear", "0–66% imbalance"),
        (FAIR, [0, 0], {"unfinished": 500}, "unclear", "too few won"),
        ("Fits the slot", [50_000, 50_000], {"late": 9_000}, "yes", "91.0% in time"),
        ("Fits the slot", [50_000, 50_000], {"late": 11_000}, "no", "89.0% in time"),
        ("Fits the slot", [500, 500], {"late": 90}, "unclear", "89.0–92.7% in time"),
        ("Fits the slot", [40_000, 40_000], {"unfinished": 20_000}, "no", "80.0% in time"),
        ("Finishes", [500_000, 500_000], {"unfinished": 1}, "yes", "over 99.9% have a winner"),
        ("Finishes", [49_000, 49_000], {"unfinished": 2_000}, "no", "98.0% have a winner"),
        ("Finishes", [50, 50], {}, "unclear", "96.3–100.0% have a winner"),
    ],
)
def test_an_answer_needs_the_whole_interval(question, wins, outcomes, answer, text):
    assert verdict.judged(played(wins, **outcomes))[question] == (answer, text)


@pytest.mark.parametrize(
    ("tables", "sentence"),
    [
        (
            [([50_000] * 2, 0), ([50_000] * 3, 0), ([50_000] * 4, 0)],
            "With 2 to 4 players, a game of “tang” favours no seat, fits a 20-minute slot and reliably finishes.",
        ),
        (
            [([60_000, 40_000], 50_000)],
            "With 2 players, a game of “tang” reliably finishes, but favours some seats "
            "and does not fit a 20-minute slot.",
        ),
        (
            [([50_000] * 2, 0), ([60_000, 50_000, 40_000], 0), ([250] * 4, 0)],
            "With 2 to 4 players, a game of “tang” fits a 20-minute slot and reliably finishes. "
            "It favours no seat with 2 players, but some with 3; with 4 it is unclear.",
        ),
        (
            [([2, 2], 0)],
            "It is unclear whether a game of “tang” favours any seat, fits a 20-minute slot or reliably finishes.",
        ),
    ],
)
def test_the_headline_follows_the_answers(tables, sentence):
    assert verdict.headline(known(*(played(wins, late=late) for wins, late in tables)), Slot(SLOT)) == sentence


@pytest.mark.parametrize(
    ("wins", "ending"),
    [
        ([26_000, 25_000, 25_000, 24_000], "the first seat wins 26 games of 100, and the dealer 24"),
        ([25_000, 22_000, 28_000, 25_000], "seat 3 wins 28 games of 100, and seat 2 wins 22"),
        ([2_520_000, 2_500_000, 2_500_000, 2_480_000], "the first seat wins 25.2 games of 100, and the dealer 24.8"),
        ([26, 25, 25, 24], "no seat wins clearly more games than another"),
    ],
)
def test_seats_are_named_only_if_they_differ(wins, ending):
    assert fairness.seat_wins(played(wins)) == f"With 4 players {ending}"


@pytest.mark.parametrize(
    ("match_wins", "overall", "left"),
    [
        ([50_000, 50_000], "Over a whole match it is clearly smaller with 2 players. ", "at most 0.7%"),
        ([60_000, 40_000], "Over a whole match it is clearly larger with 2 players. ", "between 19.3% and 20.7%"),
        ([520, 480], "", "at most 11%"),
    ],
)
def test_what_is_left_over_a_match(match_wins, overall, left):
    variant = known(played([53_000, 47_000]))
    variant.matches = {2: played(match_wins)}
    assert fairness.over_a_match(variant) == f"{overall}With 2 players it is 6.0% in one game, and {left} over a match."


@pytest.mark.parametrize(
    ("wins", "start"),
    [
        ([50_000, 50_000], "Yes."),
        ([60_000, 40_000], "Not everywhere. With 2 novice players, “no seat is favoured” becomes no."),
        ([530, 470], "No clear answer is overturned"),
    ],
)
def test_whether_the_verdict_holds_with_other_players(wins, start):
    tested = known(played([50_000, 50_000]))
    tested.tables = {"novice": {2: played(wins)}}
    assert skill.holds(tested, tested.tables).startswith(start)


def test_skill_runs_from_luck_to_certainty():
    assert [skill_score(Estimate(share), 4).estimate for share in (0.25, 0.625, 1)] == [0, 0.5, 1]


def test_the_page_gives_the_figures_of_run():
    summary = unosim.simulate("official+stacking", players=4, games=4000).summary().set_index(["metric", "group"])
    rows = summary["estimate"]
    report = made("ordinary")
    assert titles(report)["game_length"] == (
        f"With 4 players a typical game lasts {rows['turns_p50', 'all']:.0f} turns, "
        f"and one in ten lasts more than {rows['turns_p90', 'all']:.0f}"
    )
    cards = Estimate.from_row(summary.loc["penalty_cards", "all"])
    assert f"the table draws {number(cards, 1)} penalty cards in an average game" in text_of(report)
    bars = drawn(report, "seat_wins").axes[0].patches
    assert [bar.get_height() for bar in bars] == pytest.approx(list(100 * rows["win_rate"]))


def test_guests_fare_as_in_a_tournament():
    rows = unosim.tournament(
        ["novice", "expert"], rules="official+stacking", field="casual", players=4, games=400
    ).summary()
    wins = rows.query("field == 'casual' and metric == 'win_rate'").to_dict("records")
    novice, expert = (of_100(Estimate.from_row(row)) for row in wins)
    assert f"an expert wins about {expert} games of 100 and a novice {novice}." in text_of(made("ordinary"))
    [table] = [table for table in blocks(made("ordinary"), DataTable) if "among casual" in table.caption]
    novice, expert = (plus_minus(Estimate.from_row(row).per(0.01), 1) for row in wins)
    assert "±" in expert
    assert ["4", novice, expert, "25"] in table.rows


def test_changes_are_ranked_with_the_verdicts_of_compare():
    results = unosim.compare("official", "+jump-in", "+draw-to-match", "+match.games=3", players=4, games=5000)
    long = results.summary().query("metric == 'minutes_p90'").sort_values("difference", ascending=False)
    report = unosim.report(results)
    [table] = [table for table in blocks(report, DataTable) if table.caption == "The change in a game with 4 players"]
    assert [f"official{row[0]}" for row in table.rows] == list(long["rules"])
    assert [row[2][0] for row in table.rows] == [
        {"higher": "+", "lower": "−", "same": "a", "unclear": "u"}[found] for found in long["verdict"]
    ]
    largest = ranked(record_of(results).findings, 4, LONG.metric)["official+draw-to-match"].value
    assert largest.difference == long["difference"].max()
    title = f"With 4 players, “+draw-to-match” adds about {amount([largest])} to a long game"
    assert titles(report)["change_in_game_length"] == title
    bars = drawn(report, "change_in_game_length").axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(list(long["difference"]))


def test_one_game_supports_no_claim():
    report = made("one game")
    assert "“+deal.cards=1” does not clearly move" in titles(report)["change_in_game_length"]
    assert "Too few games were won with 2 players to tell how long they take." in text_of(report)
    assert "game_length" not in titles(report)


def test_with_no_won_game_it_says_so_and_shows_one():
    report = made("never won")
    assert "too often ends with no winner" in blocks(report, Lead)[0].text
    assert blocks(report, Points)[0].points == [
        ("No winner", "With 2 players, 100% of games were given up unfinished.")
    ]
    assert blocks(report, Command)[0].text == "unosim replay tang+limits.turns=1 --players 2 --game 0"


def test_void_games_come_with_a_warning():
    report = unosim.report(unosim.simulate("tang+draw.empty_stock=void", players=10, games=2000))
    assert any("biased" in caution.text for caution in blocks(report, Caution))
    assert any("were void" in command.caption for command in blocks(report, Command))


def test_teams_are_judged_as_teams():
    text = text_of(made("teams"))
    assert "Games won of 100, by team" in text
    assert "a team of novices" in text
    assert "An equal share is 50." in text


def test_rule_sets_with_no_player_count_in_common():
    report = unosim.report("tang+teams.size=3", "tang+teams.size=5", "tang", players="6,10", games=200)
    assert "share no player count with it: “tang+teams.size=5”." in text_of(report)


def test_every_cause_of_penalty_cards_has_a_name():
    assert list(cause_names(parse_rules("tang").rules)) == [cause.name.lower() for cause in Cause]


def test_records_do_not_claim_to_cover_unfinished_games():
    report = unosim.report("tang+limits.turns=30", players=4, games=300)
    assert "records among the won games" in text_of(report)


def test_even_wins_are_not_called_perfectly_fair():
    sample = played([5000, 5000])
    assert sample["seat_imbalance"][:1] == (0,)
    assert sample["seat_imbalance"].high == pytest.approx(0.0196, abs=1e-4)
    assert verdict.judged(sample)[FAIR] == ("yes", "at most 2.0% imbalance")


def test_no_command_is_printed_for_players_that_it_cannot_name():
    impostor = unosim.Strategy("expert", extends="expert", play=["prefer black"])
    results = unosim.simulate(strategy=impostor, players=2, games=300)
    report = unosim.report(results)
    assert [command.text for command in blocks(report, Command | Listing)] == [impostor.to_toml().rstrip()]
    assert f"it is game {results.extremes().set_index('metric')['game']['turns']}." in text_of(report)


def test_no_command_is_printed_for_rules_that_it_cannot_name():
    results = unosim.simulate({"description": "Ours", "deal": {"cards": 5}}, players=2, games=50)
    [job] = record_of(results).plan.jobs
    renamed = replace(job, rule_set=replace(job.rule_set, name="official"))
    assert isinstance(with_replay("Look.", renamed, 3), Paragraph)
    assert with_replay("Look.", job_for(2), 3) == Command("Look.", "unosim replay tang --players 2 --game 3")


def test_named_players_are_told_by_the_best_and_the_worst():
    wins = [Estimate(share, 0.01, share - 0.02, share + 0.02) for share in (0.19, 0.42, 0.39)]
    assert fairness.clearly_apart(wins, seats=False) == (1, 0)
    assert fairness.clearly_apart(wins) == (2, 0)


@pytest.mark.parametrize(
    ("expressions", "parts"),
    [
        (["mau-mau"], ["mau-mau"]),
        (["all-wild", "tang+challenge"], ["all-wild", "tang", "challenge"]),
        (["official+deck.wild4=0"], []),
    ],
)
def test_a_description_is_left_out_only_if_its_cards_are_gone(expressions, parts):
    told = appendix.descriptions([parse_rules(expression) for expression in expressions])
    assert [label for label, _ in told.points] == parts


def test_the_biggest_penalty_says_what_it_leaves_out():
    def record(rules):
        commands = blocks(unosim.report(unosim.simulate(rules, players=4, games=20)), Command)
        return next(command.caption for command in commands if "biggest single penalty" in command.caption)

    assert record("official+deck.downpour=4").endswith("leaves out what a card makes someone draw at once.")
    assert record("official") == "The biggest single penalty was 4 cards, with 4 players."


@pytest.mark.parametrize(("other", "same"), [("+stacking", True), ("+deck.wild=6", False)])
def test_only_one_deck_has_the_same_shuffles(other, same):
    paragraphs = blocks(unosim.report(unosim.compare("official", other, players=2, games=10)), Paragraph)
    [told] = [paragraph.text for paragraph in paragraphs if "is measured against" in paragraph.text]
    assert ("on the same shuffles" in told) == same


@pytest.mark.parametrize(
    ("rate", "words"), [(0.004, "it hardly ever draws on purpose."), (0.5, "it draws on purpose five times in ten.")]
)
def test_a_tip_has_an_adverb_before_its_verb_and_a_count_after_it(rate, words):
    assert tip(Habit((), Estimate(rate), None)).endswith(words)


def test_a_share_is_shown_in_percent_and_its_change_in_points():
    results = unosim.compare("official", "+deal.cards=1", players=4, games=2000)
    [change] = 100 * results.summary().query("metric == 'seat_imbalance'")["difference"]
    rows = {row[0]: row[1:] for table in blocks(unosim.report(results), DataTable) for row in table.rows}
    before, after, written = rows["Seat imbalance"]
    assert before[-1] == after[-1] == "%"
    assert float(written.removesuffix(" points")) == pytest.approx(change, abs=0.5)


def test_wins_of_100_and_their_margin_stay_within_100():
    assert [per_100(wins) for wins in played([1, 0]).seat_wins] == ["100 (20 to 100)", "0 (0 to 80)"]
