"""Environments for learning, as Gymnasium and PettingZoo have them. The engine plays their games."""

import ctypes
import itertools
import operator
import warnings
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from unosim.engine.compiler.records import as_numpy, blank, build_of, kept_with, struct_of
from unosim.engine.interviews import MAX_SITTINGS, OBSERVED, Room, Sitting
from unosim.engine.interviews.stepping import step_games
from unosim.engine.table.layout import Game
from unosim.engine.tallies.sheet import Sheet
from unosim.errors import InputError, notify, quoted
from unosim.reading import whole_number
from unosim.reporting.replay import commentary_lines
from unosim.request.arguments import Request, idle_notices
from unosim.request.options import MAX_GAMES, MAX_SEED, read_seed, read_threads
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.rules.parts import RulesLike
from unosim.run.askers import Interviewer
from unosim.run.chunk import WatchedGame, table_for
from unosim.run.job import Job
from unosim.run.machine_code import engine, engine_for
from unosim.run.practised import practised
from unosim.run.view import layout_of, option_names, texts_of
from unosim.strategy.function import Caller
from unosim.strategy.language import Decision
from unosim.strategy.lineup import HandicapLike, SeatsLike, read_handicap, read_seating, read_seats
from unosim.strategy.script import LEARNED, Strategy, StrategyLike, deciding_by, find_strategy

try:
    import gymnasium
    import pettingzoo
    from gymnasium import spaces
except ModuleNotFoundError as error:
    cause = 'Environments need Gymnasium and PettingZoo, the extra `rl`. In a clone of unosim: pip install ".[rl]"'
    raise ModuleNotFoundError(cause, name=error.name) from None

__all__ = ["AECEnv", "Env", "VectorEnv"]

YOU = deciding_by(Caller(), "you", "Whoever steps the environment.")
USUAL_SEATS = ("you", "casual")
OBSERVED_AS = np.dtype(np.float32)  # trainers store even a normalised observation in the space's type
NOT_DEALT = "No game is under way. Call `reset` first."


def _seat(typed: StrategyLike) -> Strategy:
    return YOU if isinstance(typed, str) and typed.strip().lower() == YOU.name else find_strategy(typed)


def _job(rules: RulesLike, seats: SeatsLike, seating: str, handicap: HandicapLike | None, takes_several: bool) -> Job:
    """Nobody knows how the caller will play, so `learned` practises with itself in the caller's seats."""
    lineup = read_seats(seats, read_seating(seating), _seat)
    if YOU not in lineup.strategies:
        raise InputError('`seats` needs a seat for you to play, like `["you", "casual"]`.')
    if (callers := lineup.strategies.count(YOU)) > 1 and not takes_several:
        raise InputError(f"`seats` has `you` {callers} times. Only `AECEnv` takes more than one.")
    lineup = lineup if handicap is None else read_handicap(handicap, lineup)
    [job] = Request({}, 1).jobs([parse_rules(rules)], [lineup])
    notify(*idle_notices([job]))
    stand_in = find_strategy(LEARNED) if job.practises else YOU
    strategies = tuple(stand_in if strategy is YOU else strategy for strategy in lineup.strategies)
    [ready] = practised([replace(job, lineup=replace(lineup, strategies=strategies))], read_threads(None))
    return replace(job, policy=ready.policy)


