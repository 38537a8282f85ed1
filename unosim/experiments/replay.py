"""What happened in one game of a run, move by move?"""

from typing import Any

from unosim.errors import InputError, notify
from unosim.reading.numbers import whole_number
from unosim.request.arguments import HandicapLike, RulesLike, SeatsLike, read_request
from unosim.request.jobs import idle_notices
from unosim.request.options import MAX_GAMES, Count, Players
from unosim.results.replay import Replay
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.rules.seats import USUAL_PLAYERS
from unosim.run.chunk import WatchedGame
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike


def replay(
    rules: RulesLike = DEFAULT_BASE,
    *,
    game: Count = 0,
    players: Players | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    hands: bool = False,
) -> Replay:
    """Play game number `game` of the run with these arguments again, at one count of `players` (4).

    With `hands`, each seat's hand is shown at its turn.
    """
    return Replay(watch_game(**locals()), hands)


def watch_game(rules: RulesLike = DEFAULT_BASE, game: Count = 0, **arguments: Any) -> WatchedGame:
    """Play one game and record its events. The other `arguments` are those of `replay`."""
    number = whole_number("game", game, 0, MAX_GAMES - 1)
    if arguments.get("players") is None and arguments.get("seats") is None:
        arguments["players"] = USUAL_PLAYERS
    request = read_request(arguments, 1)
    if len(request.lineups) > 1:
        fewest = len(request.lineups[0].strategies)
        raise InputError(f"A replay is of one game, so `players` must be one count, such as {fewest}.")
    [job] = request.jobs([parse_rules(rules)])
    notify(*idle_notices([job]))
    return WatchedGame(job, number)
