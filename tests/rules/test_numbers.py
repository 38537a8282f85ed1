"""Wherever a number is typed, it is read as its plain value or refused."""

import re
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from unosim import InputError, Strategy
from unosim.request.grid import read_grid
from unosim.request.options import (
    read_games,
    read_margin,
    read_players,
    read_precision,
    read_seed,
    read_slot,
    read_threads,
)
from unosim.rules.effects import read_effect
from unosim.rules.expression import parse_rules
from unosim.strategy.behaviour import parse_line
from unosim.strategy.language import Decision, Slip
from unosim.strategy.lineup import Seating, read_handicap, read_seats
from unosim.strategy.script import rate_of


def plain_value(text):
    """What a careful person would take the text for, or None. Python's own `Fraction` reads the digits."""
    text = "".join(unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in text).strip()
    factor = {"k": 1000, "%": Fraction(1, 100)}.get(text[-1:], 1)
    text = text if factor == 1 else text[:-1]
    if re.fullmatch(r"\+?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?", text):
        text = re.sub("[, ]", "", text)
    try:
        return Fraction(text) * factor
    except ValueError:
        return None


def in_a_file(text, folder):
    (folder / "number.toml").write_text(f"limits.turns = {text}", encoding="utf-8")
    return parse_rules(folder / "number.toml").rules.limits_turns


TWO_PLAYERS = read_seats("a=casual,casual", Seating.FIXED)
READERS = {
    "expression": lambda text, _: parse_rules(f"limits.turns={text}").rules.limits_turns,
    "dict": lambda text, _: parse_rules({"limits.turns": text}).rules.limits_turns,
    "file": in_a_file,
    "effect": lambda text, _: read_effect(f"penalty {text} cards").number,
    "effect in a list": lambda text, _: (
        parse_rules({"cards.7.does": f"penalty {text} cards"}).rules.deck.cards["7"].penalty
    ),
    "handicap": lambda text, _: sum(read_handicap({"a": text}, TWO_PLAYERS).handicap),
    "games": lambda text, _: read_games(text),
    "seed": lambda text, _: read_seed(text),
    "threads": lambda text, _: read_threads(text),
    "slot": lambda text, _: read_slot(f"0-{text}").longest,
    "margin": lambda text, _: read_margin(text),
    "precision": lambda text, _: next(t.half_width for t in read_precision({"turns": text})),
    "slip": lambda text, _: rate_of(Strategy("mine", slips={"advice": text}), Slip.ADVICE),
    "condition": lambda text, _: parse_line(f"avoid any if hand > {text}", Decision.PLAY).conditions[0].number,
}
SCRAPS = st.sampled_from([*"0125", "000", "５", *"-–_.,:~ e%k+²½"])


@settings(derandomize=True, deadline=None, max_examples=250, database=None)
@given(st.lists(SCRAPS, min_size=1, max_size=5).map("".join))
@example("2-8")
@example("1–3")
@example("1..")
@example("10²")
@example("1__0")
@example("1e-2")
def test_a_text_is_read_as_its_plain_value_or_refused(tmp_path_factory, text):
    for place, read in READERS.items():
        try:
            number = read(text, tmp_path_factory.getbasetemp())
        except InputError:
            continue
        assert number == pytest.approx(plain_value(text), rel=1e-12), place


@pytest.mark.parametrize("read", [READERS[place] for place in READERS if place != "margin"])
def test_every_place_reads_an_ordinary_number(tmp_path, read):
    assert read("1", tmp_path) == 1


def varied(vary):
    return list(read_grid(parse_rules("official"), None, vary).factors[0].values)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("2-8", [2, 3, 4, 5, 6, 7, 8]),
        ("2-4,6", [2, 3, 4, 6]),
        ("0-20:5", [0, 5, 10, 15, 20]),
        ("0-7:5", [0, 5]),
        ("6, 2 – 3, ２..４", [6, 2, 3, 4]),
    ],
)
def test_vary_takes_ranges(typed, values):
    assert varied(f"deck.wild={typed}") == varied({"deck.wild": typed}) == values
    assert varied({"deck.wild": typed.split(",")}) == values


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ("deck.wild=8-2", "Did you mean `2-8`?"),
        ("deck.wild=2-8:0", "step"),
        ("deck.wild=2-4-8", "not `2-4-8`"),
        ("deck.wild=2-", "not `2-`"),
        ("deck.wild=1.5-3", "not `1.5`"),
        ("deck.wild=2-9999", "not `9999`"),
        ("limits.turns=1-1e6", "at most 4,096"),
        ("stacking=true,false", "`toggle`"),
    ],
)
def test_a_bad_range_is_explained(vary, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        varied(vary)


def test_players_take_the_same_ranges():
    assert read_players("2 - 10 : 4, 3") == (2, 3, 6, 10)
