import os
import re
from collections import Counter
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.color import Color
from rich.text import Text

import unosim
from tests.engine.random_jobs import random_job
from tests.engine.tabletop import hands_on
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.sizes import NO_CARD
from unosim.experiments.replay import Replay, watch_game
from unosim.reporting.replay import commentary_lines
from unosim.reporting.replay.commentary import Act, CardsLeft, Commentator
from unosim.reporting.replay.open_table import OpenTable
from unosim.reporting.terminal import COLOUR_STYLES, TIE, painted, painted_lines
from unosim.rules.expression import parse_rules
from unosim.run import chunk

BUSY = (
    "official+stacking+stack.deflect=true+jump-in+sum-jump+seven-zero+wild-choices+same-number+last-place+misplay-fine"
    "+deck.shuffle_hands=2+deck.swap_hands=2+deck.wild4=12+deck.colours=2+fines.advice=20+fines.false_uno=1"
    "+five-seconds+fines.wrong_card_after_draw=1+deal.cards=5+limits.turns=300"
)
HOLDS = "holds"
FUMBLER = unosim.Strategy(
    "fumbler", extends="novice", wild=[], play=["hold any if chance < 10"], slips={"advice": 0.02}
)


def plain(prose):
    return Text.from_ansi(prose).plain.replace(TIE, " ")


def with_card(*does, **keys):
    return {"extends": "official", "cards": {"mine": {"black": True, "does": list(does)}}, "deck": {"mine": 12}, **keys}


def follow(game):
    """Tell a game in every form, and check the commentator against the engine. Returns its kinds of event."""
    commentator = Commentator(game.job.rule_set.rules, "ABCDEFGHIJ"[: game.job.players])
    assert all(
        plain(commentator.prose(remarks)).endswith((".", "!", "]"))
        for _, remarks in commentator.passages(game.events())
    )
    table, counts = commentator.table, game.table.counts
    assert [Counter(table.held(seat)) for seat in range(table.players)] == hands_on(game.table)
    assert (table.turns, table.flips) == (counts.turns, counts.flips)
    lines = [line.plain for line in commentary_lines(game, hands=game.number % 4 == 0)]
    assert max(map(cell_len, lines)) <= 80
    kinds = Counter(Replay(game).events()["event"].tolist())
    assert (kinds["laid"], kinds["knocked_out"]) == (counts.cards_played, counts.knockouts)
    return kinds


def test_every_kind_of_event_is_told_and_documented():
    games = [watch_game(BUSY, game, strategy=FUMBLER) for game in range(15)]
    for rules in ("no-mercy+deck.shield=8+deck.mirror=8+knockout.cards=12", "flip"):
        games += [watch_game(rules, game) for game in range(5)]
    box = with_card("roll take 1-2 from chosen or nothing", "skip if hand < 5")
    games += [watch_game(box | {"cards.wild.when_drawn": ["self draws 1"]}, game) for game in range(5)]
    kinds = {kind for game in games for kind in follow(game)}
    assert kinds == {kind.name.lower() for kind in EventKind} - {"targeted", HOLDS}  # the rows after it name that seat
    page = (Path(__file__).parents[2] / "docs/replays.md").read_text().partition("| event |")[2]
    assert set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)) == kinds | {HOLDS}


@pytest.mark.parametrize("first", range(0, 40, 20))
def test_the_commentator_follows_games_of_random_decks_and_rules(first):
    for seed in range(first, first + 20):
        follow(chunk.WatchedGame(random_job(seed), seed))


def test_hands_are_passed_in_the_direction_of_that_moment():
    for game in range(5):
        assert follow(watch_game(with_card("pass hands", "reverse", "pass hands", "pass hands"), game))["passed_hands"]


@pytest.mark.parametrize(
    ("rules", "outcome"),
    [("tang", "wins"), ("deal.cards=26+draw.empty_stock=void", "void"), ("limits.turns=5", "unfinished")],
)
def test_a_replay_ends_as_its_saved_game_did(rules, outcome):
    for row in unosim.simulate(rules, players=4, games=5, seed=3, save_games=True).games().itertuples():
        text = str(unosim.replay(row.rules, players=row.players, seed=row.seed, game=row.game))
        assert f"{outcome} after {row.turns} turn" in text
        assert outcome != "wins" or f"Seat {row.winner_seat} wins" in text


