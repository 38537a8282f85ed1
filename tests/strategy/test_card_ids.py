"""A card's id is a word in scripts."""

import re

import pytest

import unosim
from unosim.errors import InputError
from unosim.rules.card_keys import SCRIPT_WORDS, bundled_cards
from unosim.strategy.language import WORDS

TAX = {"extends": "official", "cards": {"tax": {"black": True, "does": ["others draw 2"]}}, "deck": {"tax": 6}}
FEW = {"players": 2, "games": 200}


def turns(rules, *lines):
    rows = unosim.simulate(rules, strategy=unosim.Strategy("mine", play=["avoid black", *lines]), **FEW).summary()
    return rows[rows.metric == "turns"].estimate.tolist()


def test_an_id_names_its_card_and_nothing_in_a_deck_without_it():
    (with_tax, without), usual = turns([TAX, "official"], "hold tax if chance < 50"), turns([TAX, "official"])
    assert with_tax != usual[0]
    assert without == usual[1]


def test_a_bundled_id_needs_no_definition():
    assert turns("official", "prefer shield") == turns("official") != turns("official", "prefer 3")


@pytest.mark.parametrize(
    "play",
    [
        lambda script: unosim.simulate(TAX, strategy=script, out="out", **FEW),
        lambda script: unosim.compare("official", TAX, seats=["casual", script], games=10),
        lambda script: unosim.sweep(TAX, toggle="stacking", strategy=script, **FEW),
        lambda script: unosim.tournament(["casual", script], rules=TAX, **FEW),
        lambda script: unosim.tune(script, rules=TAX, **FEW),
        lambda script: unosim.replay(TAX, strategy=script),
    ],
)
def test_an_unknown_id_gets_its_file_line_and_a_near_miss(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base.toml").write_text('play = [\n  "avoid black",\n  "prefer taxx",\n]')
    (tmp_path / "mine.toml").write_text('extends = "base.toml"')
    message = "`base.toml`, line 3: in `prefer taxx` of `play`: `taxx` is not a word for cards. Did you mean `tax`?"
    with pytest.raises(InputError, match=re.escape(message)):
        play("mine.toml")
    assert not (tmp_path / "out").exists()


def test_without_rules_only_a_near_miss_is_refused(caplog):
    assert "prefer tax" in repr(unosim.describe(strategy=unosim.Strategy("mine", play=["prefer tax"])))
    assert "the rules must define a card" in caplog.text
    with pytest.raises(InputError, match="Did you mean `black`"):
        unosim.describe(strategy=unosim.Strategy("mine", play=["prefer blak"]))


def test_a_word_for_seats_is_no_id():
    with pytest.raises(InputError, match="`next` is not a word for cards"):
        unosim.Strategy("mine", play=["prefer next"])


def test_no_bundled_card_has_a_reserved_id():
    assert not SCRIPT_WORDS & bundled_cards().keys()
    assert SCRIPT_WORDS - {word for words in WORDS.values() for word in words} == {
        *("prefer", "avoid", "hold", "if", "and", "not")
    }
