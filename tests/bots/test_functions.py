"""A decision as a Python function."""

import random
import signal
import sys
import traceback
from dataclasses import dataclass
from types import ModuleType

import numba
import numpy as np
import pytest

import unosim
from tests.engine.random_jobs import job_of
from unosim import InputError, Strategy
from unosim.run import practice
from unosim.run.chunk import WatchedGame
from unosim.run.compiling import _compile
from unosim.run.practised import practised
from unosim.strategy.behaviour import DECISIONS

FEW = {"players": 3, "games": 40, "threads": 1}


def first(view):
    return view.options[0]


def last(view):
    return view.options[-1]


def everywhere(function, name="mine"):
    return Strategy(name, **dict.fromkeys(DECISIONS, function))


def rows(strategy, rules="official", **options):
    return unosim.simulate(rules, strategy=strategy, **FEW | options).summary().drop(columns="lineup").to_csv()


def reads_much(view):
    score = view.weights[0, 1] * view.hand_sizes[-1] + view.discards[view.top] + view.known.sum() + view.backs.sum()
    score += view.could_be[1, 0] + view.drew_on[1] + 1000 * view.points_of[view.top] + len(view.names[view.top])
    if view.decision == "play" and view.may_pass and view.chance < 0.1:
        return unosim.PASS
    return view.options[int(score + view.pending + view.colour) % len(view.options)]


@pytest.mark.parametrize("rules", ["official", "flip+jump-in+challenge"])
def test_a_compiled_function_plays_the_same_games_as_the_interpreter(rules):
    fast = unosim.compiled(reads_much, [[0, 2]])
    assert rows(everywhere(fast), rules, threads=2) == rows(everywhere(lambda view: fast(view)), rules)


def test_a_compiled_function_is_shown_what_a_helper_in_another_module_reads(monkeypatch):
    monkeypatch.setitem(sys.modules, "elsewhere", elsewhere := ModuleType("elsewhere"))
    elsewhere.seen = numba.njit(lambda view: view.discards.sum() + view.hand[view.top])

    def play(view):
        return view.options[elsewhere.seen(view) % len(view.options)]

    fast = rows(Strategy("mine", play=unosim.compiled(play)))
    elsewhere.seen = elsewhere.seen.py_func
    assert fast == rows(Strategy("mine", play=play))


def test_other_weights_compile_nothing_and_change_the_games():
    before = rows(everywhere(unosim.compiled(reads_much, [[0, 2]])))
    compilations = _compile.cache_info().misses
    assert rows(everywhere(unosim.compiled(reads_much, np.array([[0.0, 3.0], [1, 1]])))) != before
    assert _compile.cache_info().misses == compilations


def test_a_compiled_function_follows_a_changed_variable():
    def play(view):
        return view.options[place]

    for place, twin in ((0, first), (-1, last)):  # noqa: B007
        assert rows(Strategy("mine", play=unosim.compiled(play))) == rows(Strategy("mine", play=twin))


def test_defaults_and_callable_objects_serve():
    @dataclass
    class Bot:
        places: np.ndarray

        def __call__(self, view):
            return view.options[self.places[0]]

    def games(*functions):
        return rows("casual", seats=[Strategy("mine", play=function) for function in functions], players=None)

    expected = games(first, last)
    assert games(Bot(np.zeros(2, int)), Bot(np.full(2, -1))) == expected
    assert games(first, numba.njit(lambda view, place=-1: view.options[place])) == expected


def test_a_function_that_does_what_a_line_does_gives_its_games():
    lines = Strategy("mine", play=["hold any if hand <= 2"], play_drawn=[], answer=[], challenge=["hold previous"])
    function = Strategy(
        "mine",
        extends=lines,
        challenge=lambda view: unosim.PASS if view.options[0] == len(view.hand_sizes) - 1 else view.options[0],
        play_drawn=first,
    )
    rules = "official+challenge+stacking+limits.turns=200"
    assert rows(function, rules) == rows(lines, rules)


def test_play_also_serves_the_decisions_that_are_not_set():
    asked = set()

    def play(view):
        asked.add(view.decision)
        return view.options[0]

    rows(Strategy("mine", play=play, answer=[]), "official+stacking+jump-in")
    assert asked == {"play", "play_drawn", "jump"}


def test_chance_is_even_and_comes_from_the_seed():
    def chances(seed):
        found = []
        rows(Strategy("mine", play=lambda view: found.append(view.chance) or view.options[0]), seed=seed)
        return found

    found = chances(1)
    assert found == chances(1) != chances(2)
    assert len(set(found)) == len(found) > 1000
    assert np.histogram(found, 4, (0, 1))[0] / len(found) == pytest.approx([0.25] * 4, abs=0.05)


def breaks(view):
    return view.options[0] if view.hand_sizes[0] > 1 else view.options[99]


