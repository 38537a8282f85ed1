"""`unosim worth`: its rows, words and folders, and taking cards out."""

import re
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

import unosim
from tests.commands.test_drama import printed
from tests.stats.test_worth import ONE_CARD
from unosim.results.runs import record_of
from unosim.run.chunk import Order, play_chunk
from unosim.run.tally import CARD_COLUMNS
from unosim.stats.worth import card_figures

CLASSIC = ["number", "skip", "reverse", "draw2", "wild", "wild4"]


def estimates(results, metric):
    rows = results.summary()
    return rows[rows["metric"] == metric].set_index("group")["estimate"]


def words(command):
    return " ".join(printed(command).split())


def test_the_rows_are_of_the_games_that_run_plays():
    results, run = unosim.worth("official", games=2000), unosim.simulate("official", players=4, games=2000)
    rows = results.summary()
    assert list(rows.columns) == list(run.summary().columns)
    assert rows[["metric", "group"]].to_numpy().tolist() == [
        [metric, card] for metric in ("played", "left", "worth") for card in CLASSIC
    ]
    assert estimates(results, "played").sum() == pytest.approx(estimates(run, "cards_played")["all"])
    assert estimates(results, "worth").idxmax() == "wild4"
    assert repr(results).partition("─\n")[2].startswith("+4 ")
    assert results._repr_html_().partition("<td>")[2].startswith("+4<")


def test_options_add_the_rows_that_they_ask_for():
    metrics = set(unosim.worth(games=200, slot=5, drama=True).summary()["metric"])
    assert {"within_slot_rate", "comeback", "worth"} <= metrics
    assert re.search("Won within.*5 minutes.*Is it exciting", words("worth --games 500 --slot 5 --drama"))


def test_copies_are_counted_by_player_after_the_handicap_and_partners_win_too():
    how = {"seats": "casual,casual,casual,casual", "seating": "shuffle", "handicap": {1: -2, 3: 1, 4: -1}}
    [tally] = record_of(unosim.worth("official+teams.size=2", games=500, **how)).tallies.values()
    sums, won = tally.cards.sum(axis=(0, 1)), tally.total("won")
    assert sums[CARD_COLUMNS["dealt_by_player"]][:4].tolist() == [cards * won for cards in (5, 7, 8, 6)]
    assert sums[CARD_COLUMNS["dealt_to_winners"].start] == 13 * won


def test_a_big_hand_does_not_make_every_card_look_bad():
    """One more of a card is one fewer of the only other, whatever the hand's size."""
    deck = "official" + "".join(f"+deck.{card}=0" for card in ("skip", "reverse", "draw2", "wild"))
    worth = estimates(unosim.worth(deck, seats="casual,casual", handicap={1: 6}, games=2000), "worth")
    assert 4 * worth["wild4"] == pytest.approx(-76 * worth["number"])
    assert worth["wild4"] > 0.1


def test_equal_cards_have_equal_worth_whatever_their_copies():
    rules = {"extends": "official", "cards": {"nine": {"name": "Nine"}}, "deck": {"9": 0, "nine": 2}}
    rows = unosim.worth(rules, games=100_000, practised=False).summary().query("metric == 'worth'").set_index("group")
    assert rows["estimate"]["number"] == pytest.approx(-0.014, abs=0.001)
    assert rows["low"]["nine"] < rows["estimate"]["number"] < rows["high"]["nine"]
    copies = pd.Series({"number": 68, "nine": 8, "skip": 8, "reverse": 8, "draw2": 8, "wild": 4, "wild4": 4})
    assert (rows["estimate"] * copies).sum() / 108 == pytest.approx(0, abs=0.0002)


STRONG_7 = {"extends": "official", "cards": {"7": {"does": ["others draw 3", "skip all"]}}}


def test_a_number_with_an_effect_has_its_own_rows():
    assert estimates(unosim.worth(STRONG_7, games=20_000, practised=False), "worth")["7"] == pytest.approx(
        0.08, abs=0.01
    )
    assert set(estimates(unosim.worth("official+seven-zero", games=1), "played").index) == {"0", "7", *CLASSIC}