def test_a_game_with_more_events_than_the_table_holds_is_told_whole():
    idle = unosim.Strategy("idle", play=["hold any if hand < 3"])
    events = list(watch_game("official+limits.turns=100000", strategy=idle, players=2).events())
    assert len(events) > chunk.EVENT_WINDOW
    assert sum(event.kind == EventKind.TURN for event in events) == 100_000


def test_hands_are_those_at_the_start_of_each_turn():
    events = unosim.replay("flip", game=1, hands=True).events()
    held = events[events["event"] == HOLDS].groupby("turn")["card"].agg(list)
    assert Counter(held[1]) == Counter(events.query("event == 'dealt' and turn == 0 and seat == 1")["card"])
    plays = events.query("event == 'laid' and detail == 'play'")
    assert all(play.card in held[play.turn] for play in plays.itertuples())
    without = unosim.replay("flip", game=1).events()
    assert events[events["event"] != HOLDS].reset_index(drop=True).equals(without)
    assert str(unosim.replay(hands=True)).count(" holds ") == unosim.replay().events()["turn"].max()


def test_a_draw_until_a_colour_has_no_count():
    events = unosim.replay(with_card("roulette")).events()
    assert events.query("event == 'owes'")["count"].isna().any()
    assert events["count"].min() >= 0


def test_a_deck_without_colours_names_none():
    replay = unosim.replay("all-wild")
    assert "named" not in set(replay.events()["event"])
    assert not set(str(replay).replace(".", " ").split()) & set(COLOUR_STYLES)


def test_cards_are_coloured_on_a_terminal_only(unosim_cli):
    uncoloured = unosim_cli("replay").stdout
    coloured = unosim_cli("replay", env=os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}).stdout
    assert "\x1b" not in uncoloured
    assert re.sub(r"\x1b\[[0-9;]*m", "", coloured) == uncoloured != coloured


def test_cards_are_coloured_by_what_they_are_and_names_stay_text():
    odd = {"extends": "official", "cards": {"wild": {"name": "[b]red 5"}}, "deck": {"wild": 40}}
    lines = list(commentary_lines(watch_game(odd, seats="blue=casual,Wild=casual")))
    styles = {line.plain[span.start : span.end]: span.style for line in lines for span in line.spans}
    assert styles["[b]red 5"].reverse
    greens = {style.color.number for text, style in styles.items() if text.startswith("green ")}
    assert greens == {Color.parse(COLOUR_STYLES["green"]).number}
    named = [line for line in lines if line.plain.lstrip().startswith("blue is dealt")]
    assert min(span.start for span in named[0].spans) > named[0].plain.index("dealt")


def test_a_name_stays_on_one_line_unless_it_is_very_long():
    def lines(prose):
        return [line.plain for line in painted_lines(prose, 14, Text(), 2)]

    assert lines(f"plays a {painted('red 5')}.") == ["plays a", "  red 5."]
    assert lines(painted("a very long name of a card that is new")) == [
        "a very long",
        "  name of a",
        "  card that is",
        "  new",
    ]
    assert lines("红红红红红 " + painted("五\x1b")) == ["红红红红红", "  五\\x1b"]


def test_control_codes_in_a_cards_name_stay_text():
    rules = with_card("roll self discards 1 mine or next discards 1 mine") | {"cards.mine.name": "\x1b[31mA\uffff"}
    text = str(unosim.replay(rules))
    assert "called \\x1b[31mA\\uffff" in " ".join(text.split())
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("does", "next_seat", "backwards", "skipped"),
    [(["skip 2"], 3, 0, [1, 2]), (["reverse", "skip"], 2, 1, [3]), (["skip all"], 0, 0, [1, 2, 3]), ([], 1, 0, [])],
)
def test_the_seats_that_a_card_passes_over(does, next_seat, backwards, skipped):
    table = OpenTable(parse_rules(with_card(*does)).rules, 4)
    for kind in (EventKind.DEALT, EventKind.LAID):
        table.follow(Event(kind, 0, len(table.side.kinds) - 1, Way.PLAY))
    table.follow(Event(EventKind.NEXT, next_seat, backwards, 0))
    assert table.skipped(next_seat) == skipped


