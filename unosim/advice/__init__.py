"""What should I play here, and what are my chances?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from unosim.advice.card_names import CardsLike, LacksLike, SizesLike, read_others
from unosim.advice.position import Position
from unosim.advice.replayed import replayed_turn
from unosim.advice.start import dealable, legal_moves
from unosim.advice.terminal import advice_blocks
from unosim.advice.typed import SEAT, read_position
from unosim.errors import InputError, notify, quoted
from unosim.experiments.playing import in_memory
from unosim.experiments.replay import watch_game
from unosim.reading import whole_number
from unosim.reporting.blocks import Blocks
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike
from unosim.request.options import MAX_GAMES, Count, Players, read_players
from unosim.results.runs import Summarised
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.run.job import Job
from unosim.strategy.lineup import USUAL_PLAYERS, Lineup, why_not_teamed
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, StrategyLike, deciders_of, find_strategy
from unosim.summaries.advice import AdviceDetails
from unosim.wording.bias import bias, why_not_won

USUAL_GAMES = 200_000
USUAL_STRATEGY = "expert"
TYPED_OPTIONS = ("hand", "top", "others", "colour", "pending", "previous_colour", "gone", "lacks")
REPLAY_OPTIONS = ("game", "turn", "seats", "seating", "handicap")


class Advice(Summarised):
    """This has each legal move's chances, the best first."""

    def _blocks(self) -> Blocks:
        return advice_blocks(self._record)


def advise(
    rules: RulesLike = DEFAULT_BASE,
    *,
    hand: CardsLike | None = None,
    top: str | None = None,
    others: SizesLike | None = None,
    colour: str | None = None,
    pending: Count | None = None,
    previous_colour: str | None = None,
    gone: CardsLike | None = None,
    lacks: LacksLike | None = None,
    strategy: StrategyLike = USUAL_STRATEGY,
    field: StrategyLike | None = None,
    game: Count | None = None,
    turn: Count | None = None,
    players: Players | None = None,
    seats: SeatsLike | None = None,
    seating: str | None = None,
    handicap: HandicapLike | None = None,
    games: Count = USUAL_GAMES,
    seed: Count = 0,
    threads: Count | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Weigh each legal move of a position: a typed one (`hand`, `top`, `others`), or a `turn` of a replayed `game`.

    The seat then plays as `strategy`, and the others as `field` (casual).
    """
    given = {name: value for name, value in locals().items() if value is not None}
    typed, replay = ([name for name in names if name in given] for names in (TYPED_OPTIONS, REPLAY_OPTIONS))
    if typed and replay:
        raise InputError(f"`{replay[0]}` is for a position from a replay, so `{typed[0]}` cannot be given too.")
    request = Request({"games": games, "seed": seed, "threads": threads, "progress": progress}, USUAL_GAMES)
    scripts = find_strategy(strategy), find_strategy(given.get("field", DEFAULT_STRATEGY))
    if replay:
        job, position, details = _from_replay(given, request.count, *scripts)
    else:
        job = _job_for(given, parse_rules(rules), request.seed, *scripts)
        position, details = read_position(given, job), AdviceDetails(SEAT, _unscripted(scripts[1:]))
    [job] = request.ready([job], scripts_may_change=True)
    moves = legal_moves(job, position if replay else dealable(job, position))
    record = in_memory(request.plan("advise", (replace(job, start=move) for move in moves), details), request)
    least_won = min(record.tallies.items(), key=lambda pair: pair[1].total("won"))  # it stands for all the moves
    if clause := bias(*least_won):
        cause = why_not_won(*least_won) or ""
        notify(f"Up to {clause}. They count as games that you did not win. {cause}".strip())
    return Advice(record)


def _job_for(given: dict[str, Any], rule_set: RuleSet, seed: int, strategy: Strategy, field: Strategy) -> Job:
    if "hand" not in given:
        raise InputError("Give a position: `hand`, `top` and `others`, or the `game` and `turn` of a replay.")
    if "top" in given and "others" not in given:
        raise InputError("Give `others`: how many cards each other seat holds, from the next one on, like `2,6,4`.")
    usual = len(read_others(given["others"])) + 1 if "others" in given else USUAL_PLAYERS
    count, *more = read_players(given.get("players", usual))
    if more:
        raise InputError(f"A position is at one table, so `players` must be one count, such as {count}.")
    if "others" in given and count != usual:
        raise InputError(f"`others` makes a table of {usual}, but `players` is {count}.")
    if why := why_not_teamed(rule_set.rules, count):
        raise InputError(f"{quoted(rule_set.name)} cannot seat {count} players: {why}.")
    return Job(rule_set, _lineup([strategy, *[field] * (count - 1)]), seed)


def _from_replay(
    given: dict[str, Any], games: int, strategy: Strategy, field: Strategy
) -> tuple[Job, Position, AdviceDetails]:
    """`field` plays the replay, unless `seats` does. Those seats then keep their scripts, unless there is a `field`."""
    if "turn" not in given:
        raise InputError("Give the `turn` of the replay to ask about. `unosim replay --hands` shows each turn's hand.")
    turn = whole_number("turn", given["turn"], 1, MAX_GAMES)
    run = {name: given[name] for name in ("rules", "players", "seed", *REPLAY_OPTIONS) if name in given}
    game = watch_game(**run, strategy=DEFAULT_STRATEGY if "seats" in given else field)
    position, move = replayed_turn(game, turn, games)
    played = [game.job.lineup.strategies[player] for player in game.table.player_at[: game.job.players]]
    strategies = [field] * len(played) if "field" in given else played.copy()
    strategies[position.seat] = strategy
    own = played.pop(position.seat)
    details = AdviceDetails(position.seat, _unscripted(played), bool(position.deals), game.number, turn, own.name, move)
    return replace(game.job, lineup=_lineup(strategies), policy=None), position, details


def _unscripted(strategies: Iterable[Strategy]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(strategy.name for strategy in strategies if deciders_of(strategy)))


def _lineup(strategies: list[Strategy]) -> Lineup:
    return Lineup(",".join(strategy.name for strategy in strategies), tuple(strategies))