def test_a_job_from_an_older_folder_keeps_one_row_for_the_numbers():
    plan = record_of(unosim.worth(STRONG_7, games=1)).plan
    pooled = replace(plan.jobs[0], pools_numbers=True)
    tally = play_chunk(Order(pooled, 0, 200, 2**62, saves_games=False)).tally
    played = {
        figure.group: figure.value.estimate for figure in card_figures(pooled, tally) if figure.metric == "played"
    }
    apart = estimates(unosim.worth(STRONG_7, games=200), "played")
    assert list(played) == CLASSIC
    assert played["number"] == pytest.approx(apart["number"] + apart["7"])


def test_only_the_front_has_a_worth():
    results = unosim.worth("flip", games=500)
    assert estimates(results, "played")["draw5"] > 0
    assert "draw5" not in estimates(results, "worth")


def test_the_words_name_the_strong_the_dead_and_the_idle(tmp_path):
    rules = tmp_path / "ours.toml"
    rules.write_text('extends = "official"\ncards.dud = { name = "Ape", does = ["self draws 9"] }\ndeck.dud = 1\n')
    script = tmp_path / "shy.toml"
    script.write_text('play = ["avoid dud"]\n')
    said = words(f"worth {rules.as_posix()} --strategy {script.as_posix()} --games 20k")
    worth = 100 * estimates(unosim.worth(rules, strategy=script, games=20_000, practised=False), "worth")
    told = [float(re.search(rf"{card} [^.]*? ([\d.]+) points", said)[1]) for card in (r"a \+4", "Dead weight An Ape")]
    assert told == pytest.approx([worth["wild4"], -worth["dud"]], abs=0.5)
    assert "Seldom played" not in words("worth official --games 2000")
    never_flipped = words("worth flip+cards.flip.may_finish=false+deck.flip=0+deck.skip=4 --games 500")
    assert re.search("Nobody ever laid .*a Draw Five", never_flipped)


def test_a_slope_that_does_not_exist_is_told_and_holds_up_no_precision(caplog):
    results = unosim.worth(ONE_CARD, precision="worth=0.001,played=1", games=10**6)
    assert estimates(results, "worth").isna().all()
    assert results.summary()["n"].max() < 20_000
    assert "no `worth` to measure" in caplog.text


def test_few_games_and_games_without_a_winner_are_told(caplog):
    unosim.worth("official", games=5)
    assert "Too few won games dealt" in caplog.text
    unosim.worth("official+limits.turns=40", games=500)
    assert caplog.text.count("biased") == 1
    assert "no game was won" in words("worth official+limits.turns=1 --games 50")
    for games in (1, 2, 40):
        assert not re.search(r"\b(nan|inf)\b", printed(f"worth official --players 2,3 --games {games}"))


@pytest.mark.parametrize(("strategy", "tables"), [("casual", [False, True]), ("learned", [False])])
def test_the_notice_of_bias_tells_the_added_table_from_the_one_asked_for(strategy, tables, caplog):
    unosim.worth("official+limits.turns=40", strategy=strategy, games=500, practised=True)
    assert ["added table" in told for told in re.findall(r"were unfinished[^.]*", caplog.text)] == tables


def test_precision_is_of_every_card():
    rows = unosim.worth("official", precision="worth=0.005").summary().query("metric == 'worth'")
    assert 0.004 < (rows["high"] - rows["low"]).max() / 2 <= 0.005
    with pytest.raises(unosim.InputError, match="played, left, worth"):
        unosim.worth(precision="turns=1")


def test_a_folder_loads_resumes_and_grows(tmp_path):
    folder, rules = tmp_path / "kept", ["official", "no-mercy"]
    unosim.worth(rules[1], games=300, out=folder)
    unosim.worth(rules, games=500, out=folder)
    assert "win chance" in words(f"resume {folder.as_posix()} --games 3000")
    kept, unbroken = unosim.load(folder), unosim.worth(rules, games=3000, threads=1)
    assert type(kept) is type(unbroken)
    pd.testing.assert_frame_equal(kept.summary(), unbroken.summary())
    with pytest.raises(unosim.InputError, match="holds results of `worth`"):
        unosim.simulate(rules, players=4, games=3000, out=folder)


