"""What should I play here, and what are my chances?"""

from dataclasses import dataclass, replace
from typing import Any

from unosim.advice.card_names import CardsLike
from unosim.advice.dealing import dealable
from unosim.advice.moves import legal_moves
from unosim.advice.position import Position
from unosim.advice.replayed import replayed_turn
from unosim.advice.setup import playing_on
from unosim.advice.typed import LacksLike, SizesLike, TypedPosition, read_others, read_position
from unosim.errors import InputError, notify, quoted
from unosim.experiments.playing.execution import Progress, Setup, play_until
from unosim.experiments.playing.shortcomings import tell_shortcomings
from unosim.experiments.replay import watch_game
from unosim.reading.numbers import whole_number
from unosim.request.jobs import idle_notices
from unosim.request.options import MAX_GAMES, Count, Players, read_games, read_players, read_seed
from unosim.request.plan import Plan
from unosim.results.classes import Advice
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.parts import RulesLike
from unosim.rules.seats import USUAL_PLAYERS, why_not_teamed
from unosim.run.chunk import table_for
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.strategy.handicap import HandicapLike
from unosim.strategy.lineup import Lineup, SeatsLike
from unosim.strategy.script import DEFAULT_STRATEGY, Strategy, StrategyLike, find_strategy
from unosim.summaries.commands import stop_rule_of
from unosim.summaries.record import RunRecord

USUAL_GAMES = 200_000
USUAL_STRATEGY = "expert"


@dataclass(frozen=True)
class TurnOfReplay:
    """As the user gave it."""

    game: Count | None = None
    turn: Count | None = None
    seats: SeatsLike | None = None
    seating: str | None = None
    handicap: HandicapLike | None = None

    @property
    def given(self) -> list[str]:
        return [name for name, value in vars(self).items() if value is not None]


@dataclass(frozen=True)
class Question:
    rules: RulesLike
    typed: TypedPosition
    replay: TurnOfReplay
    players: Players | None
    strategy: StrategyLike
    field: StrategyLike | None
    games: Count
    seed: Count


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
    typed = TypedPosition(hand, top, others, colour, pending, previous_colour, gone, lacks)
    replay = TurnOfReplay(game, turn, seats, seating, handicap)
    question = Question(rules, typed, replay, players, strategy, field, games, seed)
    return Advice(_weigh_moves(question, Setup(threads, progress=progress)))


def _weigh_moves(question: Question, setup: Setup) -> RunRecord:
    """Play each legal move on from the same deals."""
    count, typed, replay = read_games(question.games), question.typed.given, question.replay.given
    if typed and replay:
        raise InputError(f"`{replay[0]}` is for a position from a replay, so `{typed[0]}` cannot be given too.")
    details: dict[str, Any] = {}
    if replay:
        job, position, details = _from_replay(question)
    else:
        job, position = _from_typed(question)
    notify(*idle_notices([job], scripts_may_change=True))
    dealt = dealable(job, position, may_forget=bool(replay))
    details["claims_follow_scripts"] = dealt.claims == position.claims
    jobs = tuple(playing_on(job, dealt, move) for move in legal_moves(job, dealt))
    plan, tallies = Plan("advise", jobs, count, details=details), dict.fromkeys(jobs, Tally())
    with setup.workers() as workers:
        play_until(stop_rule_of(plan), tallies, workers, setup.progress)
    least_won = min(jobs, key=lambda job: tallies[job].total("won"))  # one notice stands for all the moves
    tell_shortcomings(RunRecord(replace(plan, jobs=(least_won,)), {least_won: tallies[least_won]}))
    return RunRecord(plan, tallies)


def _from_typed(question: Question) -> tuple[Job, Position]:
    typed, rule_set = question.typed, parse_rules(question.rules)
    if typed.hand is None:
        raise InputError("Give a position: `hand`, `top` and `others`, or the `game` and `turn` of a replay.")
    others = _other_hands(question, rule_set)
    if why := why_not_teamed(rule_set.rules, len(others) + 1):
        raise InputError(f"{quoted(rule_set.name)} cannot seat {len(others) + 1} players: {why}.")
    strategies = find_strategy(question.strategy), *[_field(question)] * len(others)
    job = Job(rule_set, _lineup(strategies), read_seed(question.seed))
    return job, read_position(typed, others, rule_set.rules, table_for(job))


def _other_hands(question: Question, rule_set: RuleSet) -> list[int]:
    counts = None if question.players is None else read_players(question.players)
    if counts and len(counts) > 1:
        raise InputError(f"A position is at one table, so `players` must be one count, such as {counts[0]}.")
    if question.typed.others is None:
        if question.typed.top is not None:
            raise InputError("Give `others`: how many cards each other seat holds, from the next one on, like `2,6,4`.")
        return [rule_set.rules.deal_cards] * ((counts[0] if counts else USUAL_PLAYERS) - 1)
    others = read_others(question.typed.others)
    if counts and counts[0] != len(others) + 1:
        raise InputError(f"`others` makes a table of {len(others) + 1}, but `players` is {counts[0]}.")
    return others


def _from_replay(question: Question) -> tuple[Job, Position, dict[str, Any]]:
    """`field` plays the replay, unless `seats` does. Those seats then keep their scripts, unless there is a `field`."""
    replay, strategy = question.replay, find_strategy(question.strategy)
    if replay.turn is None:
        raise InputError("Give the `turn` of the replay to ask about. `unosim replay --hands` shows each turn's hand.")
    turn = whole_number("turn", replay.turn, 1, MAX_GAMES)
    field = _field(question)
    game = watch_game(
        question.rules,
        game=0 if replay.game is None else replay.game,
        players=question.players,
        strategy=field if replay.seats is None else DEFAULT_STRATEGY,
        seats=replay.seats,
        seating=replay.seating or "fixed",
        seed=question.seed,
        handicap=replay.handicap,
    )
    position, move = replayed_turn(game, turn)
    played = [game.job.lineup.strategies[player] for player in game.table.player_at[: game.job.players]]
    strategies = played.copy() if question.field is None else [field] * len(played)
    strategies[position.seat] = strategy
    details = {"game": game.number, "turn": turn, "script": played[position.seat].name, "script_move": move}
    return replace(game.job, lineup=_lineup(tuple(strategies))), position, details


def _field(question: Question) -> Strategy:
    return find_strategy(DEFAULT_STRATEGY if question.field is None else question.field)


def _lineup(strategies: tuple[Strategy, ...]) -> Lineup:
    return Lineup(",".join(strategy.name for strategy in strategies), strategies)
