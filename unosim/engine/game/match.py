"""A match: games until a total is reached, with the deal passing on and scores following the players."""

from unosim.engine.compiler.bits import count, has, only
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.game import play_game
from unosim.engine.table.layout import Table
from unosim.engine.table.rng import random_below, start_stream, substream
from unosim.engine.table.seats import pass_the_deal, seat_at_random, team_of
from unosim.engine.tallies.counts import MAXIMA, USUAL_MEANS, WHOLE_WIN, Counts, Outcome
from unosim.engine.tallies.sheet import row
from unosim.rules.keys import MatchFormat, NextDealer

MAX_GAMES_IN_A_MATCH = 10_000
MAX_SCORELESS_GAMES = 100


@cold_kernel
def play_match(table: Table, stream: int) -> int:
    """Play from the present seating, and leave the totals in `match_counts`. Returns the Outcome."""
    rules = table.rules
    clear(table.match_counts)
    pass_the_deal(table, random_below(table, table.players))
    for seat in range(table.players):
        table.scores[seat] = 0
        table.first_seats[table.player_at[seat]] = seat
    won_games = scoreless = 0
    while table.match_counts.games < MAX_GAMES_IN_A_MATCH and scoreless < MAX_SCORELESS_GAMES:
        start_stream(table, substream(stream, table.match_counts.games))  # so that rule sets share every game's deal
        play_game(table)
        _add_game(table.match_counts, table.counts)
        scoreless += 1
        if table.outcome != Outcome.WON:
            continue
        won_games += 1
        scoreless = 0 if _score_game(table) else scoreless
        if _is_decided(table, won_games):
            _share_win(table)
            return Outcome.WON
        _choose_dealer(table)
        if rules.match_reseat_every and won_games % rules.match_reseat_every == 0:
            _reseat(table)
    return Outcome.UNFINISHED


@kernel
def _add_game(match: Counts, game: Counts) -> None:
    for column in range(USUAL_MEANS):
        so_far, value = row(match).columns[column], row(game).columns[column]
        row(match).columns[column] = max(so_far, value) if has(MAXIMA, column) else so_far + value


@kernel
def _score_game(table: Table) -> bool:
    """Returns whether any point was scored."""
    rules = table.rules
    winners = team_of(table, table.player_at[table.winner])
    scored = False
    for player in range(table.players):
        team, points = team_of(table, player), table.counts.points_left_by_player[player]
        if team == winners and not rules.score_partner_hands:
            continue
        scored |= points > 0
        if rules.match_format == MatchFormat.PENALTY:
            table.scores[team] += points
        else:
            table.scores[winners] += points
        if rules.match_format == MatchFormat.CHIPS:
            table.scores[team] -= points
    return scored


@kernel
def _is_decided(table: Table, won_games: int) -> bool:
    if table.rules.match_format == MatchFormat.CHIPS:
        return won_games == table.rules.match_games
    reached = False
    for team in range(table.teams):
        reached |= table.scores[team] >= table.rules.match_target
    return reached


@kernel
def _share_win(table: Table) -> None:
    """Every player of a winning team has its team's share."""
    sign = -1 if table.rules.match_format == MatchFormat.PENALTY else 1
    best, winners = sign * table.scores[0], 0
    for team in range(table.teams):
        score = sign * table.scores[team]
        winners = 0 if score > best else winners
        winners |= only(team) if score >= best else 0
        best = max(best, score)
    for player in range(table.players):
        share = WHOLE_WIN // count(winners) if has(winners, team_of(table, player)) else 0
        table.match_counts.wins_by_player[player] = share
        table.match_counts.wins_by_seat[table.first_seats[player]] = share


@kernel
def _choose_dealer(table: Table) -> None:
    if table.rules.match_dealer == NextDealer.WINNER:
        pass_the_deal(table, table.winner)
    else:
        pass_the_deal(table, 0 if table.rules.match_dealer == NextDealer.ROTATE else random_below(table, table.players))


@kernel
def _reseat(table: Table) -> None:
    """The player who was to deal still does."""
    dealer = table.player_at[table.players - 1]
    seat_at_random(table)
    seat = 0
    while table.player_at[seat] != dealer:
        seat += 1
    pass_the_deal(table, seat)
