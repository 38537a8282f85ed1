"""Every command that a page prints is run, and gives what the page says."""

import io
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import unosim
from tests.report.pages import DRAGON, blocks, html_of
from unosim.cli import group
from unosim.reporting.blocks import Command, DataTable
from unosim.reporting.topics.explorer import Explorer
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import plus_minus

FAMILY = {"seats": "小 明=novice,dad=expert", "seed": 7}
PAGES = {
    "single": lambda: unosim.report("no-mercy", players="2,4", games=300, slot=20),
    "named": lambda: unosim.report("official", **FAMILY, handicap="dad=1", games=400, title='Our "Friday" game'),
    "pair": lambda: unosim.report("official", "dragon.toml", players=3, games=300, margin="5%"),
    "many": lambda: unosim.report("flip", "+stacking", "+limits.turns=40", players=2, games=300),
    "run": lambda: unosim.report(unosim.simulate("dragon.toml", **FAMILY, seating="shuffle", games=300, drama=True)),
    "compare": lambda: unosim.report(unosim.compare("tang", "+jump-in", players=3, precision="turns=5%", margin="5%")),
    "sweep": lambda: unosim.report(
        unosim.sweep(
            "official", toggle="draw-to-match", vary="deal.cards=3,5", players="2,4", games=300, slot=9, seed=3
        )
    ),
    "sweep of matches": lambda: unosim.report(
        unosim.sweep("match.target=100", toggle="jump-in", **FAMILY, matches=100)
    ),
    "match": lambda: unosim.report(unosim.match("tang+partners", players=4, matches=100, slot=60)),
    "tournament": lambda: unosim.report(unosim.tournament(["expert", "novice"], players="2,4", games=200)),
    "worth": lambda: unosim.report(unosim.worth("dragon.toml", games=500)),
    "without": lambda: unosim.report(unosim.worth("mau-mau", without=True, games=200)),
}
RECORDS = {
    "The longest game took": "turns",
    "The biggest hand held": "biggest_hand",
    "The biggest single penalty was": "biggest_penalty",
    "The greatest comeback was from": "comeback",
    "In the closest race the lead changed": "lead_changes",
    "The longest that anyone went without laying a card was": "longest_wait",
}
EXPLORED = {"Typical, in minutes": "minutes_p50", "Long, in minutes": "minutes_p90", "Penalty cards": "penalty_cards"}
EXPLORED |= {"Games in a match": "games_per_match", "Flips": "flips", "Lead changes": "lead_changes"}


def run(line, *more):
    program, *words = shlex.split(line)
    done = CliRunner().invoke(group.unosim, [*words, *more], catch_exceptions=False)
    assert (program, done.exit_code) == ("unosim", 0), done.output
    return done.stdout


def rows_of(line, *more):
    rows = pd.read_csv(io.StringIO(run(line, *more, "--format", "csv")), dtype={"group": str})
    return {(row["metric"], row["group"]): Estimate.from_row(row) for row in rows.to_dict("records")}


def check_replay(caption, line):
    """The replay tells the game, and a run up to that game counts what the caption says."""
    _, _, rules, *words = shlex.split(line)
    options = {name.removeprefix("--"): value for name, value in zip(words[::2], words[1::2], strict=True)}
    assert run(line).split() == str(unosim.replay(rules, **options)).split()
    games = int(options.pop("game")) + 1
    game = unosim.simulate(rules, **options, games=games, drama=True, save_games=True).games().iloc[-1]
    if start := next((start for start in RECORDS if caption.startswith(start)), None):
        assert re.match(rf"{start} {game[RECORDS[start]]:,} ", caption)
    else:
        assert game["outcome"] in ("void", "unfinished")
        assert game["outcome"] in caption


def check_handicap(report, line):
    header, name = (
        ("Matches won then", "match_win_rate") if "--matches" in line else ("Games won then", "win_rate_by_player")
    )
    tables = [table for table in blocks(report, DataTable) if header in table.headers]
    wins = [plus_minus(value.per(0.01), 1) for (metric, _), value in rows_of(line).items() if metric == name]
    assert wins in [[row[table.headers.index(header)] for row in table.rows] for table in tables]


def check_explorer(explorer):
    for rules in explorer.names:
        for reading in explorer.readings[rules].values():
            rows = rows_of(f"{explorer.command(rules)} {reading.options}")
            for header, figure in zip(explorer.figures, reading.figures, strict=True):
                name = header.removesuffix(" wins, of 100")
                value = rows[EXPLORED[header], "all"] if name == header else rows["match_win_rate", name].per(0.01)
                assert figure[0] == plus_minus(value, 1)


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn", "rough_handicap")
@pytest.mark.parametrize("kind", PAGES)
def test_every_command_gives_what_the_page_says(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dragon.toml").write_text(DRAGON, "utf-8")
    report = PAGES[kind]()
    for caption, text in blocks(report, Command):
        match text.split()[1]:
            case "replay":
                check_replay(caption, text)
            case "balance":
                rows = rows_of(text, "--matches" if "--matches" in text else "--games", "200")
                assert {("win_rate_by_player", "dad"), ("match_win_rate", "dad")} & rows.keys()
            case "run" | "match" if " && " not in text:
                check_handicap(report, text)
            case _:
                for line in text.split(" && "):
                    run(line)
    for explorer in blocks(report, Explorer):
        check_explorer(explorer)
    assert Path("report.html").read_text("utf-8").startswith(html_of(report))
