"""The player that learns: what short practice teaches, and what practice may depend on."""

import json
import os
from collections import Counter

import pytest

import unosim
from tests.engine.random_jobs import job_of
from unosim.engine.table.events import EventKind
from unosim.run import practice, practised
from unosim.run.chunk import WatchedGame
from unosim.run.practised import practice_table

SWAPS = "official+deck.swap_hands=4"
BARGAIN = {
    "extends": "official",
    "cards.bargain": {"does": ["choose self draws 3 or self discards 2 any or nothing"]},
    "deck.bargain": 3,
}
NEVER_WON = "official+deal.cards=20+limits.turns=19"
TABLE = {"seats": "me=learned,casual,random", "seating": "shuffle", "games": 2000}


def win_rates(learning):
    rows = learning.summary().query("metric == 'win_rate' and field == 'all'")
    return rows.set_index("strategy")


def forget_practice():
    practised._in_memory.clear()


@pytest.fixture
def practices(monkeypatch, tmp_path):
    """The tables at which there is practice, with an empty cache."""
    tables = []
    forget_practice()
    monkeypatch.setattr(practised, "_cache_file", lambda key: tmp_path / "cache" / key)
    monkeypatch.setattr(
        practised, "practise", lambda job, *a, **k: tables.append(job) or practice.practise(job, *a, **k)
    )
    return tables


@pytest.fixture(scope="module")
def swapper(tmp_path_factory):
    return unosim.learn(SWAPS, field="casual", games=60_000, out=tmp_path_factory.mktemp("learn") / "mine.json")


def test_it_keeps_swap_hands_until_it_pays(swapper):
    tip = swapper.tips().set_index("card").loc["swap_hands"]
    assert tip["rate_then"] > 0.7 > 0.3 > tip["rate_otherwise"]
    assert "the opponent with the fewest" in tip["when"]
    wins = win_rates(swapper)
    assert wins.loc[swapper.strategy.name, "low"] > wins.loc["expert", "high"]


def test_it_learns_which_effect_to_choose():
    strategy = unosim.learn(BARGAIN, players=2, field="casual", games=10_000).strategy
    games = (WatchedGame(job_of(BARGAIN, strategy, 2), number) for number in range(40))
    chosen = Counter(event.number for game in games for event in game.events() if event.kind == EventKind.BRANCHED)
    assert chosen[1] > 0.9 * chosen.total() > 20


def test_partners_learn_to_spare_each_other():
    gift = {"extends": "official+partners", "cards.rain": {"does": ["chosen draws 4"]}, "deck.rain": 2}
    job = job_of(gift, unosim.learn(gift, field="casual", games=30_000).strategy, 4)
    events = (event for number in range(40) for event in WatchedGame(job, number).events())
    places_on = Counter((event.number - event.seat) % 4 for event in events if event.kind == EventKind.TARGETED)
    assert places_on[2] < 0.15 * places_on.total()


def test_players_that_stall_finish_their_games():
    stalling = unosim.learn("official+seven-zero", games=1240).strategy
    rows = unosim.simulate("official+seven-zero", strategy=stalling, players=4, games=100).summary().set_index("metric")
    assert rows.loc["turns_p50", "estimate"] > 1000
    assert rows.loc["unfinished_rate", "estimate"] == 0