@pytest.mark.slow
def test_a_cluster_gives_the_same_rows():
    on_cluster = unosim.worth("official", games=2000, cluster="local", threads=1)
    pd.testing.assert_frame_equal(on_cluster.summary(), unosim.worth("official", games=2000).summary())


def test_without_is_a_comparison_with_drama(tmp_path):
    results = unosim.worth("official", without=True, games=500, out=tmp_path / "kept")
    rows = results.summary()
    expected = unosim.compare("official", "+deck.draw2=0", players=4, games=500, drama=True).summary()
    pd.testing.assert_frame_equal(rows[rows["rules"] == "official+deck.draw2=0"].reset_index(drop=True), expected)
    assert "official without each of its cards" in words(f"resume {(tmp_path / 'kept').as_posix()}")


def faces(job, but=None):
    """The copies of each face on each side, leaving out one group."""
    kept = ((at, kind) for at, side in enumerate(job.rule_set.rules.deck.sides) for kind in side.kinds)
    groups = job.worth_groups
    return Counter({(at, kind.colour, kind.card.id): kind.copies for at, kind in kept if groups[kind.card.id] != but})


def removals(rules):
    plan = record_of(unosim.worth(rules, without=True, players=2, games=1)).plan
    base, *others = plan.jobs
    assert len(others) >= 4
    return base, {plan.removals[job.rule_set.name]: job for job in others}


@pytest.mark.parametrize(
    "rules",
    [
        "official+deck.red.skip=4+deck.7=3+deck.blue.number=1+deck.green.0=2",
        "official+seven-zero+deck.blue.number=1+deck.copies=2",
        STRONG_7,
        "mau-mau",
        "all-wild",
    ],
)
def test_a_card_goes_from_every_colour_and_no_other_goes(rules):
    base, without = removals(rules)
    for card, job in without.items():
        assert faces(job) == faces(base, but=card)


@pytest.mark.parametrize("packs", [1, 2])
def test_a_card_goes_together_with_its_other_side(packs):
    base, without = removals(f"flip+deck.copies={packs}")
    assert len(without) == 10
    front, back = base.rule_set.rules.deck.sides
    printed = [(front.kinds[one], back.kinds[other]) for one, other in base.rule_set.rules.deck.pairs]
    for card in ("skip", "draw1", "wild_draw2", "skip_everyone", "draw5", "wild_draw_colour"):
        kept = [pair for pair in printed if card not in (pair[0].card.id, pair[1].card.id)]
        assert faces(without[card]) == Counter(
            (at, kind.colour, kind.card.id) for pair in kept for at, kind in enumerate(pair)
        )
        assert len(without[card].rule_set.rules.deck.pairs) == len(kept)
    assert faces(without["reverse"]) == faces(base, but="reverse")


@pytest.mark.parametrize(
    "rules",
    [{"extends": "flip", "back": {"pairs": []}}, "flip+deck.wild=8+deck.wild_draw2=0+back.pink.1=6+back.wild=0"],
)
def test_sides_stay_equal_where_faces_are_paired_at_random(rules):
    base, without = removals(rules)
    assert list(without) == list(base.worth_ids)
    for card, job in without.items():
        assert card not in job.worth_ids
        assert faces(job) <= faces(base, but=card)


def test_removals_that_leave_no_game_are_skipped(caplog):
    unosim.worth("flip", without=True, players=6, games=1)
    assert re.search("`number` cannot be taken out.* 6 players", caplog.text)
    with pytest.raises(unosim.InputError, match="can spare no card"):
        unosim.worth(ONE_CARD, without=True)


def test_mistakes():
    with pytest.raises(unosim.InputError, match="`flip` is a second"):
        unosim.worth(["official", "flip"], without=True)
    with pytest.raises(unosim.InputError, match="`margin` is for"):
        unosim.worth(margin="5%")
