"""What `unosim advise` says: the position, the moves from the best down, and what was assumed."""

import functools
import operator
from collections.abc import Iterator, Sequence

from unosim.advice.position import Position, Seen
from unosim.advice.setup import MoveAt
from unosim.cards.deck import Side
from unosim.engine.positions.layout import DISCARDS
from unosim.engine.table.seats import beside
from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, Heading, Lead, Note, Paragraph, Point, Points, Table
from unosim.rules.keys import Rules
from unosim.run.job import Job
from unosim.summaries.advice import WeighedMove, bluff_rate, weighed_moves
from unosim.summaries.record import RunRecord
from unosim.wording import numbers
from unosim.wording.phrases import many


def advice_blocks(record: RunRecord) -> Blocks:
    job, details, moves = record.plan.jobs[0], record.plan.details, weighed_moves(record)
    assert isinstance(job.start, MoveAt)
    position = job.start.position
    where = f", game {details['game']}, turn {details['turn']:,}, seat {position.seat + 1}" if "turn" in details else ""
    yield Heading(f"{job.rule_set.name}{where}: {many(record.plan.count, 'game')} for each move, seed {job.seed}")
    yield Points(list(_position(job, position)))
    yield Lead(_verdict(moves, "your team wins" if job.in_teams else "you win", position.is_just_dealt))
    if "turn" in details:
        yield Paragraph(_what_the_script_did(details["script"], details["script_move"], moves))
    yield _table(moves)
    yield from map(Note, _assumptions(record, job, position))
    rules = job.rule_set.rules
    knocked_out = f", or {rules.score_knockout:,} if you are knocked out" * bool(rules.knockout_cards)
    yield Note(f"Points left are those in your hand at the end{knocked_out}.")
    yield Note(numbers.PLUS_MINUS_NOTE)


def _position(job: Job, position: Position) -> Iterator[Point]:
    game = position.game()
    side = job.rule_set.rules.deck.sides[game.side_up]
    black_last = sorted(position.hand, key=lambda card: side.kinds[card].card.black)
    yield Point("Hand:", ", ".join(map(side.name_of, black_last)))
    if not position.is_just_dealt:
        yield Point("Top:", _top(side, position))
    hands, seat = [], position.seat
    while (seat := beside(game.seated, seat, game.backwards)) != position.seat:
        is_partner = (seat - position.seat) % job.teams == 0
        hands.append(_other_hand(side, position, seat) + " (your partner)" * is_partner)
    yield Point("Others:", "; then ".join(hands))


def _top(side: Side, position: Position) -> str:
    game = position.game()
    kind, text = side.kinds[game.top], side.name_of(game.top)
    if kind.colour is None and (named := _colours_in(side, game.colours)) and game.pending >= -1:
        text += f", with {named[0]} named"
    if game.pending:
        return f"{text}; you face {many(game.pending, 'card') if game.pending > 0 else 'its penalty'}"
    return f"{text}; no penalty is pending" if kind.card.has_penalty else text


def _colours_in(side: Side, cards: int) -> list[str]:
    colours = {kind.colour for place, kind in enumerate(side.kinds) if (cards >> place) & 1}
    return [name for colour, name in enumerate(side.colour_names) if colour in colours]


def _colours_lacked(side: Side, cards: Sequence[Seen]) -> list[str]:
    lacked = functools.reduce(operator.and_, (card.is_not for card in cards))
    return [name for name in _colours_in(side, lacked) if name not in _colours_in(side, ~lacked)]


def _other_hand(side: Side, position: Position, seat: int) -> str:
    cards = position.held_by(seat)
    text = many(len(cards), "card")
    if known := sorted(card.face for card in cards if card.face is not None):
        text += f" ({'' if len(known) == len(cards) else 'among them '}{', '.join(map(side.name_of, known))})"
    elif lacked := _colours_lacked(side, cards):
        text += f" with no {join_words(lacked)}"
    return text


