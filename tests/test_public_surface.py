"""What is released must keep working, so a change to these lists may only add to them."""

import inspect

import pytest

import unosim
from unosim.cli import group
from unosim.results.runs import Tuning, record_of

LINEUP = "strategy='casual' seats=None seating='fixed' handicap=None seed=0"
SETUP = "threads=None cluster=None out=None overwrite=False progress=None"
COUNTS = "players=None games=None matches=None"
DIFFERENCES = "slot=None margin='2%' precision=None save_games=False drama=False"
FUNCTIONS = {
    "Strategy": "name * description='' extends=None slips=None **decisions",
    "advise": "rules='tang' * hand=None top=None others=None colour=None pending=None previous_colour=None gone=None"
    " lacks=None strategy='expert' field=None game=None turn=None players=None seats=None seating=None handicap=None"
    " games=200000 seed=0 threads=None progress=None",
    "balance": f"rules='tang' * even=False target=None toggle=None vary=None {COUNTS} strategy='casual'"
    f" seats=None seating=None handicap=None seed=0 slot=None {SETUP}",
    "compare": f"base *others {COUNTS} {LINEUP} {DIFFERENCES} {SETUP}",
    "compiled": "function weights=()",
    "describe": "rules=None * strategy=None",
    "learn": "rules='tang' * players=4 field=None games=None seed=0 threads=None out=None"
    " overwrite=False progress=None",
    "load": "folder",
    "match": f"rules='tang' * players=None matches=None {LINEUP} slot=None precision=None save_games=False {SETUP}",
    "plot": "rows label='' * par=None ax=None",
    "replay": f"rules='tang' * game=0 players=None {LINEUP} hands=False",
    "report": f"*rules out=None title=None practised=None players=None games=None {LINEUP} slot=None margin=None"
    " threads=None cluster=None overwrite=False progress=None",
    "resume": "folder * games=None matches=None threads=None cluster=None progress=None",
    "simulate": f"rules='tang' * players=None games=None {LINEUP} slot=None precision=None save_games=False"
    f" drama=False {SETUP}",
    "sweep": f"rules='tang' * toggle=None vary=None {COUNTS} {LINEUP} {DIFFERENCES} metric=None best=None {SETUP}",
    "tournament": f"strategies * rules='tang' field=None players=None games=100000 seed=0 {SETUP}",
    "tune": "strategy='casual' * rules='tang' field=None players=None games=500000 seed=0 threads=None out=None"
    " overwrite=False progress=None",
    "worth": f"rules='tang' * without=False practised=None players=None games=None {LINEUP} slot=None margin=None"
    f" precision=None save_games=False drama=False {SETUP}",
}

SEATED = "players strategy seats seating handicap seed"
KEPT = "format threads cluster out overwrite"
OPTIONS = {
    "run": f"{SEATED} {KEPT} games slot drama precision save-games plot",
    "match": f"{SEATED} {KEPT} matches slot precision save-games plot",
    "replay": f"{SEATED} game hands format only out overwrite",
    "compare": f"{SEATED} {KEPT} plot games matches slot drama margin precision save-games",
    "sweep": f"{SEATED} {KEPT} toggle vary effects metric best games matches slot drama margin precision save-games"
    " plot",
    "worth": f"{SEATED} {KEPT} plot without practised games slot drama margin precision save-games",
    "advise": f"{SEATED} hand top others colour pending previous-colour gone lacks field game turn games format"
    " threads",
    "balance": f"{SEATED} {KEPT} even target toggle vary games matches slot",
    "tournament": f"{KEPT} plot rules field players games seed",
    "tune": "rules out field players games seed format threads overwrite",
    "learn": "out field players games seed format threads overwrite",
    "report": f"{SEATED} out title practised games slot margin threads cluster overwrite",
    "resume": "games matches format plot threads cluster",
    "rules": "format",
    "cards": "format",
    "strategies": "format",
}

JOB = "rules,players,lineup"
ESTIMATE = "estimate,se,low,high,n"
DIFFERENCE = f"{JOB},metric,group,baseline,estimate,difference,difference_se,difference_low,difference_high,p,verdict,n"
METRICS = (
    "turns,cards_played,cards_drawn,penalty_cards,penalties_played,reshuffles,jumps,points,minutes,biggest_hand,"
    "biggest_penalty"
)


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def columns(frame):
    return ",".join(frame.columns)


def test_exports():
    assert set(unosim.__all__) == public(unosim) == {*FUNCTIONS, "InputError", "PASS"}
    assert issubclass(unosim.InputError, ValueError)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_arguments(name):
    parameters = inspect.signature(getattr(unosim, name)).parameters.values()
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    assert str(bare)[1:-1].replace(", ", " ") == FUNCTIONS[name]


def test_commands_and_their_options():
    flags = {name: [it.opts[0] for it in group.unosim.get_command(None, name).params] for name in group.unosim.commands}
    assert {name: {flag[2:] for flag in own if flag.startswith("--")} for name, own in flags.items()} == {
        name: set(options.split()) for name, options in OPTIONS.items()
    }


def test_results_and_their_columns():
    few, shared = (
        {"players": 2, "games": 50},
        {"summary", "table", "plot", "histogram", "extremes", "games", "complete"},
    )
    run, sweep = unosim.simulate(save_games=True, **few), unosim.sweep(toggle="jump-in", **few)
    comparison, tournament = unosim.compare("tang", "+jump-in", **few), unosim.tournament(["casual"], **few)
    assert public(run) == public(comparison) == public(tournament) == shared
    assert public(sweep) == shared | {"effects"}
    assert columns(run.summary()) == f"{JOB},metric,group,{ESTIMATE}"
    assert columns(run.histogram()) == f"{JOB},value,count,share"
    assert columns(run.extremes()) == f"{JOB},metric,value,game"
    assert columns(run.games()) == f"{JOB},seed,game,outcome,winner_seat,winner_player,{METRICS}"
    assert columns(comparison.summary()) == DIFFERENCE
    assert columns(sweep.summary()) == f"{JOB},metric,group,{ESTIMATE},jump-in"
    assert columns(sweep.effects()) == f"{DIFFERENCE},change,context"
    assert columns(tournament.summary()) == f"rules,players,strategy,field,metric,{ESTIMATE}"
    assert public(unosim.report(run)) == {"figures", "save"}


def test_replays_strategies_and_tunings():
    assert public(unosim.describe()) == {"summary", "cards"}
    assert public(unosim.replay()) == {"events", "save"}
    assert columns(unosim.replay().events()) == (
        "turn,event,seat,card,other_seat,count,detail,game,player,card_id,colour,hand_size,won"
    )
    assert public(unosim.Strategy("mine")) == {"name", "description", "to_toml"}
    assert public(Tuning(record_of(unosim.tournament(["casual"], players=2, games=2)))) == {
        "strategy",
        "summary",
        "table",
        "plot",
    }
