"""The environments."""

import copy
import pickle
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import unosim
from tests.engine.random_jobs import random_job
from unosim import InputError, Strategy
from unosim.engine.compiler.records import blank, build_of
from unosim.engine.scripts.choices import may_decline, narrow
from unosim.engine.series import play_series
from unosim.engine.table.layout import Freedom
from unosim.engine.table.pieces import pull_at_random, side_in_play
from unosim.engine.table.rng import pick
from unosim.engine.table.sizes import NO_CARD
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.sheet import Sheet
from unosim.envs import YOU, AECEnv, Env, VectorEnv, _Games
from unosim.reading import bundled
from unosim.rules.keys import Restriction
from unosim.run.chunk import WatchedGame, table_for
from unosim.strategy.behaviour import DECISIONS
from unosim.strategy.language import Decision
from unosim.strategy.script import lines_of

SEATS = ["you", "casual", "expert"]


def first_allowed(mask):
    """The lowest action that is no `pass`, if there is one."""
    return np.where(mask[..., 1:].any(-1), mask[..., 1:].argmax(-1) + 1, 0)


FIRST = Strategy("you", **dict.fromkeys(DECISIONS, lambda view: view.options[0]))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("base", bundled("rules"))
def test_the_libraries_own_checks_pass(base):
    api_test(AECEnv(base, ["you", "you", "casual"]), 100)
    seed_test(lambda: AECEnv(base, "you,you"), 100)
    check_env(Env(base, render_mode="ansi"))


def without_dice(strategy):
    """A script that rolls uses up the game's random numbers, and so does one that leaves a Wild's choice open."""
    texts = {key: list(map(str, lines_of(strategy, decision))) for key, decision in DECISIONS.items()}
    lines = {key: [text for text in texts[key] if "chance" not in text and "coin" not in text] for key in texts}
    return Strategy("test", **lines | {"wild": [*lines["wild"], "prefer colour"]})


def scripted_choices(job, players):
    """Play a game in plain Python, and list what those players chose wherever they had a choice."""
    table = table_for(job)
    table.weighs_jumps, table.challenges = True, job.rule_set.rules.wild4_restriction == Restriction.CHALLENGE
    choices = []

    def narrowing(table, seat, decision, options, freedom):
        left, may_pass = narrow(table, seat, decision, options, freedom), may_decline(table, freedom)
        marks = side_in_play(table).colour_marks if decision == Decision.NAME_COLOUR else -1
        members = [member for member in range(128) if (options & marks) >> member & 1]
        if table.player_at[seat] in players:
            if freedom == Freedom.TAKES_ALL or decision == Decision.CHALLENGE:
                choices.extend([None, member if left >> member & 1 else NO_CARD] for member in members)
            elif len(members) + may_pass > 1:
                choices.append([left & marks, next((member for member in members if left >> member & 1), NO_CARD)])
        return left

    def breaking_ties(draw):
        def spy(table, *arguments):
            found = draw(table, *arguments)
            if sys._getframe(1).f_code.co_name == "jump":  # the seats that lost the race were asked too
                ties = [choice for choice in choices if choice[0] == arguments[-1]][-table.players :]
            else:
                ties = [choice for choice in choices[-1:] if choice[0] == arguments[-1]]
            for choice in ties:
                choice[:] = None, found
            return found

        return spy

    spies = {narrow: narrowing, pick: breaking_ties(pick), pull_at_random: breaking_ties(pull_at_random)}
    with ExitStack() as stack:
        for module in [module for name, module in sys.modules.items() if name.startswith("unosim.engine.")]:
            for real, spy in spies.items():
                if getattr(module, real.__name__, None) is real:
                    stack.enter_context(mock.patch.object(module, real.__name__, spy))
        play_series(table, blank(Sheet, build_of(table)), 3, 4, 1)
    return [member for _, member in choices]


@pytest.mark.parametrize("seed", range(40))
def test_stepping_with_a_scripts_own_choices_gives_its_game(seed):
    job = random_job(seed)
    players, scripts = range(0, job.players, 1 + seed % 2), job.lineup.strategies

    def seated(change):
        strategies = tuple(change(it) if player in players else it for player, it in enumerate(scripts))
        return replace(job, lineup=replace(job.lineup, strategies=strategies), drama=False, worth=False)

    expected, choices = WatchedGame(seated(without_dice), 3), scripted_choices(seated(without_dice), players)
    games = _Games(seated(lambda _: YOU), 1)
    games.deal(job.seed, {"game": 3})
    sitting = games.first
    for member in choices or [NO_CARD]:
        [action] = [action for action in np.flatnonzero(games.mask) if sitting.members[action] == member]
        assert ((games.observations >= 0) & (games.observations <= games.layout.values)).all()
        games.step(action)
        assert seed > 10 or games.told(0)
    is_won = expected.table.outcome == Outcome.WON
    assert (sitting.terminated, sitting.truncated) == (is_won, not is_won)
    stepped = WatchedGame(games._interviewer.job, 3, games._interviewer.logs[0, : sitting.answer_count])
    assert list(stepped.events()) == list(expected.events())
    assert bytes(games._table.hands[0].copies) == bytes(expected.table.hands[0].copies)


