"""One game, told as a commentary from its opening to its result."""

from collections.abc import Iterator

from rich.text import Text

from unosim.engine.tallies.counts import Feature, Outcome
from unosim.reporting.replay.commentary import Commentator
from unosim.reporting.replay.spans import QUIET, Prose, Span, in_a_list, wrapped
from unosim.run.chunk import WatchedGame
from unosim.wording import phrases
from unosim.wording.numbers import rounded
from unosim.wording.phrases import many

WIDTH, MARGIN = 80, 6


def commentary_lines(game: WatchedGame, hands: bool = False, width: int = WIDTH) -> Iterator[Text]:
    """Tell a game line by line. With `hands`, each turn opens with its seat's hand."""
    commentator = Commentator(game.job.rule_set.rules, _names(game), hands)
    for prose in _opening(game, commentator):
        yield from wrapped(prose, width, Span(""), "")
    yield Text()
    for turn, remarks in commentator.passages(game.events()):
        label = Span(f"{turn}. ".rjust(MARGIN), QUIET) if turn else Span(" " * MARGIN)
        yield from wrapped(commentator.prose(remarks), width, label, " " * MARGIN)
    yield Text()
    for prose in _ending(game, commentator):
        yield from wrapped(prose, width, Span(""), "  ")


def _players(game: WatchedGame) -> list[int]:
    return [int(game.table.player_at[seat]) for seat in range(game.job.players)]


def _names(game: WatchedGame) -> list[str]:
    """A player without a name goes by its seat."""
    names = game.job.lineup.names
    return [
        phrases.player(names[player]) if names and not names[player].isdigit() else f"Seat {seat}"
        for seat, player in enumerate(_players(game), 1)
    ]


def _opening(game: WatchedGame, commentator: Commentator) -> Iterator[Prose]:
    job, lineup = game.job, game.job.lineup
    who = f"{job.players} players" + ("" if lineup.names else f" ({lineup.label})")
    yield [f"Game {game.number} of {job.rule_set.name}, {who}, seed {job.seed}"]
    for seat, player in enumerate(_players(game) if lineup.names else (), 1):
        name, strategy = lineup.names[player], lineup.strategies[player].name
        dealt = f", dealt {many(job.hands[player], 'card')}" if lineup.handicap else ""
        yield [f"Seat {seat}: {'player ' if name.isdigit() else ''}{name} ({strategy}){dealt}"]
    for team in range(job.teams) if job.in_teams else ():
        seats = [seat for seat, player in enumerate(_players(game)) if player % job.teams == team]
        yield [f"Team {team + 1}: ", *in_a_list([[commentator.names[seat]] for seat in seats])]


def _ending(game: WatchedGame, commentator: Commentator) -> Iterator[Prose]:
    yield from _result(game, commentator)
    yield [_totals(game)]
    for seat in commentator.table.seated:
        yield [commentator.names[seat], " is left with ", *commentator.held(seat), "."]


def _result(game: WatchedGame, commentator: Commentator) -> Iterator[Prose]:
    job, table, counts = game.job, game.table, game.table.counts
    length = f"after {many(counts.turns, 'turn')}, about {rounded(counts.seconds / 60, 1)} minutes"
    if table.outcome == Outcome.VOID:
        why = "a card was due from an empty stock" if commentator.table.started else "the stock could not start it"
        yield [f"The game is void {length}: {why}."]
        return
    if table.outcome != Outcome.WON:
        at_limit = counts.turns == job.rule_set.rules.limits_turns
        why = "it reached `limits.turns`" if at_limit else "1,000 cards were laid with no turn begun"
        yield [f"The game is unfinished {length}: {why}."]
        return
    team = f" for team {table.player_at[table.winner] % job.teams + 1}" if job.in_teams else ""
    winner, points = commentator.names[table.winner], many(counts.points, "point")
    if counts.last_standing:
        yield [winner, f" wins{team} {length}: every opponent is knocked out."]
        yield [f"The knockouts count {points}."]
    elif job.rule_set.rules.play_to_last_place:
        yield [winner, f" wins{team}, as the first out. The other hands were then worth {points}."]
        yield [f"The game ends {length}."]
        if len(commentator.table.seated) > 1:
            yield ["Play could not go on, so the seats that are left share the next place."]
    else:
        yield [winner, f" wins{team} {length}."]
        yield [f"The other hands were worth {points}{', with those knocked out' if counts.knockouts else ''}."]


def _totals(game: WatchedGame) -> str:
    job, counts = game.job, game.table.counts
    totals = [f"{many(counts.cards_played, 'card')} played", f"{counts.cards_drawn:,} drawn"]
    totals += [many(counts.penalty_cards, "penalty card"), many(counts.reshuffles, "reshuffle")]
    totals += [many(counts.jumps, "jump")] if job.rule_set.rules.has_jumps else []
    totals += [many(counts.knockouts, "knockout")] if Feature.KNOCKOUTS in job.features else []
    totals += [many(counts.flips, "flip")] if Feature.FLIPS in job.features else []
    return f"In all: {', '.join(totals)}."
