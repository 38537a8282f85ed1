"""What happened in one game of a run, move by move?"""

from typing import Any

from unosim.errors import InputError, notify, quoted
from unosim.reading import RANGE, as_typed, whole_number, whole_numbers
from unosim.request.arguments import HandicapLike, Request, RulesLike, SeatsLike, idle_notices
from unosim.request.options import MAX_GAMES, Count, Players, read_threads
from unosim.results.replay import Replay
from unosim.rules.expression import DEFAULT_BASE
from unosim.run.chunk import WatchedGame
from unosim.run.practised import practised
from unosim.strategy.lineup import USUAL_PLAYERS
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike


def replay(
    rules: RulesLike = DEFAULT_BASE,
    *,
    game: Count | range = 0,
    players: Players | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    hands: bool = False,
) -> Replay:
    """Play game number `game` of the run with these arguments again, at one count of `players` (4).

    `game` can be a range of them, like `range(1000)` or `"0-999"`. With `hands`, each seat's hand is shown at its turn.
    """
    arguments = dict(locals())
    games = game if isinstance(game, range) else whole_numbers("game", game, 0, MAX_GAMES - 1)
    if not games:
        raise InputError(f"`game` is {quoted(game)}, which has no game in it.")
    whole_number("game", games[-1], 0, MAX_GAMES - 1)
    arguments["game"] = games[0]
    is_range = isinstance(game, range) or RANGE.fullmatch(as_typed(game))
    return Replay(watch_game(**arguments), hands, games if is_range else None)


def watch_game(rules: RulesLike = DEFAULT_BASE, game: Count = 0, **arguments: Any) -> WatchedGame:
    """Play one game and record its events. The other `arguments` are those of `replay`."""
    number = whole_number("game", game, 0, MAX_GAMES - 1)
    if arguments.get("players") is None and arguments.get("seats") is None:
        arguments["players"] = USUAL_PLAYERS
    job = Request(arguments, 1).one_table(rules, "A replay")
    notify(*idle_notices([job]))
    return WatchedGame(practised([job], read_threads(None))[0], number)
