"""Environments for learning, as Gymnasium and PettingZoo have them. The engine plays their games."""

import ctypes
import operator
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from unosim.engine.compiler.records import blank, build_of, struct_of
from unosim.engine.interviews import MAX_SITTINGS, Room, Sitting, Stop
from unosim.engine.interviews.stepping import step_games
from unosim.engine.table.layout import Game
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.sheet import Sheet
from unosim.errors import InputError, notify, quoted
from unosim.reading.numbers import whole_number
from unosim.reporting.replay import commentary_lines
from unosim.request.arguments import Request
from unosim.request.jobs import idle_notices
from unosim.request.options import MAX_GAMES, MAX_SEED, read_seed, read_threads
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.rules.parts import RulesLike
from unosim.run.chunk import WatchedGame, table_for
from unosim.run.functions import Interviewer, interviewer_at
from unosim.run.job import Job
from unosim.run.machine_code import engine
from unosim.run.practised import practised
from unosim.run.view import layout_of, option_names, texts_of
from unosim.strategy.function import Caller
from unosim.strategy.handicap import HandicapLike, read_handicap
from unosim.strategy.language import Decision
from unosim.strategy.lineup import SeatsLike, read_seating, read_seats
from unosim.strategy.script import LEARNED, Strategy, StrategyLike, deciding_by, find_strategy

try:
    import gymnasium
    import pettingzoo
    from gymnasium import spaces
except ModuleNotFoundError as error:
    cause = 'Environments need Gymnasium and PettingZoo, the extra `rl`. In a clone of unosim: pip install ".[rl]"'
    raise ModuleNotFoundError(cause, name=error.name) from None

__all__ = ["AECEnv", "Env", "VectorEnv"]

