"""How numbers and commands are written, and how they are laid out in a terminal."""

import json
import math
import shlex

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

import unosim
from unosim.cli import group
from unosim.reporting.blocks import DataTable
from unosim.reporting.commands import shell_word
from unosim.reporting.terminal import lines
from unosim.stats.differences import Difference
from unosim.stats.figures import FigureKind
from unosim.stats.intervals import Estimate, share
from unosim.wording.differences import amount, before_and_after, change_plus_minus
from unosim.wording.numbers import percent_plus_minus, plus_minus, rare_percent


def printed(command, columns=80):
    result = CliRunner().invoke(
        group.unosim, shlex.split(command), env={"COLUMNS": str(columns)}, catch_exceptions=False
    )
    return result.stdout


def difference(baseline, change, doubt, metric="turns"):
    ends = change - doubt, change + doubt
    return Difference(
        metric, "all", FigureKind.MEAN, 0, baseline, baseline + change, change, doubt / 2, *ends, 0.5, 99, 99
    )


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (Estimate(45.8217, 0, 45.3, 46.3), 2, "45.8±0.6"),
        (Estimate(1234.5, 0, 1000, 1470), 2, "1,200±300"),
        (Estimate(40, 0, 40, 40), 0, "40"),
        (Estimate(40, 0, 40, 41), 0, "40±1"),
        (Estimate(1, 0, 1, 1), 2, "1.00"),
        (Estimate(10.12, 0, 10.03, 10.21), 1, "10.1"),
        (Estimate(10.12, 0, 10.01, 10.23), 1, "10.1±0.2"),
        (Estimate(40, 0, 0, 275.2), 1, "40 (0 to 276)"),
        (Estimate(12, n=1), 2, "12±?"),
        (Estimate(), 2, "-"),
    ],
)
def test_an_error_is_shown_only_where_it_reaches_the_digits(value, decimals, text):
    assert plus_minus(value, decimals) == text


def test_a_share_is_never_shown_beyond_none_or_all():
    assert percent_plus_minus(share(2, 2)) == "100% (34 to 100)"
    assert rare_percent(share(0, 100_000)) == "0% (0 to 0.004)"


def test_a_change_that_rounds_to_nothing_has_no_sign():
    assert [change_plus_minus(difference(40, change, 1.6)) for change in (0.3, -0.3, 3)] == ["0±2", "0±2", "+3±2"]


def test_a_figure_with_nothing_to_compare_it_to_has_two_decimals():
    assert before_and_after(difference(35.04, math.nan, math.nan)) == ("35.04", "-")


@pytest.mark.parametrize(
    ("metric", "changes", "text"),
    [
        ("turns", [-1.02], "1 turn"),
        ("turns", [3, 1], "1 to 3 turns"),
        ("minutes", [0.25], "15 seconds"),
        ("minutes_p90", [0.5, 2], "0.5 to 2 minutes"),
    ],
)
def test_an_amount_agrees_with_its_unit(metric, changes, text):
    assert amount([difference(40, change, 0.001, metric) for change in changes]) == text


@pytest.mark.parametrize("columns", [0, 1, 30, 60])
def test_a_narrow_terminal_splits_no_number(columns):
    command = "run --players 3,10 --games 2000"
    wide, narrow = printed(command), printed(command, columns)
    assert {word for word in wide.split() if "─" not in word} == {word for word in narrow.split() if "─" not in word}
    assert max(len(line) for line in narrow.splitlines() if "unosim" not in line) <= max(20, columns or 80)


def test_long_names_wrap_and_keep_their_numbers_in_line():
    table = DataTable("", ["Name", "Wins"], [["小明" * 30, "1,234.5"], ["a" + "+deal.cards=14" * 5, "7"]])
    text = [line.plain for line in lines([table], 50)]
    assert {cell_len(line) for line in text if line.endswith(("Wins", "1,234.5", " 7"))} == {cell_len(text[1])}
    assert cell_len(text[1]) <= 50
    assert sum(line.count("deal.cards=14") for line in text) == 5


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("小明=novice,casual", "小明=novice,casual"),
        ("a b=novice", '"a b=novice"'),
        ("dad's & <me>", '"dad\'s & <me>"'),
        ("C:\\my rules\\a.toml", '"C:\\my rules\\a.toml"'),
        ("rules\\", '"rules\\\\"'),
        ('say "$5"', '"say ""$5"""'),
    ],
)
def test_a_word_is_quoted_for_the_shell_at_hand(word, on_windows, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    assert shlex.split(shell_word(word)) == [word]
    assert "$" not in word or shell_word(word).startswith("'")
    monkeypatch.setattr("sys.platform", "win32")
    assert shell_word(word) == on_windows


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("rules", {}),
        ("rules official+deal.cards=5", {"rules": {"extends": "official", "deal": {"cards": 5}}}),
        ("strategies", {"strategy": "all"}),
        ("strategies novice", {"strategy": "novice"}),
    ],
)
def test_describe_is_the_twin_of_two_commands(command, arguments):
    description = unosim.describe(**arguments)
    assert f"{description}\n" == printed(command)
    assert description.summary().to_dict("records") == json.loads(printed(f"{command} --format json"))


def test_describe_takes_rules_or_a_strategy():
    with pytest.raises(unosim.InputError, match="only one"):
        unosim.describe("official", strategy="expert")