@pytest.mark.parametrize(
    ("rules", "others"),
    [
        ("official+partners", ["casual", "expert", Strategy("bot", play=lambda view: view.options[-1])]),
        ("official+forced-play+deal.cards=1", ["casual"]),  # many games ask nothing
        ("no-mercy+limits.turns=30", ["novice"]),
    ],
)
def test_a_vector_plays_the_games_of_a_run(rules, others):
    run = unosim.simulate(rules, seats=[FIRST, *others], seating="shuffle", games=64, seed=7, save_games=True).games()
    env, ends = VectorEnv(rules, ["you", *others], num_envs=16), [[] for _ in range(16)]
    env.reset(seed=7)
    while min(map(len, ends)) < 4:
        observations, rewards, terminated, truncated, _ = env.step(first_allowed(env.action_masks()))
        assert observations in env.observation_space
        for game in np.flatnonzero(terminated | truncated):
            ends[game].append((rewards[game], truncated[game]))
    winners = run.winner_player.fillna("none").astype(str)
    wins = winners.isin(["1", "3"] if "partners" in rules else ["1"])
    assert [ends[game % 16][game // 16] for game in range(64)] == list(zip(wins, winners == "none", strict=True))


def test_a_game_is_told_as_its_replay_and_only_as_far_as_it_has_come():
    env, over = Env("official", SEATS, render_mode="ansi"), False
    env.reset(seed=2, options={"game": 5})
    start = env.render()
    while not over:
        over = env.step(first_allowed(env.action_masks()))[2]
    replay = unosim.replay("official", seats=[FIRST, *SEATS[1:]], seating="shuffle", seed=2, game=5)
    assert env.render() == str(replay)
    assert len(start) < len(env.render()) / 2
    assert str(replay).startswith(start.removesuffix("."))


def test_a_turn_or_a_game_may_need_any_number_of_answers():
    env, steps, over = AECEnv("official+limits.turns=3000", "you,you"), 0, False
    env.reset(seed=0)
    while not over:
        mask = env.last()[0]["action_mask"]
        env.step(0 if mask[0] else first_allowed(mask))
        steps, over = steps + 1, any(env.last()[2:4])
    assert steps > 2000
    assert (env.rewards, env.truncations) == ({"player_0": 0, "player_1": 0}, {"player_0": True, "player_1": True})


def test_a_waiting_seat_sees_the_table_as_it_stands_and_has_no_action():
    env = AECEnv("official", ["you", "you"], seating="fixed")
    env.reset(seed=1)
    for _ in range(10):
        env.step(first_allowed(env.last()[0]["action_mask"]))
        [other] = set(env.agents) - {env.agent_selection}
        asked, waiting = (env.observe(agent) for agent in (env.agent_selection, other))
        own, next_seat = map(env.observation_names.index, ("hand_sizes 0", "hand_sizes 1"))
        assert waiting["observation"][[own, next_seat]].tolist() == asked["observation"][[next_seat, own]].tolist()
        assert not waiting["action_mask"].any()


def test_a_masked_action_loses_and_the_first_gets_a_warning():
    single, many, turns = Env(), VectorEnv(num_envs=2), AECEnv()
    masked = single.action_names.index("choose sixth")
    with pytest.warns(UserWarning, match="`choose sixth` is masked") as warned:  # noqa: PT031
        for env in (single, many, turns) * 2:
            env.reset(seed=0)
            if env is single:
                assert env.step(masked)[1:4] == (-1, True, False)
            elif env is many:
                ended = env.step([masked, first_allowed(env.action_masks()[1])])
                assert np.array(ended[1:4]).tolist() == [[-1, 0], [1, 0], [0, 0]]
            else:
                agent = env.agent_selection
                env.step(masked)
                assert (env.rewards[agent], sum(env.rewards.values()), all(env.terminations.values())) == (-1, -1, True)
    assert len(warned) == 3


def test_learned_practises_with_itself_in_your_seat():
    env, over = Env("official", ["learned", "you"], render_mode="ansi"), False
    env.reset(seed=0)
    while not over:
        over = any(env.step(first_allowed(env.action_masks()))[2:4])
    assert env._games._interviewer.job.policy.table == "official, with learned, learned"
    assert "(learned)" in env.render()


def test_a_copy_plays_on_by_itself():
    def played_on(env):
        return [env.step(first_allowed(env.action_masks()))[0].tolist() for _ in range(40)]

    env = VectorEnv("official", SEATS, 3)
    env.reset(seed=4)
    played_on(env)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert played_on(copies[0]) == played_on(env) == played_on(copies[1])


def test_names_are_distinct_and_say_what_is_done():
    env = Env("flip", SEATS)
    assert env.action_names[0] == "pass"
    assert {"red 5", "teal 5", "Wild", "name teal", "challenge 2", "target 1"} <= set(env.action_names)
    assert env.reset()[0].dtype == env.observation_space.dtype == np.float32
    assert len(set(env.action_names)) == env.action_space.n
    assert len(set(env.observation_names)) == env.observation_space.shape[0]


def test_bad_input_is_refused():
    def stepped(env, action, resets=True):
        return (resets and env.reset()), env.step(action)

    for cause, attempt in {
        "a seat for you": lambda: Env(seats=["casual", "casual"]),
        "`you` 2 times": lambda: VectorEnv(seats="you,you"),
        "`num_envs`": lambda: VectorEnv(num_envs=0),
        "`render_mode`": lambda: Env(render_mode="human"),
        "`reset` first": lambda: stepped(Env(), 0, resets=False),
        "not `999`": lambda: stepped(AECEnv(), 999),
        "not `-1`": lambda: stepped(VectorEnv(num_envs=2), [0, -1]),
        "not `0.5`": lambda: stepped(VectorEnv(num_envs=1), [0.5]),
        "each of 2 games": lambda: stepped(VectorEnv(num_envs=2), [0]),
    }.items():
        with pytest.raises(InputError, match=cause):
            attempt()


def test_only_the_environments_need_the_extra():
    program = "import sys; sys.modules['gymnasium'] = None; from unosim import *; import unosim.cli.group, unosim.envs"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert 'pip install ".[rl]"' in done.stderr.splitlines()[-1]