class _Games:
    """Of N games, number i plays games i, i + N and so on of a seed. The arrays change with each step."""

    def __init__(self, job: Job, count: int) -> None:
        self._table = table_for(job)
        self._interviewer: Interviewer = kept_with(self._table)[Interviewer]
        self._is_seeded = self._is_dealt = self._has_warned = False
        build, interview = build_of(self._table), self._interviewer.interview
        self._room, self._sheet = blank(Room, build), blank(Sheet, build)
        self.first = self._room.sittings[0]
        self.columns = as_numpy(self._room.sittings, struct_of(Sitting, build))[:count]
        self.action_names = self._name_actions(job)
        self.masks = self.columns["mask"][:, : len(self.action_names)].view(np.int8)
        self.mask = self.masks[0]
        self.callers = [player for player, strategy in enumerate(job.lineup.strategies) if strategy == YOU]
        self.layout = layout_of(job.rule_set.rules, job.players, False)
        self.observations = np.zeros((count, len(self.callers), len(self.layout.names)), np.int16)
        self.layout.point(interview.observations, self.observations)
        interview.callers, interview.observations.parts = sum(1 << player for player in self.callers), OBSERVED
        self._interviewer.keep_logs(np.zeros((count, 0)))
        self._lay_out_snapshots(job, count)
        self._room.engine, self._room.observations = engine_for(self._table).address, self.observations.ctypes.data
        self._room.game_count, self._room.masked_action = count, -1
        records: Any = self._table, self._sheet, interview, self._room
        self._step = partial(engine(build, step_games, "the environments").run, *map(ctypes.addressof, records))

    def _lay_out_snapshots(self, job: Job, count: int) -> None:
        """Copying them takes much of a step, so they leave out the unused room in the piles and at the table."""
        game, cards = struct_of(Game, build_of(self._table)), -(-job.rule_set.rules.deck.size // 32) * 32
        cuts = [0, ctypes.sizeof(game)]
        for name, used in {"stock": cards, "discards": cards, "set_aside": cards, "hands": job.players}.items():
            array, start, _ = game.FIELDS[name]
            cuts += [start + used * ctypes.sizeof(array._type_), start + ctypes.sizeof(array)]
        for stretch, (start, end) in zip(self._room.stretches, np.sort(cuts).reshape(-1, 2).tolist(), strict=True):
            stretch[:] = start, end - start
            self._room.snapshot_size += end - start
        self._snapshots = np.zeros((count, self._room.snapshot_size), np.uint8)
        self._room.table, self._room.snapshots = ctypes.addressof(self._table), self._snapshots.ctypes.data  # type: ignore[arg-type]

    def _name_actions(self, job: Job) -> list[str]:
        """They depend only on the deck and the players, so a policy carries over to other house rules."""
        deck, actions = job.rule_set.rules.deck, {("pass", ""): 0}
        for decision, side in itertools.product(Decision, range(len(deck.sides))):
            cards, ids, _, colours = texts_of(deck, side)
            for option, name in option_names(decision, cards, colours, job.players).items():
                key = name, ids[option] if cards[option : option + 1] == (name,) else ""  # two may share a name
                self._room.action_of[side][decision][option] = actions.setdefault(key, len(actions))
        return [name for name, _ in actions]

    def deal(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """With a seed the games start again from number 0, and otherwise they go on. `game` says where to start."""
        numbers = self.columns["number"]
        first = int(numbers.max()) + 1 if seed is None and self._is_seeded else 0
        if options and "game" in options:
            first = whole_number("game", options["game"], 0, MAX_GAMES - 1)
        if seed is not None or not self._is_seeded:
            self._table.seed = int(np.random.default_rng().integers(MAX_SEED)) if seed is None else read_seed(seed)
            self._interviewer.job, self._is_seeded = replace(self._interviewer.job, seed=self._table.seed), True
        numbers[:] = np.arange(first - len(numbers), first)
        self.columns["terminated"] = self._is_dealt = True  # any game that has ended gives way to the next
        self._play_on()

    def step(self, action: Any) -> None:
        """Move a single game on."""
        try:
            action = operator.index(action)
        except TypeError:
            raise self._no_action(action) from None
        if not 0 <= action < len(self.action_names):
            raise self._no_action(action)
        if self.first.terminated or self.first.truncated:
            raise InputError("The game is over. Call `reset` for the next.")
        self.first.action = action
        self._play_on()

    def step_all(self, given: Any) -> None:
        actions, count = np.asarray(given), len(self.columns)
        if actions.shape != (count,):
            raise InputError(f"`step` takes an action for each of {count:,} games, not the shape {actions.shape}.")
        wrong = actions[(actions < 0) | (actions >= len(self.action_names))] if actions.dtype.kind in "iu" else actions
        if len(wrong):
            raise self._no_action(wrong.tolist()[0])
        self.columns["action"] = actions
        self._play_on()

    def _no_action(self, action: object) -> InputError:
        last = len(self.action_names) - 1
        return InputError(f"An action is a whole number from 0 to {last}, not {quoted(repr(action))}.")

    def _play_on(self) -> None:
        """If this is cut short, the masks no longer fit the logs, so only a new deal may follow."""
        if not self._is_dealt:
            raise InputError(NOT_DEALT)
        self._is_dealt, acts = False, 1
        while self._step(acts):
            self._interviewer.raise_failure(f"game {self._room.sittings[self._room.failed_game].number}")
            self._interviewer.keep_logs(self._interviewer.logs)  # if nothing failed, a log is full
            acts = 0
        self._is_dealt = True
        if self._room.masked_action >= 0 and not self._has_warned:
            self._has_warned, name = True, quoted(self.action_names[self._room.masked_action])
            warnings.warn(f"The action {name} is masked, so it ends its game with a reward of -1.", stacklevel=4)

    def told(self, game: int) -> str:
        """Tell a game so far, as `replay` does."""
        if not self._is_dealt:
            raise InputError(NOT_DEALT)
        sitting, interviewer = self._room.sittings[game], self._interviewer
        watched = WatchedGame(interviewer.job, sitting.number, interviewer.logs[game, : sitting.answer_count])
        text = "\n".join(line.plain for line in commentary_lines(watched))
        has_result = (sitting.terminated or sitting.truncated) and not sitting.forfeited
        return text if has_result else text.rpartition("\n\n")[0]

    def __reduce__(self) -> tuple[Any, ...]:
        """Its records hold addresses, so a copy is made anew and then given the games as they stand."""
        arrays = self._interviewer.logs, self.columns, self.observations, self._snapshots
        return _Games, (self._interviewer.job, len(self.columns)), (*arrays, self._is_seeded, self._is_dealt)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        logs, self.columns[:], self.observations[:], self._snapshots[:], self._is_seeded, self._is_dealt = state
        self._interviewer.keep_logs(logs[:, : self.columns["answer_count"].max()])


class _Environment:
    """The three kinds share their arguments and their names."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012
    num_envs = 1
    render_mode: str | None
    action_space: Any
    observation_space: Any

    def __init__(
        self,
        rules: RulesLike = DEFAULT_BASE,
        seats: SeatsLike = USUAL_SEATS,
        *,
        seating: str = "shuffle",
        handicap: HandicapLike | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise InputError(f"`render_mode` is `ansi` or None, not {quoted(repr(render_mode))}.")
        job = _job(rules, seats, seating, handicap, takes_several=isinstance(self, AECEnv))
        self._games, self.render_mode = _Games(job, self.num_envs), render_mode
        self.action_names, self.observation_names = self._games.action_names, list(self._games.layout.names)
        observations = spaces.Box(0, self._games.layout.values.astype(OBSERVED_AS), dtype=OBSERVED_AS.type)
        self._set_spaces(spaces.Discrete(len(self.action_names)), observations)

    def _set_spaces(self, actions: Any, observations: Any) -> None:
        self.action_space, self.observation_space = actions, observations

    def render(self) -> Any:
        return self._games.told(0) if self.render_mode else None


class Env(_Environment, gymnasium.Env[Any, Any]):
    """One game at a time, in which you play one seat."""

    def action_masks(self) -> Any:
        """Return whether each action is allowed now."""
        return self._games.mask.astype(bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self._games.deal(seed, options)
        super().reset(seed=None if seed is None else read_seed(seed))
        return self._games.observations[0, 0].astype(OBSERVED_AS), {"action_mask": self._games.mask.copy()}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        games, sitting = self._games, self._games.first
        games.step(action)
        observation, info = games.observations[0, 0].astype(OBSERVED_AS), {"action_mask": games.mask.copy()}
        return observation, float(sitting.rewards[sitting.player]), sitting.terminated, sitting.truncated, info


class VectorEnv(_Environment, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many games, in each of which you play one seat. The step after a game's end ignores its action, and deals."""

    metadata = {**Env.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, rules: RulesLike = DEFAULT_BASE, seats: SeatsLike = USUAL_SEATS, num_envs: int = 1024, **options: Any
    ) -> None:
        """The other arguments are those of `Env`."""
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_SITTINGS)
        super().__init__(rules, seats, **options)

    def _set_spaces(self, actions: Any, observations: Any) -> None:
        self.single_action_space, self.single_observation_space = actions, observations
        self.action_space = gymnasium.vector.utils.batch_space(actions, self.num_envs)
        self.observation_space = gymnasium.vector.utils.batch_space(observations, self.num_envs)

    def action_masks(self) -> Any:
        """Return whether each action is allowed now, with a row for each game."""
        return self._games.masks.copy().view(bool)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._games.masks.copy(), "_action_mask": np.ones(self.num_envs, bool)}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self._games.deal(seed, options)
        super().reset(seed=None if seed is None else read_seed(seed))
        return self._games.observations[:, 0].astype(OBSERVED_AS), self._info()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        games = self._games
        games.step_all(actions)
        rewards = games.columns["rewards"][:, games.callers[0]].astype(float)
        terminated, truncated = games.columns["terminated"].copy(), games.columns["truncated"].copy()
        return games.observations[:, 0].astype(OBSERVED_AS), rewards, terminated, truncated, self._info()

    def render(self) -> Any:
        return tuple(map(self._games.told, range(self.num_envs))) if self.render_mode else None


