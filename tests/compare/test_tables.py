"""What `compare` and `sweep` print, against the rows that they give."""

import re
from dataclasses import replace

import pytest

import unosim
from tests.report import pages
from unosim.reporting.blocks import DataTable, Paragraph, has_content
from unosim.reporting.terminal import lines
from unosim.reporting.topics.comparison import comparison_blocks
from unosim.reporting.topics.sweep import Effects, effects_blocks, sweep_blocks
from unosim.request.metrics import MetricChoice
from unosim.results.runs import record_of
from unosim.summaries.sweeps import effect_findings
from unosim.wording.numbers import about


def shown(results, blocks=comparison_blocks, kind=object):
    """The blocks of one kind, once it is known that all of them fit and hold no broken number."""
    found = list(filter(has_content, blocks(record_of(results))))
    text = [line.plain for line in lines(found)]
    assert max(map(len, text)) <= 80
    assert not {"nan", "inf", "None"} & {word.strip("+-.,%()") for line in text for word in line.split()}
    return [block for block in found if isinstance(block, kind)]


def sentences(results, blocks=comparison_blocks):
    return [paragraph.text for paragraph in shown(results, blocks, Paragraph)]


def row(results, metric):
    [found] = results.summary().query(f"metric == '{metric}'").itertuples()
    return found


def test_a_comparison_leads_with_minutes():
    results = unosim.compare("official", "+deal.cards=3", players=4, games=3000)
    minutes = row(results, "minutes")
    percent, amount = about(-100 * minutes.difference / minutes.baseline), about(-minutes.difference)
    assert re.search(f"{percent}% shorter.* {amount} minutes", sentences(results)[0])
    name, before, after, *_ = shown(results, kind=DataTable)[0].rows[0]
    assert name == "minutes"
    assert [float(before), float(after)] == pytest.approx([minutes.baseline, minutes.estimate], abs=0.05)
    assert any(sentence.startswith("Same: ") and "jumps" in sentence for sentence in sentences(results))
    [unclear] = [sentence for sentence in sentences(results) if sentence.startswith("Unclear: ")]
    assert int(re.search(r"([\d,]+) games", unclear)[1].replace(",", "")) > 3000


def test_player_counts_with_one_verdict_share_a_sentence():
    results = unosim.compare("official", "+draw-to-match", games=1000)
    [sentence] = [sentence for sentence in sentences(results) if "longer" in sentence]
    assert "longer with 2 to 10 players" in sentence
    verdicts = results.summary().query("metric == 'minutes'")["verdict"]
    assert [line[-1] for line in shown(results, kind=DataTable)[0].rows] == list(verdicts) == ["higher"] * 9


def test_identical_rules_get_one_sentence():
    results = unosim.compare("tang", "+stacking", players=4, games=500)
    [sentence] = sentences(results)
    assert "very same games" in sentence
    assert not shown(results, kind=DataTable)


def test_the_same_games_at_one_player_count_are_told_apart_from_the_others():
    same, *others = sentences(unosim.compare("tang", "+two-player", players="2,4", games=500))
    assert re.search("4 players.*very same games.* 500", same)
    assert all("2 players" in sentence for sentence in others if not sentence.startswith(("Same", "Unclear")))


def test_a_slower_pace_makes_games_longer():
    results = unosim.compare("official", "+pace.turn=10", players=4, games=10_000)
    assert row(results, "turns").difference == 0
    length, turns, *_ = sentences(results)
    assert re.search("69% longer.* 3.8 minutes", length)
    assert "turns" in turns


def test_a_players_chances_are_told_by_name():
    results = unosim.compare("tang", "+fines.missed_uno=50", seats="[b]mia=novice,casual", games=5000)
    [wins] = results.summary().query("group == '[b]mia'").itertuples()
    assert re.search(rf"\[b\]mia wins {wins.estimate:.1%}.* {wins.baseline:.1%}", " ".join(sentences(results)))


@pytest.mark.parametrize(
    ("rules", "options", "said"),
    [
        ("+limits.turns=1", {"games": 200}, "no games that were won"),
        ("+deal.cards=3", {"games": 1}, "unclear"),
        ("+match.target=50", {"matches": 200, "slot": 20}, "shorter"),
    ],
)
@pytest.mark.parametrize("players", ["4", "2,4"])
def test_odd_cases(rules, options, said, players):
    assert said in sentences(unosim.compare("tang", rules, players=players, **options))[0]
    swept = unosim.sweep(toggle=[rules, "partners"], players=players, **options)
    assert len(shown(swept, sweep_blocks, DataTable)[0].rows) == 4
    assert len(shown(swept, effects_blocks, DataTable)[0].rows) == 2


@pytest.fixture(scope="module")
def cards_and_pace():
    return unosim.sweep("official", vary={"deal.cards": [7, 14], "pace.turn": [5, 10]}, players=4, games=2000)


def test_shortest_first_is_by_the_typical_minutes(cards_and_pace):
    minutes = cards_and_pace.summary().query("metric == 'minutes_p50'").sort_values("estimate")
    [table] = shown(cards_and_pace, sweep_blocks, DataTable)
    assert [f"official+{name.replace(' ', '')}" for name, *_ in table.rows] == list(minutes["rules"])
    typical = [float(cell.partition("±")[0]) for _, cell, *_ in table.rows]
    assert typical == pytest.approx(list(minutes["estimate"]), abs=0.051)