def remarks_on(rules, *events):
    """Each event is a kind, a seat, a card's name and a number. Every seat holds two red Skips."""
    rules = parse_rules(rules).rules
    side = rules.deck.sides[0]
    places = {side.name_of(place): place for place in range(len(side.kinds))} | {None: NO_CARD, 0: 0}
    dealt = [(EventKind.DEALT, seat, "red Skip", 0) for seat in range(4) for _ in range(2)]
    told = Commentator(rules, "ABCD").passages(
        Event(kind, seat, places[card], number) for kind, seat, card, number in [*dealt, *events]
    )
    return [remark for _, remarks in list(told)[4:] for remark in remarks]


def skipped_in(remarks):
    return [remark.seat for remark in remarks if isinstance(remark, Act) and remark.words == "is skipped"]


SKIP = [(EventKind.LAID, 0, "red Skip", Way.PLAY), (EventKind.NEXT, 2, 0, 0)]


def test_a_skip_that_is_jumped_on_skips_nobody():
    jump = [(EventKind.LAID, 2, "red Skip", Way.JUMP), (EventKind.NEXT, 0, 0, 0)]
    assert skipped_in(remarks_on("jump-in", *SKIP)) == [1]
    assert skipped_in(remarks_on("jump-in", *SKIP, *jump)) == [3]


@pytest.mark.parametrize(("rules", "skipped"), [("official", [1]), ("last-place", [1, 1])])
def test_a_last_skip_is_told_only_if_play_goes_on(rules, skipped):
    remarks = remarks_on(rules, *SKIP, (EventKind.TURN, 0, None, 0), *SKIP)
    assert skipped_in(remarks) == skipped
    assert [remark.size for remark in remarks if isinstance(remark, CardsLeft)] == [1, 0]


def test_a_penalty_that_the_stock_cannot_pay_is_not_said_to_be_taken():
    paid, unpaid = (
        remarks_on("official", (EventKind.OWES, 1, 0, owed), (EventKind.TOOK, 1, "red 1", 0))[0] for owed in (1, 2)
    )
    assert (plain(paid.words), plain(unpaid.words)) == ("takes 1 card: red 1", "must take 2 cards, starting with red 1")


def test_only_acts_of_one_seat_are_joined():
    commentator = Commentator(parse_rules("official").rules, ["Ann", "Ann Marie"])
    acts = [Act(0, "plays"), CardsLeft(2), Act(0, "names"), Act(1, "waits")]
    assert plain(commentator.prose(acts)).strip() == "Ann plays, and names. [2 left] Ann Marie waits."


def test_the_winner_is_listed_in_the_team_that_wins():
    for game in range(8):
        watched = watch_game("partners", game, seats="a=casual,b=casual,c=casual,d=casual", seating="shuffle")
        player = watched.table.player_at[watched.table.winner]
        lines = [line.plain for line in commentary_lines(watched)]
        assert any(line.startswith(f"{'abcd'[player]} wins for team {player % 2 + 1} ") for line in lines)
        assert {
            f"Team {player % 2 + 1}: {one} and {other}" for one, other in (("ac", "ca"), ("bd", "db"))[player % 2]
        } & set(lines)


def test_only_players_of_uno_call_uno():
    forgetful = unosim.Strategy("forgetful", slips={"missed_uno": 1})
    for rules, says_uno in (("official", True), ("mau-mau", False)):
        replay = unosim.replay(f"{rules}+limits.turns=60", strategy=forgetful, game=1)
        assert "missed_uno" in set(replay.events()["detail"])
        assert ("UNO" in str(replay)) == says_uno


def test_columns_of_events_keep_their_types_when_empty():
    assert unosim.replay().events()["other_seat"].dtype == "Int64"
