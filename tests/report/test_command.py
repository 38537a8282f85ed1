"""What a report plays, what it makes of saved results, and what it refuses."""

import os
import shlex

import pytest

import unosim
from tests.report.pages import blocks, html_of, text_of, titles
from unosim.experiments import report_games
from unosim.experiments.report_games import play_for_report
from unosim.reporting.blocks import Command
from unosim.summaries.added import match_job


@pytest.fixture
def no_play(monkeypatch):
    """Call it, and from then on playing fails the test."""
    return lambda: monkeypatch.setattr("unosim.run.schedule.Threads.submit", lambda *_: pytest.fail("It played."))


def gathered(rules, games=None):
    run = play_for_report([rules], {"players": 2, "games": games})
    return run.record.plan.jobs[0], run


def run_its_commands(report, unosim_cli, tmp_path):
    [again] = [command for command in blocks(report, Command) if "was made by" in command.caption]
    for line in again.text.splitlines():
        done = unosim_cli(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr
    return (tmp_path / "report.html").read_text("utf-8"), done


@pytest.mark.usefixtures("undrawn")
def test_its_own_command_makes_it_again_without_notices(unosim_cli, tmp_path, rough_handicap):
    options = {"seats": "小 明=novice,expert", "seating": "shuffle", "seed": 7, "slot": 7.5, "margin": "5%"}
    report = unosim.report("official", "+match.target=100", games=500, **options)
    html, done = run_its_commands(report, unosim_cli, tmp_path)
    assert html.startswith(html_of(report))
    assert done.stdout == ""
    assert [line for line in done.stderr.splitlines() if "Compiling" not in line] == ["Wrote report.html"]


SAVED = {
    "run": lambda **out: unosim.simulate(["tang", "official"], players="2,4", games=600, **out),
    "match": lambda **out: unosim.match("tang+partners", players=4, matches=300, slot=60, **out),
    "compare": lambda **out: unosim.compare("tang", "+jump-in", players=3, precision="turns=5%", margin="5%", **out),
    "sweep": lambda **out: unosim.sweep(toggle="jump-in", vary={"deal.cards": [3, 5]}, players=2, games=600, **out),
    "tournament": lambda **out: unosim.tournament(
        ["expert", "novice"], field="casual", players="2,4", games=400, **out
    ),
}


@pytest.mark.parametrize(
    ("kind", "figure", "left_out"),
    [
        ("run", "game_length", "nothing on whole matches"),
        ("match", "match_length", "nothing on single games"),
        ("compare", "change_in_game_length", "luck and skill"),
        ("sweep", "interactions", "nothing on whole matches"),
        ("tournament", "strategies_by_players", "does not tell whether the rules are fair"),
    ],
)
def test_a_folder_is_shown_as_it_is(kind, figure, left_out, tmp_path, no_play):
    results = SAVED[kind](out=tmp_path / "results")
    no_play()
    report = unosim.report(tmp_path / "results")
    assert figure in titles(report)
    assert left_out in text_of(report)
    assert titles(report) == titles(unosim.report(results))


@pytest.mark.parametrize("kind", SAVED)
def test_an_interrupted_run_says_so(kind, tmp_path):
    def interrupt(played, _):
        if played:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SAVED[kind](out=tmp_path, progress=interrupt)
    results = unosim.load(tmp_path)
    assert "This run is not complete" in text_of(unosim.report(tmp_path)) or (kind == "match" and results.complete)


def test_saved_results_take_a_new_slot():
    results = unosim.simulate(players=4, games=2000, slot=60)
    assert "fits a 60-minute slot" in text_of(unosim.report(results))
    assert "does not fit a 2-minute slot" in text_of(unosim.report(results, slot=2))


def test_a_folder_named_like_rules_does_not_hide_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "official").mkdir()
    assert "skill" in titles(unosim.report("official", players=2, games=100))


def test_one_progress_bar_covers_everything():
    calls = []
    unosim.report(players="2,4", games=4000, progress=lambda *call: calls.append(call))
    assert [done for done, _ in calls] == sorted(done for done, _ in calls)
    assert all(done <= total and total > 8000 for done, total in calls)
    assert calls[-1] == (2 * 4000 + 2 * 6 * 400 + 400,) * 2


def test_the_progress_bar_goes_on_through_the_search_for_a_handicap(rough_handicap):
    calls = []
    unosim.report(seats="novice,expert", games=2000, progress=lambda *call: calls.append(call))
    assert [done for done, _ in calls] == sorted(done for done, _ in calls)
    assert all(done <= total for done, total in calls)
    others = 2 * 2000 + 7 * 200 + 400
    assert others < calls[-1][0] == calls[-1][1] <= others + 2 * report_games.MIN_IN_A_SEARCH


def test_very_long_matches_are_played_less_often():
    job, found = gathered("tang+match.target=20000", games=10_000)
    matches = found.sides[match_job(job)]
    assert found.record.tallies[job].played == 10_000
    assert 0 < matches.played < 200
    assert matches.total("turns") < 2 * 1000 * report_games.TURNS_PER_MATCH


def test_matches_that_never_end_are_soon_given_up():
    endless = "tang+deck.highest_number=1+score.action=0+score.black=0+match.target=100000"
    job, found = gathered(endless, games=10_000)
    assert found.sides[match_job(job)].played <= 10
    assert "no match finished" in text_of(unosim.report(endless, players=2, games=100))


def test_endless_games_are_played_in_full_only_if_asked(monkeypatch):
    monkeypatch.setattr("unosim.experiments.report_games.USUAL_GAMES", 2000)
    monkeypatch.setattr(report_games, "TURNS_PER_GAME", 1)
    for games, played in ((None, 400), (2000, 2000)):
        job, found = gathered("tang+limits.turns=5", games)
        assert found.record.tallies[job].played == played


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        (["tang"], {"out": "report.pdf"}, "`.html` or `.md`"),
        (["tang"], {"out": "folder.html"}, "it is a folder"),
        (["tang"], {"out": "file/report.html"}, "not a directory"),
        (["tang"], {"out": "x" * 250 + ".md"}, "too long"),
        (["tang"], {"title": " "}, "`title` must be some text"),
        (["tang"], {"slot": "soon"}, "`slot` must be"),
        (["tang"], {"margin": 5}, "Did you mean `5%`"),
        (["tang"], {"threads": 0}, "`threads` must be"),
        (["tang", "+stackng"], {}, "Did you mean `stacking`"),
        ([[]], {}, "empty"),
        (["folder.html"], {}, "not a results folder"),
        (["results/fridy"], {}, "does not exist"),
        (["results", "tang"], {}, "on their own"),
        (["results"], {"games": 10}, "`games` cannot be given"),
    ],
)
def test_bad_input_is_refused_before_any_play(rules, options, message, tmp_path, monkeypatch, no_play):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "file").touch()
    unosim.simulate(players=2, games=1, out="results")
    no_play()
    with pytest.raises(unosim.InputError, match=message):
        unosim.report(*rules, **options)


def test_a_refusal_imports_nothing_heavy(unosim_process):
    done = unosim_process("report", "--out", "report.pdf", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 2
    assert "click" in imported
    assert not imported & {"numba", "matplotlib", "pandas"}


def test_a_full_disk_leaves_the_old_report(tmp_path, monkeypatch, undrawn):
    def full(_):
        raise OSError("No space left on device")

    (tmp_path / "report.md").write_text("old")
    report = unosim.report(unosim.simulate(players=2, games=100))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        report.save(tmp_path / "report.md", overwrite=True)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"report.md": "old"}