def test_effects_are_ranked_by_minutes_and_pairs_named(cards_and_pace):
    effects = Effects(record_of(cards_and_pace), effect_findings(record_of(cards_and_pace)))
    added = cards_and_pace.effects().query("metric == 'minutes'").set_index(["change", "context"])["difference"]
    assert effects.changes == ["pace.turn=10", "deal.cards=14"]
    assert [effects.of_change(name)[4].value.difference for name in effects.changes] == [
        added[name, "average"] for name in effects.changes
    ]
    [pair] = effects.pairs()
    assert pair.does_more
    apart, beyond = added["deal.cards=14", "alone"] + added["pace.turn=10", "alone"], pair.interaction.difference
    assert beyond == added["deal.cards=14*pace.turn=10", "alone"]
    assert (float(pair.apart), float(pair.together)) == pytest.approx((apart, apart + beyond), abs=0.05)


def showing(metric, blocks):
    """Return the blocks of a sweep as if it had been asked for this metric."""

    def of_record(run):
        details = replace(run.plan.sweep, metrics=(MetricChoice(metric),))
        return blocks(replace(run, plan=replace(run.plan, details=details)))

    return of_record


def test_the_page_tells_what_the_terminal_tells(cards_and_pace):
    told = sentences(cards_and_pace, showing("minutes", sweep_blocks))
    *effects, _pair = told  # a page tells pairs on average, as its chart has them
    assert effects
    assert re.sub(r"(\w+)\.(\w+)=", r"\1 \2 = ", " ".join(effects)) in pages.text_of(unosim.report(cards_and_pace))
    compared = unosim.compare("official", "+draw-to-match", players=4, games=1000)
    assert " ".join(sentences(compared)[:2]) in pages.text_of(unosim.report(compared))


def test_a_long_list_of_combinations_shows_its_ends():
    results = unosim.sweep(vary={"deal.cards": range(1, 9), "deck.wild": range(9)}, players=2, games=50)
    [table] = shown(results, sweep_blocks, DataTable)
    assert (len(table.rows), table.rows[15][0]) == (31, "... 42 more")


def test_a_sweep_marks_every_biased_combination():
    results = unosim.sweep("official", vary="limits.turns=30,35,40,45,50,10000", players=4, games=500)
    [table] = shown(results, sweep_blocks, DataTable)
    marked = [name for name, *_ in table.rows if name.endswith("*")]
    assert marked == [f"limits.turns={limit} *" for limit in (30, 35, 40, 45, 50)]


FAMILY = {"seats": "mia=novice,expert", "vary": "deal.cards=2,7,12", "toggle": "stacking", "games": 3000}


def as_asked(results, blocks=sweep_blocks, kind=DataTable):
    return shown(results, blocks, kind)


def test_by_default_a_sweep_shows_the_lengths_and_the_named_players_wins():
    [table] = as_asked(unosim.sweep("official", **FAMILY))
    assert table.headers == ["Shortest first", "Minutes\n(typical)", "Minutes\n(long)", "mia\nwins"]


def test_metric_and_best_choose_what_is_shown_and_change_no_row():
    results = unosim.sweep("official", metric="Win-Rate-By-Player:MIA, turns", best=2, **FAMILY)
    rows = results.summary()
    assert rows.equals(unosim.sweep("official", **FAMILY).summary())
    wins = rows.query("metric == 'win_rate_by_player' and group == 'mia'").nlargest(2, "estimate")
    [table] = as_asked(results)
    assert table.headers == ["Highest first", "mia\nwins", "Turns"]
    assert [f"official+{name.replace(' ', '')}" for name, *_ in table.rows] == list(wins["rules"])
    assert [float(row[1].partition("±")[0]) for row in table.rows] == pytest.approx(100 * wins["estimate"], abs=0.51)
    gain = results.effects().query("change == 'deal.cards=2' and context == 'average' and group == 'mia'")
    said = as_asked(results, kind=Paragraph)[0].text
    assert re.search(f"deal.cards=2 adds .*{100 * gain['difference'].item():.0f} points.*mia", said)
    assert next(iter(as_asked(results, effects_blocks)[0].rows))[0] == "deal.cards=2"
    assert all(name in repr(results) for name, *_ in table.rows)


@pytest.mark.parametrize(("vary", "several"), [("pace.turn=5,10", False), (["pace.turn=5,10", "pace.deal=60,0"], True)])
def test_a_sentence_says_when_it_is_an_average_and_ranks_no_lone_change(vary, several):
    said = [line.text for line in as_asked(unosim.sweep("official", vary=vary, players=4, games=500), kind=Paragraph)]
    assert ("average" in said[-1], "most" in said[-1]) == (several, several)


@pytest.mark.parametrize("options", [{"players": "2,4", "games": 300, "drama": True}, {"players": 4, "matches": 30}])
def test_every_metric_can_be_shown(options, monkeypatch):
    results = unosim.sweep("official+last-place", toggle="partners,jump-in", slot=5, **options)
    findings = effect_findings(record_of(results))
    monkeypatch.setattr("unosim.reporting.topics.sweep.effect_findings", lambda _: findings)
    for metric in results.summary()["metric"].unique():
        for blocks in (sweep_blocks, effects_blocks):
            assert shown(results, showing(metric, blocks), DataTable)[0].rows


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metric": "minuts"}, "Did you mean `minutes`"),
        ({"metric": "comeback"}, "needs `drama`"),
        ({"metric": "win_rate_by_player:dad"}, "no such group"),
        ({"metric": ","}, "names no metric"),
        ({"best": 0}, "`best` must be"),
    ],
)
def test_a_metric_is_checked_before_any_game(options, cause):
    with pytest.raises(unosim.InputError, match=cause):
        unosim.sweep(**FAMILY | {"games": 10**11}, **options)
