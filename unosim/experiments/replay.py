"""What happened in one game of a run, move by move?"""

from unosim.errors import InputError, notify
from unosim.reading.numbers import whole_number
from unosim.request.jobs import idle_notices, read_lineups, seat_jobs
from unosim.request.options import MOST_GAMES, Count, Players, read_players
from unosim.rules.expression import parse_rules
from unosim.rules.parts import RulesLike
from unosim.rules.seats import USUAL_PLAYERS
from unosim.run.chunk import WatchedGame
from unosim.strategy.handicap import HandicapLike
from unosim.strategy.lineup import SeatsLike
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike


def watch_game(
    rules: RulesLike,
    game: Count = 0,
    players: Players | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    seed: Count = 0,
    handicap: HandicapLike | None = None,
) -> WatchedGame:
    number = whole_number("game", game, 0, MOST_GAMES - 1)
    counts = read_players(players) if players is not None else None if seats is not None else (USUAL_PLAYERS,)
    if counts and len(counts) > 1:
        raise InputError(f"A replay is of one game, so `players` must be one count, such as {counts[0]}.")
    [job] = seat_jobs([parse_rules(rules)], read_lineups(counts, strategy, seats, seating, handicap), seed)
    notify(*idle_notices([job]))
    return WatchedGame(job, number)
