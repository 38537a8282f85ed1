"""A match, from the verdicts on its games and who sat where."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

from unosim.engine.table.events import EventKind
from unosim.engine.tallies.counts import Outcome

MAX_GAMES_IN_A_MATCH, MOST_SCORELESS = 10_000, 100


def split_games(events):
    games, dealing = [], False
    for event in events:
        if event.kind == EventKind.DEALT and not dealing:
            games.append([])
        dealing = event.kind in (EventKind.DEALT, EventKind.SHUFFLED_HANDS, EventKind.FLIPPED)
        games[-1].append(event)
    return games


def _gains(rules, verdict, seating):
    """By team, and whether any point was scored."""
    teams = len(seating) // rules["teams.size"]
    winners, gains, scored = seating[verdict.winner] % teams, Counter(), False
    for player, points in zip(seating, verdict.table.points_left, strict=True):
        if player % teams != winners or rules["score.partner_hands"]:
            to_winner, to_loser = {"points": (1, 0), "penalty": (0, 1), "chips": (1, -1)}[rules["match.format"]]
            gains[winners] += to_winner * points
            gains[player % teams] += to_loser * points
            scored = scored or points > 0
    return gains, scored


def _check_seatings(rules, verdicts, seatings):
    teams, won = len(seatings[0]) // rules["teams.size"], 0
    for seating in seatings:
        assert sorted(seating) == list(range(len(seating)))
        assert all((player - partner) % teams == 0 for player, partner in zip(seating, seating[teams:], strict=False))
    for verdict, (before, after) in zip(verdicts, pairwise(seatings), strict=False):
        if verdict.outcome != Outcome.WON:
            assert after == before, "The same dealer deals again"
            continue
        won += 1
        dealers = {"winner": [before[verdict.winner]], "rotate": before[:1], "random": before}[rules["match.dealer"]]
        assert after[-1] in dealers
        if not rules["match.reseat_every"] or won % rules["match.reseat_every"]:
            cut = before.index(after[0])
            assert after == before[cut:] + before[:cut], "Nobody moves"


def referee_match(rules, verdicts, seatings):
    """Returns each player's share of the win, or None if the match was given up."""
    rules = rules.by_key()
    _check_seatings(rules, verdicts, seatings)
    players = len(seatings[0])
    teams = players // rules["teams.size"]
    totals, won, scoreless = [0] * teams, 0, 0
    for played, (verdict, seating) in enumerate(zip(verdicts, seatings, strict=True), 1):
        gains, scored = _gains(rules, verdict, seating) if verdict.outcome == Outcome.WON else (Counter(), False)
        totals = [total + gains[team] for team, total in enumerate(totals)]
        won += verdict.outcome == Outcome.WON
        scoreless = 0 if scored else scoreless + 1
        chips = rules["match.format"] == "chips"
        decided = won == rules["match.games"] if chips else max(totals) >= rules["match.target"]
        is_over = decided or played == MAX_GAMES_IN_A_MATCH or scoreless == MOST_SCORELESS
        assert is_over == (played == len(verdicts)), f"After game {played} of {len(verdicts)}: {totals}"
    if not decided:
        return None
    best = min(totals) if rules["match.format"] == "penalty" else max(totals)
    return [Fraction(totals[player % teams] == best, totals.count(best)) for player in range(players)]
