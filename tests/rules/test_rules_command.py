import csv
import io
import json
from collections.abc import Callable
from pathlib import Path

import pytest
from click.testing import CliRunner

from unosim.cli.commands import COMMANDS
from unosim.rules.expression import parse_rules
from unosim.rules.keys import Rules
from unosim.rules.parts import house_rules


def run(*arguments: str) -> str:
    result = CliRunner().invoke(COMMANDS["rules"], arguments, env={"COLUMNS": "80"}, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_list_has_every_house_rule_with_its_sentence() -> None:
    text = " ".join(run().split())
    assert len(house_rules()) >= 21
    assert all(f"{part.name} {part.description}" in text for part in house_rules())


def test_listed_rows_say_what_each_name_sets() -> None:
    for row in json.loads(run("--format", "json")):
        typed, named = (parse_rules(f"official+{row[column]}").rules for column in ("sets", "name"))
        assert all(isinstance(value, tuple) for _, value in typed.differences(named).values())


def test_keys_that_differ_from_the_base_are_marked() -> None:
    lines = [" ".join(line.split()) for line in run("official", "+", "deal.cards=5").splitlines()]
    assert lines[0] == "official+deal.cards=5"
    assert [line for line in lines if line.startswith("*")] == ["* deal.cards 5 (official: 7)"]


def test_rows_give_the_rules_back() -> None:
    as_csv = list(csv.DictReader(io.StringIO(run("sum-jump", "--format", "csv"))))
    as_json = json.loads(run("sum-jump", "--format", "json"))
    for rows in (as_csv, as_json):
        assert Rules.from_keys({row["key"]: row["value"] for row in rows}) == parse_rules("sum-jump").rules
    assert [row["key"] for row in as_json if row["changed"]] == ["jump.sum", "fines.false_jump"]


def test_notices_stay_out_of_the_rows(caplog: pytest.LogCaptureFixture) -> None:
    assert "changes nothing" not in run("stacking", "--format", "csv")
    assert "`stacking` changes nothing" in caplog.text


def test_users_text_is_shown_as_it_is(save: Callable[[str, str], Path]) -> None:
    text = run(str(save("[red]a.toml", r'description = "[bold]x[/] :smile: \u001b[31m"')))
    assert r"[red]a.toml: [bold]x[/] :smile: \x1b[31m" in text


@pytest.mark.parametrize("arguments", [(), ("+".join(part.name for part in house_rules()),)])
def test_nothing_is_cut_off_at_80_columns(arguments: tuple[str, ...]) -> None:
    text = run(*arguments)
    assert max(map(len, text.splitlines())) <= 80
    assert "…" not in text


def test_an_empty_list_is_shown_as_none(save: Callable[[str, str], Path]) -> None:
    path = save("ours.toml", 'extends = "official"\ncards.5.does = ["skip"]\ncards.skip.does = []')
    lines = [" ".join(line.split()) for line in run(str(path)).splitlines() if line.startswith("*")]
    assert lines == ["* cards.5.does skip (official: none)", "* cards.skip.does none (official: skip)"]