class AECEnv(_Environment, pettingzoo.AECEnv):  # type: ignore[misc]
    """One game at a time, in which you play any of the seats. `player_0` is the first that `seats` lists."""

    metadata = {**Env.metadata, "name": "unosim_v0", "is_parallelizable": False}  # noqa: RUF012

    def _set_spaces(self, actions: Any, observations: Any) -> None:
        self._agents = {player: f"player_{player}" for player in self._games.callers}
        self.possible_agents = list(self._agents.values())
        observed = spaces.Dict(observation=observations, action_mask=spaces.Box(0, 1, (actions.n,), np.int8))
        self.action_spaces = {agent: deepcopy(actions) for agent in self.possible_agents}  # each has its own seed
        self.observation_spaces = {agent: deepcopy(observed) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._games.deal(seed, options)
        self.agents, self.agent_selection = list(self.possible_agents), self._agents[self._games.first.player]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        """A seat that waits sees the table as it stands, and has no action."""
        games, sitting = self._games, self._games.first
        is_asked = agent == self.agent_selection and not (sitting.terminated or sitting.truncated)
        observation = games.observations[0, self.possible_agents.index(agent)].astype(OBSERVED_AS)
        return {"observation": observation, "action_mask": games.mask.copy() if is_asked else 0 * games.mask}

    def step(self, action: Any) -> None:
        sitting = self._games.first
        if (sitting.terminated or sitting.truncated) and self.agents:
            self._was_dead_step(action)
            return
        self._games.step(action)
        self.agent_selection = self._agents[sitting.player]
        if sitting.terminated or sitting.truncated:
            for player, agent in self._agents.items():
                self.rewards[agent] = float(sitting.rewards[player])
                self.terminations[agent], self.truncations[agent] = sitting.terminated, sitting.truncated
            self._accumulate_rewards()

    def close(self) -> None:
        """There is nothing to release."""
