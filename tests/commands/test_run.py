"""`run`, `match` and `replay`, as a user meets them."""

import csv
import io
import json
import math
import os
import shlex
import signal
import subprocess
import sys
from collections import Counter
from itertools import islice

import numpy as np
import pytest

import unosim
from tests.report.pages import job_for, tally_of
from unosim.reporting.topics.run import run_blocks
from unosim.request.plan import Plan
from unosim.stats.intervals import Estimate
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import percent_plus_minus

COLUMNS = ["rules", "players", "lineup", "metric", "group", "estimate", "se", "low", "high", "n"]


def test_csv_json_and_python_give_the_same_rows(unosim_cli):
    arguments = ["run", "official", "+", "stacking", "--players", "2,4", "--games", "2k", "--slot", "5", "--format"]
    from_json = json.loads(unosim_cli(*arguments, "json").stdout)
    from_csv = list(csv.DictReader(io.StringIO(unosim_cli(*arguments, "csv").stdout)))
    frame = unosim.simulate("official+stacking", players=[2, 4], games=2000, slot=5).summary()
    assert list(frame) == list(from_csv[0]) == COLUMNS
    assert from_json == frame.to_dict("records")
    assert [float(row["estimate"]) for row in from_csv] == list(frame["estimate"])


def test_figures_are_those_of_the_games_themselves():
    results = unosim.simulate("tang+draw.empty_stock=void", players=9, games=5000, slot=7.5, save_games=True)
    rows, games = results.summary().set_index(["metric", "group"]), results.games()
    won = games[games["outcome"] == "won"]
    for metric in ("turns", "minutes", "points", "biggest_hand", "penalty_cards"):
        assert rows.loc[(metric, "all"), ["estimate", "se"]].tolist() == pytest.approx(
            [won[metric].mean(), won[metric].sem()]
        )
        histogram = results.histogram(metric)
        assert dict(zip(histogram["value"], histogram["count"], strict=True)) == Counter(won[metric])
        most = results.extremes().set_index("metric").loc[metric]
        assert (most["value"], most["game"]) == (won[metric].max(), won["game"][won[metric].idxmax()])
    assert rows["estimate"]["turns_p90", "all"] == np.quantile(won["turns"], 0.9, method="inverted_cdf")
    assert rows["estimate"]["win_rate", "9"] == (won["winner_seat"] == 9).mean()
    assert rows["estimate"]["void_rate", "all"] == (len(games) - len(won)) / len(games) > 0
    assert rows["estimate"]["within_slot_rate", "all"] == (won["minutes"] <= 7.5).sum() / len(games)
    for breakdown in ("penalty_cards_by_seat", "penalty_cards_by_cause"):
        assert rows["estimate"][breakdown].sum() == pytest.approx(won["penalty_cards"].mean())


def test_figures_that_do_not_exist_are_empty(unosim_cli):
    arguments = ["run", "limits.turns=1", "--players", "3", "--games", "50"]
    turns = [row for row in json.loads(unosim_cli(*arguments, "--format", "json").stdout) if row["metric"] == "turns"]
    assert [(row["estimate"], row["n"]) for row in turns] == [(None, 0)]


@pytest.mark.parametrize(
    "arguments",
    [
        "run --games 3000",
        "run official+draw-to-match+last-place --strategy novice --games 200 --slot 20",
        "run partners --seats 小明=novice,[bold]zoe=expert,casual,random --seating shuffle --games 1",
        "match partners --matches 300",
        "tournament casual random expert novice --games 300",
    ],
)
def test_tables_fit_80_columns(unosim_cli, arguments):
    done = unosim_cli(*arguments.split(), env={"COLUMNS": "200"})
    assert done.returncode == 0
    assert max(len(line) for line in done.stdout.splitlines() if "unosim replay" not in line) <= 80
    assert "[bold]" not in arguments or "[bold]zoe" in done.stdout


def test_the_table_ends_with_a_command_that_replays_the_longest_game(unosim_cli):
    table = unosim_cli(
        "run",
        "official+seven-zero",
        "--seats",
        "a b=novice,casual",
        "--seating",
        "shuffle",
        "--seed",
        "7",
        "--games",
        "900",
    )
    *_, sentence, command = table.stdout.splitlines()
    run = unosim.simulate("official+seven-zero", seats="a b=novice,casual", seating="shuffle", seed=7, games=900)
    turns = int(run.extremes().set_index("metric")["value"]["turns"])
    assert f"took {turns} turns" in sentence
    assert f"wins after {turns} turns" in unosim_cli(*shlex.split(command)[1:]).stdout


