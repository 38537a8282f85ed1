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

import numpy as np
import pytest

import unosim
from unosim.reporting.topics.run import best_and_worst
from unosim.stats.intervals import Estimate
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
    table = unosim_cli(*arguments)
    assert "No game was won" in table.stdout
    assert "100% of games were unfinished" in table.stderr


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
    done = unosim_cli(*arguments.split(), env=os.environ | {"COLUMNS": "200"})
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


WITHOUT_NUMBA = "import sys; sys.modules['numba'] = None; from unosim.cli import main; main()"
REFUSALS_WITHOUT_NUMBA = """
import contextlib, io, json, sys
sys.modules["numba"] = None
from unosim.cli.group import run_command
for arguments in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(io.StringIO()) as cause:
        status = run_command(arguments.split())
    print(json.dumps([status, printed.getvalue(), cause.getvalue()]))
"""
BAD_INPUT = {
    "run official+stackng": "Did you mean `stacking`?",
    "run --players 1-4": "`players` must be a whole number from 2 to 10",
    "run --players 6-2": "Did you mean `2-6`?",
    "run --games 1e13": "from 1 to 1,000,000,000,000",
    "run --games 1.5": "`games` must be a whole number",
    "run --games 1.000": "can be read in two ways",
    "run --games 1e999999999": "`games` must be a whole number",
    "run --seed 9223372036854775808": "`seed`",
    "run --threads 1025": "`threads`",
    "run --slot nan": "`slot`",
    "run --seating shufle": "Did you mean `shuffle`?",
    "run --seats casual,casual --players 3": "lists 2 players",
    "run --seats casual,casual --strategy random": "cannot be given too",
    "run --precision turn=1%": "Did you mean `turns`?",
    "run --save-games": "needs `--out",
    "run partners --players 3,5": "teams of 2",
    "run --playrs 3": "--players",
    "match --matches 2e10": "`matches`",
    "replay --players 2-4": "one count",
    "replay --game -1": "`game`",
    "compare tang +jump-inn": "Did you mean `jump-in`?",
    "sweep --vary deal.cards=0,5": "deal.cards",
    "tournament casual exprt": "Did you mean `expert`?",
    "tune --out nowhere/x.toml": "not a file in a folder",
    "report --out report.pdf": ".html",
    "strategies nosuch": "There is no strategy",
    "run --players 2 4": "`--players 2,4`",
    "run expert": "`--strategy`",
    "run --games 0,500": "`games`",
    "tournament official expert": "`--rules`",
    "tournament casual,expert": "no commas",
    "run --hand 5": "no option `--hand`. Did you mean `--handicap`?",
    "run --deal 5": "no option `--deal`. `unosim run --help`",
    "run --thraeds 2": "Did you mean `--threads`?",
    "rum": "Did you mean `run`?",
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    """One process for all, since starting it is nearly all the cost."""
    command = [sys.executable, "-c", REFUSALS_WITHOUT_NUMBA, *BAD_INPUT]
    lines = subprocess.check_output(command, cwd=tmp_path_factory.mktemp("refusals")).splitlines()
    return dict(zip(BAD_INPUT, map(json.loads, lines), strict=True))


@pytest.mark.parametrize("arguments", BAD_INPUT)
def test_bad_input_gets_one_message_and_status_2_without_numba(refusals, arguments):
    status, printed, cause = refusals[arguments]
    assert (status, printed, len(cause.splitlines())) == (2, "", 1)
    assert BAD_INPUT[arguments] in cause


def test_a_refusal_is_all_that_the_process_prints(unosim_process):
    done = unosim_process("run", "official+stackng")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert done.stderr.startswith("Error: ")


@pytest.mark.parametrize("arguments", ["--help", "run --help", "rules", "rules official+jump-in", "strategies expert"])
def test_help_and_lists_come_without_numba(arguments):
    assert subprocess.check_output([sys.executable, "-c", WITHOUT_NUMBA, *arguments.split()])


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
    ("rules", "options", "notice"),
    [
        ("tang+stacking", {}, "`stacking` changes nothing"),
        ("tang+misplay-fine", {}, "no seated strategy makes that slip"),
        ("tang+reseat", {}, "only over whole matches"),
        ("tang+two-player", {"players": 4}, "more than two players"),
        ("tang+wild-choices", {}, "only names a colour"),
        ("tang+partners", {"players": "3-5"}, "cannot seat 3 or 5 players"),
    ],
)
def test_what_can_change_nothing_gets_a_notice(caplog, rules, options, notice):
    unosim.simulate(rules, games=10, **options)
    assert notice in caplog.text


def test_a_fine_that_can_be_incurred_gets_no_notice(caplog):
    unosim.simulate("tang+misplay-fine+wild-choices", seats="novice,trickster", games=10)
    assert not caplog.text


def test_ctrl_c_ends_a_run_in_the_middle_of_an_endless_match():
    """One of these matches would take hours, so the run ends only if a game can be stopped."""
    program = """
import unosim
from unosim.run import chunk
engine = chunk.engine()
chunk.engine = lambda build: print("playing", flush=True) or engine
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
    hints = {"run": "`--seating shuffle` tells the two apart", "match": "fixed, unless you give `--seating shuffle`"}
    assert hints[command] in table
    assert ("its seat's luck" in table) == (command == "run")  # a match's first dealer is random


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("run deal.cards=1+deck.colours=1+start.card=number --games 50", "took 1 turn."),
        ("run --games 1", "the gaps between the seats could be chance"),
        ("run limits.turns=20 --games 200", "Half of the won games end"),
        ("run pace.draw=9 --games 9", "5 s a turn, 9 s a card drawn"),
        ("match pace.turn=600+match.target=2000 --matches 9", "beyond 4,369 minutes"),
        ("tournament casual --games 1", "1 game for each"),
    ],
)
def test_the_notes_fit_the_run(unosim_cli, arguments, sentence):
    assert sentence in words_of(unosim_cli(*arguments.split(), "--players", "2"))


def test_a_tie_does_not_make_one_seat_both_best_and_worst():
    assert [seat for seat, _ in best_and_worst([Estimate(0.5, 0.05, 0.4, 0.6, 100)] * 2)] == [1, 2]