@pytest.mark.parametrize("function", [breaks, unosim.compiled(breaks)])
def test_an_exception_has_the_users_traceback_and_a_game_and_turn_that_replay(function):
    strategy = Strategy("mine", play=function)
    with pytest.raises(IndexError) as raised:
        rows(strategy, seed=5)
    assert traceback.extract_tb(raised.tb)[-1].name == "breaks"
    sizes = unosim.replay("official", strategy=Strategy("x", play=first), players=3, seed=5, game=0).events()
    assert f"turn {sizes.turn.max()} of game 0 " in raised.value.__notes__[0]


@pytest.mark.parametrize("answer", [200, -2, None, 1.0, True, "red 5", 2**70])
def test_an_answer_that_is_not_allowed_is_refused_with_the_options(answer):
    with pytest.raises(InputError, match=r"answered .*options were 0 \(name red\), 1 .*, 3 \(name blue\)\.$"):
        rows(Strategy("mine", name_colour=lambda view: answer))


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda view: unosim.PASS, "answered `-1`"), (lambda view: 0.5, "whole number"), (lambda view: view.stok, "stok")],
)
def test_a_compiled_function_is_refused_too(function, cause):
    with pytest.raises(InputError, match=cause):
        rows(Strategy("mine", name_colour=unosim.compiled(function)))


def test_what_is_no_function_of_a_view_is_refused_at_once():
    for make in (
        lambda: Strategy("x", play=lambda: 0),
        lambda: unosim.compiled(3),
        lambda: unosim.compiled(first, "a"),
    ):
        with pytest.raises(InputError):
            make()


def interrupted(view):
    signal.raise_signal(signal.SIGINT)
    return view.options[0]


def test_ctrl_c_stops_a_run_and_a_replay():
    for play in (unosim.simulate, unosim.replay):
        with pytest.raises(KeyboardInterrupt):
            play(strategy=Strategy("mine", play=interrupted))


def test_a_replay_asks_about_each_decision_once():
    asked, chance = [], random.Random(0)

    def play(view):
        asked.append(view)
        return chance.choice([*view.options, *[unosim.PASS] * 3 * view.may_pass])

    game = WatchedGame(job_of("official+limits.turns=600", Strategy("mine", play=play), 2), 0)
    count, again = len(asked), game.table_before(601)
    assert len(asked) == count > 512  # more than a new log holds
    assert bytes(again.hands) == bytes(game.table.hands)


@pytest.mark.parametrize("name", ["match", "compare", "sweep", "tournament", "report"])
def test_a_function_serves_where_a_script_does(name):
    mine = Strategy("mine", play=first, description="Lays the first card.")
    if name == "report":
        page = unosim.report(unosim.simulate(strategy=mine, **FEW))._repr_html_()
        assert "Decided by a Python function: play, play_drawn, answer, jump." in page
        return
    result = {
        "match": lambda: unosim.match(strategy=mine, players=2, matches=3),
        "compare": lambda: unosim.compare("official", "+stacking", strategy=mine, **FEW),
        "sweep": lambda: unosim.sweep("official", toggle="stacking", strategy=mine, **FEW),
        "tournament": lambda: unosim.tournament([mine, "expert"], **FEW),
    }[name]()
    assert "mine" in result.summary().to_csv()


def test_tune_takes_a_function_only_as_its_field():
    with pytest.raises(InputError, match="`mine` does not decide by lines"):
        unosim.tune(Strategy("mine", play=first))


def test_advice_never_asks_a_function_about_the_past(unosim_cli, tmp_path):
    (tmp_path / "bot.py").write_text("import random\ndef play(view):\n    return random.Random().choice(view.options)")
    (tmp_path / "first.py").write_text("def play(view):\n    return view.options[0]")
    typed = ["--hand", "red 5,blue 2", "--top", "+4", "--colour", "green", "--previous-colour", "red", "--pending", 4]
    for field, position in (("bot.py", [*typed, "--others", "7,1"]), ("first.py", ["--turn", 6])):
        done = unosim_cli("advise", "official+challenge", *position, "--field", field, "--games", 200)
        assert f"Since {field} is no script, only what the rules force" in done.stdout, done.stderr


def test_practice_serves_only_the_request_that_seated_the_function(monkeypatch):
    monkeypatch.setattr(practice, "MAX_BATCHES", 1)
    monkeypatch.setattr(practice, "STALLING_WORK", 100)
    asked = []
    rival = Strategy("rival", play=lambda view: asked.append(0) or view.options[0])

    def practises(job):
        asked.clear()
        practised([job], 2)
        return bool(asked)

    job = job_of("official", ["learned", rival])
    assert [practises(job), practises(job), practises(job_of("official", ["learned", rival]))] == [True, False, True]
    for function, error in ((breaks, IndexError), (interrupted, KeyboardInterrupt)):
        with pytest.raises(error):
            practises(job_of("official", ["learned", Strategy("rival", play=function)]))


@pytest.mark.parametrize("position", [{"turn": 5, "players": 2}, {"hand": "red 5,blue 2", "top": "red 2", "others": 4}])
def test_advice_takes_learned_on_either_side(position):
    for strategy, field in (("learned", "casual"), ("casual", "learned")):
        advice = unosim.advise("official", **position, strategy=strategy, field=field, games=200, threads=1)
        assert advice.summary().query("metric == 'win_rate'").estimate.between(0.01, 0.99).all()