def test_practice_is_the_same_on_any_threads_and_any_machine(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    table = practice_table(job_of("official+stacking", ["learned", "casual", "learned"]))
    marks = {practice.practise(table, threads, 2000).mark for threads in (1, 2, 7)}
    assert marks == {"6f35cd817193c700"}  # renew it only with a change to how practice goes


def test_only_the_table_settles_what_is_learned(practices):
    unosim.simulate("official", **TABLE)
    unosim.simulate("official", seats="random,casual,you=learned", handicap="you=2", games=500, seed=9)
    unosim.replay("official", seats="casual,learned,random")
    assert len(practices) == 1
    unosim.simulate("official", **TABLE | {"seats": "learned,casual,casual"})
    assert len(practices) == 2


def test_practice_is_cached_and_a_damaged_entry_is_learned_again(practices, tmp_path):
    first = unosim.simulate("official", **TABLE).summary()
    [entry] = (tmp_path / "cache").iterdir()
    for text, practised_in_all in ((entry.read_text(), 1), (entry.read_text()[:-900], 2)):
        entry.write_text(text)
        forget_practice()
        assert unosim.simulate("official", **TABLE).summary().equals(first)
        assert len(practices) == practised_in_all


def test_a_folder_goes_on_with_the_weights_that_it_holds(practices, tmp_path, monkeypatch):
    whole = unosim.simulate("official", **TABLE).summary()
    unosim.simulate("official", **TABLE | {"games": 500}, out=tmp_path / "run")
    forget_practice()
    monkeypatch.setattr(practised, "_cache_file", lambda key: tmp_path / "another cache" / key)
    unosim.resume(tmp_path / "run", games=1000)
    assert unosim.simulate("official", **TABLE, out=tmp_path / "run").summary().equals(whole)
    assert unosim.load(tmp_path / "run").summary().equals(whole)
    assert len(practices) == 1


def test_a_file_of_weights_plays_as_the_player_that_wrote_it(swapper, tmp_path):
    options = {"rules": f"{SWAPS}+stacking+score.black=1", "field": "casual", "players": 3, "games": 900}
    from_file = unosim.tournament(swapper.strategy.name, **options, out=tmp_path / "run").summary()
    assert from_file.equals(unosim.tournament(swapper.strategy, **options).summary())
    assert from_file.equals(unosim.load(tmp_path / "run").summary())


@pytest.mark.parametrize("rules", ["official", "official+deck.swap_hands=3", "flip"])
def test_another_deck_refuses_the_file_by_name(swapper, rules):
    with pytest.raises(unosim.InputError, match=r"mine\.json.*another deck"):
        unosim.simulate(rules, strategy=swapper.strategy.name, players=2, games=10)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda content: json.dumps(content)[:500], "cut short"),
        (lambda content: "[1, 2]", "not a file of weights"),
        (lambda content: "[" * 100_000, "not JSON"),
        (lambda content: json.dumps(content | {"format_version": 2}), "format version `2`"),
        (lambda content: json.dumps(content | {"classes": None}), "`classes`"),
        (lambda content: json.dumps(content | {"classes": content["classes"] | {"wild": 9}}), "changed"),
        (lambda content: json.dumps(content | {"weights": content["weights"][:-40]}), "damaged"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_with_its_cause(swapper, tmp_path, change, cause):
    with open(swapper.strategy.name) as file:  # noqa: PTH123
        (tmp_path / "bad.json").write_text(change(json.load(file)))
    with pytest.raises(unosim.InputError, match=rf"bad\.json.*{cause}"):
        unosim.simulate(SWAPS, strategy=tmp_path / "bad.json", players=2, games=10)


def test_learn_replaces_only_its_own_file(tmp_path):
    for _ in range(2):
        unosim.learn("official", games=100, out=tmp_path / "mine.json")
    (tmp_path / "mine.json").write_text("{}")
    with pytest.raises(unosim.InputError, match="--overwrite"):
        unosim.learn("official", games=100, out=tmp_path / "mine.json")
    assert (tmp_path / "mine.json").read_text() == "{}"


def test_rules_that_practice_cannot_finish(practices, caplog):
    with pytest.raises(unosim.InputError, match="cannot practise"):
        unosim.learn(NEVER_WON)
    rows = unosim.worth(NEVER_WON, games=200, practised=True).summary()
    assert "cannot practise" in caplog.text
    assert set(rows["metric"]) == {"played", "left", "worth", "worth_practised"}


@pytest.mark.parametrize(
    ("rules", "options", "is_practised"),
    [
        (SWAPS, {}, True),
        ("official+seven-zero", {}, True),
        ("official+stacking", {}, False),
        (SWAPS, {"games": 19_999}, False),
        (SWAPS, {"practised": False}, False),
        (SWAPS, {"without": True}, False),
        ("official", {"practised": True, "games": 500}, True),
    ],
)
def test_when_worth_practises_unasked(practices, monkeypatch, rules, options, is_practised):
    monkeypatch.setattr("unosim.summaries.commands.MAX_PRACTISED_GAMES", 200)
    rows = unosim.worth(rules, **{"games": 20_000} | options).summary()
    assert (("worth_practised" in set(rows["metric"])), len(practices)) == (is_practised, int(is_practised))
    assert set(rows["lineup"]) == {"casual"}


def test_practice_raises_the_worth_of_swap_hands(practices, monkeypatch):
    monkeypatch.setattr(practice, "MAX_BATCHES", 300)
    rows = unosim.worth(SWAPS, games=40_000).summary().query("group == 'swap_hands'").set_index("metric")
    assert rows.loc["worth_practised", "low"] > rows.loc["worth", "high"] + 0.03


def test_intervals_allow_for_practice_but_not_for_a_file_of_weights(practices):
    weights = unosim.learn("official", players=2, field="casual", games=practice.MAX_BATCHES * practice.BATCH).strategy
    learned, fixed = (
        unosim.simulate("official", seats=[("me", player), "casual"], seating="shuffle", games=100_000)
        .summary()
        .set_index(["metric", "group"])
        for player in ("learned", weights)
    )
    assert learned["estimate"].equals(fixed["estimate"])
    for figure in (("win_rate_by_player", "me"), ("turns", "all"), ("minutes_p50", "all")):
        assert learned.loc[figure, "se"] > 1.3 * fixed.loc[figure, "se"]


def test_a_precision_that_practice_does_not_allow_ends_the_run(practices, caplog, monkeypatch):
    monkeypatch.setattr("unosim.summaries.commands.MAX_USEFUL_GAMES", 20_000)
    rows = unosim.simulate("official", strategy="learned", players=4, precision="turns=0.01%").summary()
    assert rows["n"].max() < 30_000
    assert "luck of practice" in caplog.text