YOU = deciding_by(Caller.YOU, Caller.YOU.value, "Whoever steps the environment.")
USUAL_SEATS = ("you", "casual")
PLAYING, WON = int(Outcome.PLAYING), int(Outcome.WON)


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

    def __init__(self, job: Job, count: int, render_mode: str | None) -> None:
        if render_mode not in (None, "ansi"):
            raise InputError(f"`render_mode` is `ansi` or None, not {quoted(repr(render_mode))}.")
        self.job, self._table, self._tells = job, table_for(job), bool(render_mode)
        self._is_seeded = self._is_dealt = self._has_warned = False
        self.callers = [player for player, strategy in enumerate(job.lineup.strategies) if strategy == YOU]
        build, interviewer = build_of(self._table), interviewer_at(self._table)
        assert interviewer
        self._interviewer: Interviewer = interviewer
        self._room, self._sheet, sitting = blank(Room, build), blank(Sheet, build), struct_of(Sitting, build)
        interviewer.keep_logs(np.zeros((count, 0)))
        self._lay_out_observations(count)
        self._lay_out_snapshots(count)
        self.action_names = self._name_actions()
        memory = np.zeros(count * ctypes.sizeof(sitting), np.uint8).data
        self.sittings: Any = (sitting * count).from_buffer(memory)
        self.first = self.sittings[0]
        kinds = dict.fromkeys(("number", "action", "outcome", "winners", "answer_count"), "i8") | {"forfeited": "?"}
        kinds["mask"] = f"({len(self.action_names)},)?"
        fields = {"names": list(kinds), "formats": list(kinds.values()), "itemsize": ctypes.sizeof(sitting)}
        self.columns = np.frombuffer(memory, fields | {"offsets": [sitting.FIELDS[name].offset for name in kinds]})  # type: ignore[call-overload]
        self.mask = self.columns["mask"][0].view(np.int8)
        self._room.engine, self._room.game_count = engine(build).address, count
        records: Any = self._table, self._sheet, interviewer.interview, self._room, self.sittings
        self._step = engine(build, step_games, "the environments").given(*map(ctypes.addressof, records))

    def _lay_out_observations(self, count: int) -> None:
        starts, self.observation_names, self._highest = layout_of(self.job.rule_set.rules, self.job.players, False)
        self.observations = np.zeros((count, len(self.callers), len(self._highest)), np.int16)
        room, interview = self._room, self._interviewer.interview
        room.observations, interview.observation_size = self.observations.ctypes.data, len(self._highest)
        room.caller_count, room.first_caller = len(self.callers), self.callers[0]
        for row, player in enumerate(self.callers, 1):
            interview.callers[player] = row
        for side, at in enumerate(starts):
            interview.in_observation[side][:] = at

    def _lay_out_snapshots(self, count: int) -> None:
        """Copying them takes much of a step, so they leave out the unused room in the piles and at the table."""
        game, cards = struct_of(Game, build_of(self._table)), -(-self.job.rule_set.rules.deck.size // 32) * 32
        cuts = [0, ctypes.sizeof(game)]
        for name, used in {"stock": cards, "discards": cards, "set_aside": cards, "hands": self.job.players}.items():
            array, start, _ = game.FIELDS[name]
            cuts += [start + used * ctypes.sizeof(array._type_), start + ctypes.sizeof(array)]
        for stretch, (start, end) in zip(self._room.stretches, np.sort(cuts).reshape(-1, 2).tolist(), strict=True):
            stretch[:] = start, end - start
            self._room.snapshot_size += end - start
        self._snapshots = np.zeros((count, self._room.snapshot_size), np.uint8)
        self._room.table, self._room.snapshots = ctypes.addressof(self._table), self._snapshots.ctypes.data  # type: ignore[arg-type]

    def _name_actions(self) -> list[str]:
        """They depend only on the deck and the players, so a policy carries over to other house rules."""
        deck, actions = self.job.rule_set.rules.deck, {("pass", ""): 0}
        for decision in Decision:
            for side in range(len(deck.sides)):
                cards, ids, _, colours = texts_of(deck, side)
                for option, name in option_names(decision, cards, colours, self.job.players).items():
                    key = name, ids[option] if cards[option : option + 1] == (name,) else ""  # two may share a name
                    self._room.action_of[side][decision][option] = actions.setdefault(key, len(actions))
        return [name for name, _ in actions]

    def observed(self, games: int | slice, caller: int) -> Any:
        """Trainers store even a normalised observation in the space's type, so whole numbers would spoil it."""
        return self.observations[games, caller].astype(np.float32)

    def observation_space(self) -> spaces.Box:
        return spaces.Box(0, self._highest.astype(np.float32), dtype=np.float32)

    def action_space(self) -> Any:
        return spaces.Discrete(len(self.action_names))

    def deal(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """With a seed the games start again from number 0, and otherwise they go on. `game` says where to start."""
        numbers = self.columns["number"]
        first = int(numbers.max()) + 1 if seed is None and self._is_seeded else 0
        if options and "game" in options:
            first = whole_number("game", options["game"], 0, MAX_GAMES - 1)
        if seed is not None or not self._is_seeded:
            self._table.seed = int(np.random.default_rng().integers(MAX_SEED)) if seed is None else read_seed(seed)
            self._interviewer.job, self._is_seeded = replace(self.job, seed=self._table.seed), True
        numbers[:] = np.arange(first - len(numbers), first)
        self.columns["outcome"] = WON  # any game that has ended gives way to the next
        self._play_on()

    def step(self, action: Any) -> None:
        """Move a single game on."""
        try:
            action = operator.index(action)
        except TypeError:
            raise self._no_action(action) from None
        if not 0 <= action < len(self.action_names):
            raise self._no_action(action)
        self._check_dealt()
        sitting = self.first
        if sitting.outcome != PLAYING:
            raise InputError("The game is over. Call `reset` for the next.")
        sitting.action = action
        self._play_on()
        if sitting.forfeited:
            self._warn(action)

    def step_all(self, given: Any) -> None:
        actions, count = np.asarray(given), len(self.columns)
        if actions.shape != (count,):
            raise InputError(f"`step` takes an action for each of {count:,} games, not the shape {actions.shape}.")
        if actions.dtype.kind not in "iu":
            raise self._no_action(actions.tolist()[0])
        if actions.min() < 0 or actions.max() >= len(self.action_names):
            raise self._no_action(int(actions.min() if actions.min() < 0 else actions.max()))
        self._check_dealt()
        self.columns["action"] = actions
        self._play_on()
        if not self._has_warned and (forfeited := self.columns["forfeited"]).any():
            self._warn(actions[forfeited.argmax()])

    def _no_action(self, action: object) -> InputError:
        last = len(self.action_names) - 1
        return InputError(f"An action is a whole number from 0 to {last}, not {quoted(repr(action))}.")

    def _check_dealt(self) -> None:
        if not self._is_dealt:
            raise InputError("No game is under way. Call `reset` first.")

    def _warn(self, action: Any) -> None:
        if not self._has_warned:
            self._has_warned, name = True, quoted(self.action_names[action])
            warnings.warn(f"The action {name} is masked, so it ends its game with a reward of -1.", stacklevel=4)

    def _play_on(self) -> None:
        """If this is cut short, the masks no longer fit the logs, so only a new deal may follow."""
        self._is_dealt, acts, interviewer = False, 1, self._interviewer
        while stop := self._step(acts):
            interviewer.raise_failure(f"game {self.sittings[self._room.failed_game].number}")
            assert stop == Stop.LOG_IS_FULL
            interviewer.keep_logs(interviewer.logs)
            acts = 0
        self._is_dealt = True

    def told(self, game: int) -> str | None:
        """Tell a game so far, as `replay` does."""
        if not self._tells:
            return None
        self._check_dealt()
        sitting = self.sittings[game]
        watched = WatchedGame(
            self._interviewer.job, sitting.number, self._interviewer.logs[game, : sitting.answer_count]
        )
        text = "\n".join(line.plain for line in commentary_lines(watched))
        return text.rpartition("\n\n")[0] if sitting.outcome == PLAYING or sitting.forfeited else text

    def result(self, player: int) -> tuple[float, bool, bool]:
        """Return a player's reward in a single game, and whether that is terminated or truncated."""
        sitting = self.first
        if sitting.forfeited:
            return -1.0 if player == sitting.player else 0.0, True, False
        return float(sitting.winners >> player & 1), sitting.outcome == WON, sitting.outcome not in (PLAYING, WON)

    def __reduce__(self) -> tuple[Any, ...]:
        """Its records hold addresses, so a copy is made anew and then given the games as they stand."""
        state = (
            bytes(self.sittings),
            self._interviewer.logs,
            self.observations,
            self._snapshots,
            self._is_seeded,
            self._is_dealt,
        )
        return _Games, (self._interviewer.job, len(self.columns), "ansi" if self._tells else None), state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        sittings, logs, self.observations[:], self._snapshots[:], self._is_seeded, self._is_dealt = state
        ctypes.memmove(self.sittings, sittings, len(sittings))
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
        job = _job(rules, seats, seating, handicap, takes_several=isinstance(self, AECEnv))
        self._games, self.render_mode = _Games(job, self.num_envs, render_mode), render_mode
        self.action_names, self.observation_names = self._games.action_names, list(self._games.observation_names)
        self._make_spaces(self._games)

    def _make_spaces(self, games: _Games) -> None:
        self.action_space, self.observation_space = games.action_space(), games.observation_space()

    def render(self) -> Any:
        return self._games.told(0)


class Env(_Environment, gymnasium.Env[Any, Any]):
    """One game at a time, in which you play one seat."""

    def action_masks(self) -> Any:
        """Return whether each action is allowed now."""
        return self._games.mask.astype(bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self._games.deal(seed, options)
        super().reset(seed=None if seed is None else read_seed(seed))
        return self._games.observed(0, 0), {"action_mask": self._games.mask.copy()}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        games = self._games
        games.step(action)
        return games.observed(0, 0), *games.result(games.callers[0]), {"action_mask": games.mask.copy()}


class VectorEnv(_Environment, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many games, in each of which you play one seat. The step after a game's end ignores its action, and deals."""

    metadata = {**Env.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, rules: RulesLike = DEFAULT_BASE, seats: SeatsLike = USUAL_SEATS, num_envs: int = 1024, **options: Any
    ) -> None:
        """The other arguments are those of `Env`."""
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_SITTINGS)
        super().__init__(rules, seats, **options)

    def _make_spaces(self, games: _Games) -> None:
        self.single_action_space, self.single_observation_space = games.action_space(), games.observation_space()
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, self.num_envs)
        self.observation_space = gymnasium.vector.utils.batch_space(self.single_observation_space, self.num_envs)

    def action_masks(self) -> Any:
        """Return whether each action is allowed now, with a row for each game."""
        return self._games.columns["mask"].copy()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().view(np.int8), "_action_mask": np.ones(self.num_envs, bool)}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self._games.deal(seed, options)
        super().reset(seed=None if seed is None else read_seed(seed))
        return self._games.observed(slice(None), 0), self._info()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        games = self._games
        games.step_all(actions)
        outcome, winners, forfeited = (games.columns[name].copy() for name in ("outcome", "winners", "forfeited"))
        rewards, terminated = (winners >> games.callers[0] & 1) - forfeited.astype(float), (outcome == WON) | forfeited
        return games.observed(slice(None), 0), rewards, terminated, (outcome != PLAYING) ^ terminated, self._info()

    def render(self) -> Any:
        return tuple(map(self._games.told, range(self.num_envs))) if self.render_mode else None


class AECEnv(_Environment, pettingzoo.AECEnv):  # type: ignore[misc]
    """One game at a time, in which you play any of the seats. `player_0` is the first that `seats` lists."""

    metadata = {**Env.metadata, "name": "unosim_v0", "is_parallelizable": False}  # noqa: RUF012

    def _make_spaces(self, games: _Games) -> None:
        self._agents = {player: f"player_{player}" for player in games.callers}
        self.possible_agents = agents = list(self._agents.values())
        self.action_spaces, self.observation_spaces = {agent: games.action_space() for agent in agents}, {}
        for agent in agents:
            mask = spaces.Box(0, 1, games.mask.shape, np.int8)
            self.observation_spaces[agent] = spaces.Dict(observation=games.observation_space(), action_mask=mask)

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
        games = self._games
        is_asked = agent == self.agent_selection and games.first.outcome == PLAYING
        mask = games.mask.copy() if is_asked else np.zeros(len(games.mask), np.int8)
        return {"observation": games.observed(0, self.possible_agents.index(agent)), "action_mask": mask}

    def step(self, action: Any) -> None:
        sitting = self._games.first
        if sitting.outcome != PLAYING and self.agents:
            self._was_dead_step(action)
            return
        self._games.step(action)
        self.agent_selection = self._agents[sitting.player]
        if sitting.outcome != PLAYING:
            for player, agent in self._agents.items():
                self.rewards[agent], self.terminations[agent], self.truncations[agent] = self._games.result(player)
            self._accumulate_rewards()

    def close(self) -> None:
        """There is nothing to release."""