def _verdict(moves: Sequence[WeighedMove], subject: str, is_just_dealt: bool) -> str:
    best = moves[0]
    if not best.win_rate.n:
        return "Nobody won any of these games."
    chance = f"{subject} {numbers.share(best.win_rate)} of games"
    if len(moves) == 1:
        return f"With this hand {chance}." if is_just_dealt else f"The only move is {best.move}, and then {chance}."
    if not (as_good := [move.move for move in moves[1:] if move.could_be_best]):
        return f"The best move is {best.move}, and then {chance}. Every other move is worse."
    return (
        f"The best move in these games was {best.move}, and then {chance}. "
        f"For all that they show, {join_words(as_good, 'and')} {'is' if len(as_good) == 1 else 'are'} as good."
    )


def _what_the_script_did(script: str, move: str | None, moves: Sequence[WeighedMove]) -> str:
    if move is None:
        return f"In the replay, {script} lost the turn to a slip."
    verdicts = {weighed.move: ", which is worse" * (not weighed.could_be_best) for weighed in moves}
    return f"In the replay, {script} chose {move}{verdicts.get(move, '')}."


def _table(moves: Sequence[WeighedMove]) -> Table:
    rows = []
    for move in moves:
        gap = numbers.plus_minus(move.win_rate_gap.per(0.01), 1, signed=True)
        behind = "best" if move is moves[0] else f"as good: {gap}" if move.could_be_best else gap
        wins, points = numbers.percent_plus_minus(move.win_rate), numbers.plus_minus(move.points_left, 1)
        rows.append([move.move, wins, *[behind] * (len(moves) > 1), points])
    gap_header = ["Against the best, in\npercentage points"] * (len(moves) > 1)
    return Table("", ["Move", "Wins", *gap_header, "Points\nleft"], rows)


def _assumptions(record: RunRecord, job: Job, position: Position) -> Iterator[str]:
    rules, strategies, seated = job.rule_set.rules, job.lineup.strategies, position.game().seated
    others = [seat for seat in range(job.players) if seat != position.seat and (seated >> seat) & 1]
    field = join_words(list(dict.fromkeys(strategies[seat].name for seat in others)), "and")
    when = "You sit first after the dealer and play" if position.is_just_dealt else "After this move you play"
    yield f"{when} as {strategies[position.seat].name}, and the other seats as {field}."
    known = len(position.held_by(DISCARDS))
    if "turn" in record.plan.details:
        yield "The cards that this seat could not know are dealt at random."
    else:
        gone = f", apart from the {many(known - 1, 'card')} gone" if known > 1 else ""
        yield f"The cards that you cannot see are dealt at random{gone}."
    yield from _bluffs(record, job, position)
    yield from _wild_choices(rules, record)


def _bluffs(record: RunRecord, job: Job, position: Position) -> Iterator[str]:
    claims = [claim for claim in position.claims if claim.seat != position.seat]
    if not claims or not (rate := bluff_rate(record)).n:
        return
    side = job.rule_set.rules.deck.sides[position.game().side_up]
    card = side.name_of(claims[0].card) if len(claims) == 1 else "cards of the chain"
    scripts = join_words(list(dict.fromkeys(job.lineup.strategies[claim.seat].name for claim in claims)), "and")
    how_often = "none" if not rate.estimate else numbers.share(rate)
    outcome = f"{'it' if len(claims) == 1 else 'one or more'} was a bluff in {how_often} of the deals"
    if not record.plan.details["claims_follow_scripts"]:
        yield (
            f"Playing as {scripts}, a seat would hardly ever lay the {card} here. "
            f"Its hand is taken to have lacked the colour where it can, so {outcome}."
        )
    elif any(claim.follows_script for claim in claims):
        yield f"Only hands from which {scripts} would lay the {card} are dealt, so {outcome}."
        yield "For a seat that bluffs more or less often, give another --field."
    else:
        yield f"You have seen the hand that the {card} came from: {outcome}."


def _wild_choices(rules: Rules, record: RunRecord) -> Iterator[str]:
    if rules.wild_choices and any(
        isinstance(job.start, MoveAt) and job.start.move.colour is not None for job in record.plan.jobs
    ):
        yield "A Wild is weighed as naming a colour, and not as a peek or a swap."