WITHOUT_NUMBA = """
import contextlib, io, json, sys
sys.modules["numba"] = None
from unosim.cli.group import run_command
for arguments in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(io.StringIO()) as cause:
        status = run_command(arguments.split())
    print(json.dumps([status, printed.getvalue(), cause.getvalue()]))
"""
LOOK_UPS = ["--help", "run --help", "rules", "rules official+jump-in", "strategies expert"]
BAD_INPUT = {
    "run official+stackng": "`stacking`",
    "run --players 1-4": "`players`",
    "run --players 6-2": "`2-6`",
    "run --games 1e13": "1,000,000,000,000",
    "run --games 1.5": "`games`",
    "run --games 1.000": "`1.000`",
    "run --games 1e999999999": "`games`",
    "run --games 0,500": "`games`",
    "run --seed 9223372036854775808": "`seed`",
    "run --threads 1025": "`threads`",
    "run --slot nan": "`slot`",
    "run --seating shufle": "`shuffle`",
    "run --seats casual,casual --players 3": "`players`",
    "run --seats casual,casual --strategy random": "`strategy`",
    "run --precision turn=1%": "`turns`",
    "run --save-games": "`--out",
    "run partners --players 3,5": "teams of 2",
    "run --players 2 4": "`4`",
    "run expert": "`expert`",
    "run --playrs 3": "`--players`",
    "run --deal 5": "`--deal`",
    "match --matches 2e10": "`matches`",
    "replay --players 2-4": "`players`",
    "replay --game -1": "`game`",
    "compare tang +jump-inn": "`jump-in`",
    "compare tang +jump-in --matches 5 --drama": "`drama`",
    "compare tang +jump-in --matches 5 --games 5": "`matches`",
    "sweep --vary deal.cards=0,5": "deal.cards",
    "tournament casual exprt": "`expert`",
    "tournament official expert": "`official`",
    "tournament casual,expert": "`casual,expert`",
    "tune --out .": "`.`",
    "report --out report.pdf": ".html",
    "strategies nosuch": "`nosuch`",
    "rum": "`rum`",
}


def test_refusals_and_look_ups_come_without_numba(tmp_path):
    """One process serves all, since starting it is nearly all the cost."""
    typed = [*LOOK_UPS, *BAD_INPUT]
    lines = subprocess.check_output([sys.executable, "-c", WITHOUT_NUMBA, *typed], cwd=tmp_path).splitlines()
    answers = dict(zip(typed, map(json.loads, lines), strict=True))
    for arguments, named in BAD_INPUT.items():
        status, printed, cause = answers[arguments]
        assert (status, printed, len(cause.splitlines()), named in cause) == (2, "", 1, True), (arguments, cause)
    for arguments in LOOK_UPS:
        status, printed, cause = answers[arguments]
        assert (status, bool(printed), cause) == (0, True, ""), arguments


def test_help_imports_nothing_heavy(unosim_process):
    done = unosim_process("run", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"click", "numpy", "pydantic", "rich"} == {"click"}


def test_a_refusal_is_all_that_the_process_prints(unosim_process):
    done = unosim_process("run", "--gamse", 5)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert done.stderr.startswith("Error: ")


@pytest.mark.parametrize(
    "arguments",
    [
        {"games": True},
        {"games": math.inf},
        {"players": []},
        {"players": 4.5},
        {"seed": None},
        {"seats": 3},
        {"strategy": 3},
    ],
)
def test_bad_python_values_raise_input_error(arguments):
    with pytest.raises(unosim.InputError):
        unosim.simulate(**arguments)


@pytest.mark.parametrize(
    ("rules", "options", "named"),
    [
        ("tang+stacking", {}, "`stacking`"),
        ("tang+misplay-fine", {}, "`misplay-fine`"),
        ("tang+reseat", {}, "`reseat`"),
        ("tang+wild-choices", {}, "`wild-choices`"),
        ("tang+partners", {"players": "3-5"}, "3 or 5 players"),
    ],
)
def test_what_can_change_nothing_gets_a_notice(caplog, rules, options, named):
    unosim.simulate(rules, games=10, **{"players": 4} | options)
    assert named in caplog.text


def test_a_fine_that_can_be_incurred_gets_no_notice(caplog):
    unosim.simulate("tang+misplay-fine+wild-choices", seats="novice,trickster", games=10)
    assert not caplog.text


def test_ctrl_c_ends_a_run_in_the_middle_of_an_endless_match():
    """One of these matches would take hours, so the run ends only if a game can be stopped."""
    program = """
import unosim
from unosim.run import chunk
engine_for = chunk.engine_for
chunk.engine_for = lambda table: [engine_for(table), print("playing", flush=True)][0]
idle = unosim.Strategy("idle", play=["hold any if hand < 3"] * 256)
rules = "tang+deck.skip=0+deck.reverse=0+deck.draw2=0+deck.wild4=0+limits.turns=1000000"
unosim.match(rules, strategy=idle, players=2, matches=10**9, threads=1)
"""
    process = subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    assert process.stdout.readline() == "playing\n"
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=120)[1].endswith("KeyboardInterrupt\n")


def words_of(done):
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


@pytest.mark.parametrize(("command", "metric"), [("run", "win_rate_by_team"), ("match", "match_win_rate")])
def test_named_partners_are_shown_with_their_teams_wins(unosim_cli, command, metric):
    size = "--games" if command == "run" else "--matches"
    arguments = [command, "partners", "--seats", "a=novice,b=expert,c=novice,d=expert", size, "300"]
    rows = json.loads(unosim_cli(*arguments, "--format", "json").stdout)
    wins = {row["group"]: percent_plus_minus(Estimate.from_row(row)) for row in rows if row["metric"] == metric}
    table = words_of(unosim_cli(*arguments))
    assert f"c novice 1 {wins['1']}" in table
    assert f"d expert 2 {wins['2']}" in table
    assert "`--seating shuffle`" in table


def test_a_tie_does_not_make_one_seat_both_best_and_worst():
    job = job_for(2)
    _, table = islice(run_blocks(RunRecord(Plan("run", (job,), 100), {job: tally_of([50, 50])})), 2)
    assert [cell.partition(":")[0] for cell in table.rows[0][-2:]] == ["1", "2"]
