from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unosim
from unosim.rules.expression import parse_rules
from unosim.rules.parts import house_rules

Save = Callable[[str, str | bytes], Path]


@pytest.mark.parametrize(
    ("expression", "part", "reason"),
    [
        ("stacking", "stacking", "already have `stack.draw2=true` and `stack.wild4=true`"),
        ("official+no-stacking", "no-stacking", "already have"),
        ("official+stacking+stacking", "stacking", "already have"),
        ("tang+tang", "tang", "already have"),
        ("challenge+no-bluffing", "challenge", "`no-bluffing` sets `wild4.restriction` again"),
        ("jump-in+jump.pairs=false+jump.identical=false", "jump-in", "`jump.pairs=false` and `jump.identical=false`"),
        ("tang+official", "tang", "`official` is a base"),
        ("jump-in+official", "jump-in", "`official` is a base"),
        ("jump.sum_only_to_win=true", "jump.sum_only_to_win=true", "needs `jump.sum`"),
        ("official+stack.limit=4", "stack.limit=4", "needs `stack.draw2`"),
        ("fines.false_jump=1", "fines.false_jump=1", "needs `jump.identical`"),
        ("match.games=3", "match.games=3", "needs `match.format=chips`"),
        ("match.format=chips+match.target=9", "match.target=9", "needs `match.format=points`"),
        ("score.partner_hands=false", "score.partner_hands=false", "needs `teams.size`"),
        ("deck.7=2", "deck.7=2", "the deck is the same"),
    ],
)
def test_an_idle_part_gets_one_notice(expression: str, part: str, reason: str) -> None:
    [notice] = parse_rules(expression).notices
    assert notice.startswith(f"`{part}` changes nothing: ")
    assert reason in notice


@pytest.mark.parametrize(
    "expression",
    [
        "tang",
        "official+stacking",
        "stack-anything",
        "jump-in+jump.pairs=false",
        "jump.sum_only_to_win=true+sum-jump",
        "score.special=10+deck-112",
        "jump.pairs=true+fines.false_jump=1",
        "partners+last-place+two-player",
        "forced-play+finish-on-number+fines.wrong_card_after_draw=1",
        "deck.zero=0+deck.number=0+sum-jump",
    ],
)
def test_a_part_with_any_effect_gets_none(expression: str) -> None:
    assert parse_rules(expression).notices == ()


def test_files(save: Save) -> None:
    save("empty.toml", "")
    save("friday.toml", "extends = 'official'")
    assert parse_rules("empty.toml").notices == ("`empty.toml` changes nothing: it sets no key.",)
    assert parse_rules("friday.toml").notices == ()
    assert parse_rules("jump-in+friday.toml").notices == (
        "`jump-in` changes nothing: `friday.toml` extends the base `official`, so it sets every key again.",
    )


def test_a_base_undoes_a_file_that_extends_it(save):
    save("friday.toml", 'extends = "official"\ndeal.cards = 5')
    [notice] = parse_rules("friday.toml+official").notices
    assert notice.startswith("`friday.toml` changes nothing: `official` is a base")
    assert parse_rules("official+friday.toml").notices == parse_rules("friday.toml+deal.cards=7").notices == ()


def test_a_first_file_keeps_the_keys_that_a_later_part_only_repeats(save, caplog):
    save("friday.toml", 'extends = "official"\nfines.advice = 3')
    save("more.toml", "fines.advice = 3\ndeal.cards = 5")
    unosim.simulate("friday.toml+more.toml", players=2, games=1, threads=1)
    assert [message.partition(":")[0] for message in caplog.messages] == ["`friday.toml` changes nothing"]


def test_the_rules_that_parts_are_applied_to_get_no_notice() -> None:
    assert parse_rules("deal.cards=6", on=parse_rules("stacking+deal.cards=5")).notices == ()


NAMES = [part.name for part in house_rules()]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(["tang", "official"]), st.lists(st.sampled_from(NAMES), unique=True, max_size=8))
def test_a_part_with_a_notice_can_be_left_out(base: str, names: list[str]) -> None:
    whole = parse_rules("+".join([base, *names]))
    for notice in whole.notices:
        idle = notice.split("`")[1]
        assert parse_rules("+".join([base, *(name for name in names if name != idle)])).rules == whole.rules


@pytest.mark.parametrize(
    ("rules", "strategy", "starts"),
    [
        ("forced-play", "casual", ["`forced-play` changes nothing: every seated strategy plays whenever it can"]),
        ("forced-play", "hoarder", []),
        ("forced-play", "novice", ["In `forced-play`, `draw.play_drawn` changes nothing"]),
        ("sum-jump", "casual", ["In `sum-jump`, `fines.false_jump` changes nothing"]),
        ("reseat+two-player", "casual", ["`reseat` changes nothing", "`two-player` changes nothing"]),
        ("friday.toml", "casual", ["In `friday.toml`, `match.target` changes nothing"]),
        ("no-bluffing+challenge", "casual", ["`no-bluffing` changes nothing"]),
        (["challenge", "official+no-bluffing+jump-in"], "casual", ["`challenge` changes nothing"]),
    ],
)
def test_a_notice_at_the_table_names_what_was_typed(save, caplog, rules, strategy, starts):
    save("friday.toml", "extends = 'official'\nmatch.target = 100\ndeal.cards = 5")
    unosim.simulate(rules, players=4, strategy=strategy, games=1)
    told = [message for message in caplog.messages if "changes nothing" in message]
    assert [message[: len(start)] for message, start in zip(told, starts, strict=True)] == starts


def test_a_notice_comes_once_in_a_process(caplog):
    for seed in range(2):
        unosim.simulate("stacking+forced-play", players=2, games=1, seed=seed)
        unosim.compare("official", "+forced-play", players=2, games=1, seed=seed)
    told = [message.split("`")[1] for message in caplog.messages if "changes nothing" in message]
    assert told == ["stacking", "forced-play"]


@pytest.mark.parametrize(
    ("rules", "causes"),
    [
        ("limits.turns=5", ["A game is given up when nobody is out after `limits.turns=5`."]),
        ("limits.turns=80", []),
        (
            "draw.empty_stock=void+deal.cards=25",
            ["A game is void when the stock runs out, under `draw.empty_stock=void`."],
        ),
        (
            "start.card=number+deck.number=0+deck.wild=5+deal.cards=9",
            ["A game is void when the deal leaves no card in the stock that may start."],
        ),
    ],
)
def test_when_most_games_are_not_won_a_notice_says_why(caplog, rules, causes):
    unosim.simulate(rules, players=4, games=100)
    assert [message for message in caplog.messages if message.startswith("A game is")] == causes
