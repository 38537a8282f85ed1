"""One game, told as a commentary from its opening to its result."""

from collections.abc import Iterator

from rich.text import Text

from unosim.engine.tallies.counts import Feature, Outcome
from unosim.errors import join_words
from unosim.reporting import terminal
from unosim.reporting.blocks import Paragraph
from unosim.reporting.replay.commentary import Commentator
from unosim.reporting.replay.open_table import OpenTable
from unosim.reporting.terminal import WIDTH as WIDTH
from unosim.run.chunk import WatchedGame
from unosim.wording import phrases
from unosim.wording.numbers import rounded
from unosim.wording.phrases import many

MARGIN = 6


def commentary_lines(game: WatchedGame, hands: bool = False, width: int = WIDTH) -> Iterator[Text]:
    """Tell a game line by line. With `hands`, each turn opens with its seat's hand."""
    players = [int(game.table.player_at[seat]) for seat in range(game.job.players)]
    names = [_name(game, seat, player) for seat, player in enumerate(players, 1)]
    commentator = Commentator(game.job.rule_set.rules, names, hands)
    yield from terminal.lines(map(Paragraph, _opening(game, players, names)), width)
    yield Text()
    for turn, remarks in commentator.passages(game.events()):
        label = Text.assemble((f"{turn}. ".rjust(MARGIN), "dim") if turn else " " * MARGIN)
        yield from terminal.painted_lines(commentator.prose(remarks), width, label, MARGIN)
    yield Text()
    yield from terminal.lines(map(Paragraph, [*_result(game, commentator.table, names), _totals(game)]), width)
    for seat in commentator.table.seated:
        left = f"{commentator.names[seat]} is left with {commentator.held(seat)}."
        yield from terminal.painted_lines(left, width, Text(), 2)


def _name(game: WatchedGame, seat: int, player: int) -> str:
    """A player without a name goes by its seat."""
    names = game.job.lineup.names
    return phrases.player(names[player]) if names and not names[player].isdigit() else f"Seat {seat}"


def _opening(game: WatchedGame, players: list[int], names: list[str]) -> Iterator[str]:
    job, lineup = game.job, game.job.lineup
    who = f"{job.players} players" + ("" if lineup.names else f" ({lineup.label})")
    yield f"Game {game.number} of {job.rule_set.name}, {who}, seed {job.seed}"
    for seat, player in enumerate(players if lineup.names else (), 1):
        name, strategy = lineup.names[player], lineup.strategies[player].name
        dealt = f", dealt {many(job.hands[player], 'card')}" if lineup.handicap else ""
        yield f"Seat {seat}: {'player ' if name.isdigit() else ''}{name} ({strategy}){dealt}"
    for team in range(job.teams) if job.in_teams else ():
        members = [name for name, player in zip(names, players, strict=True) if player % job.teams == team]
        yield f"Team {team + 1}: {join_words(members, 'and')}"


def _result(game: WatchedGame, followed: OpenTable, names: list[str]) -> Iterator[str]:
    job, table, counts = game.job, game.table, game.table.counts
    length = f"after {many(counts.turns, 'turn')}, about {rounded(counts.seconds / 60, 1)} minutes"
    if table.outcome == Outcome.VOID:
        why = "a card was due from an empty stock" if followed.started else "the stock could not start it"
        yield f"The game is void {length}: {why}."
        return
    if table.outcome != Outcome.WON:
        at_limit = counts.turns == job.rule_set.rules.limits_turns
        why = "it reached `limits.turns`" if at_limit else "1,000 cards were laid with no turn begun"
        yield f"The game is unfinished {length}: {why}."
        return
    team = f" for team {table.player_at[table.winner] % job.teams + 1}" if job.in_teams else ""
    wins, points = f"{names[table.winner]} wins{team}", many(counts.points, "point")
    if counts.last_standing:
        yield f"{wins} {length}: every opponent is knocked out."
        yield f"The knockouts count {points}."
    elif job.rule_set.rules.play_to_last_place:
        yield f"{wins}, as the first out. The other hands were then worth {points}."
        yield f"The game ends {length}."
        if len(followed.seated) > 1:
            yield "Play could not go on, so the seats that are left share the next place."
    else:
        yield f"{wins} {length}."
        yield f"The other hands were worth {points}{', with those knocked out' if counts.knockouts else ''}."


def _totals(game: WatchedGame) -> str:
    job, counts = game.job, game.table.counts
    totals = [f"{many(counts.cards_played, 'card')} played", f"{counts.cards_drawn:,} drawn"]
    totals += [many(counts.penalty_cards, "penalty card"), many(counts.reshuffles, "reshuffle")]
    totals += [many(counts.jumps, "jump")] if job.rule_set.rules.has_jumps else []
    totals += [many(counts.knockouts, "knockout")] if Feature.KNOCKOUTS in job.features else []
    totals += [many(counts.flips, "flip")] if Feature.FLIPS in job.features else []
    return f"In all: {', '.join(totals)}."
