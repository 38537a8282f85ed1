"""What `unosim advise` says: the position, the moves from the best down, and what was assumed."""

import functools
import operator
from collections.abc import Iterator, Sequence

from unosim.advice.position import Position
from unosim.advice.start import Move, follows_lines
from unosim.cards.deck import Side
from unosim.engine.positions.layout import DISCARDS
from unosim.engine.table.seats import beside
from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, DataTable, Heading, Lead, Note, Paragraph, Points
from unosim.run.job import Job
from unosim.summaries.advice import MAX_UNTOLD, AdviceDetails, WeighedMove, bluff_rate, lacks_winners, weighed_moves
from unosim.summaries.record import RunRecord
from unosim.wording import numbers
from unosim.wording.phrases import many


def advice_blocks(record: RunRecord) -> Blocks:
    job, details, moves = record.plan.jobs[0], record.plan.details, weighed_moves(record)
    assert isinstance(job.start, Move)
    assert isinstance(details, AdviceDetails)
    position, side, rules = job.start.position, job.start.position.side, job.rule_set.rules
    where = f", game {details.game}, turn {details.turn:,}, seat {position.seat + 1}" if details.turn else ""
    yield Heading(f"{job.rule_set.name}{where}: {many(record.plan.count, 'game')} for each move, seed {job.seed}")
    hand = ", ".join(map(side.name_of, position.hand))
    yield Points({"Hand:": hand, "Top:": _top(position), "Others:": _others(job, position)}.items())
    yield Lead(_verdict(moves, "your team wins" if job.in_teams else "you win", position.is_just_dealt))
    if details.turn:
        yield Paragraph(_what_the_script_did(details, moves))
    yield _table(moves, lacks_winners(record))
    yield from map(Note, [*_assumptions(job, position, details), *_bluffs(record, job, position)])
    if rules.wild_choices and any(side.kinds[card].card.id == "wild" for card in position.hand):
        yield Note(f"A {side.cards['wild'].name} is weighed as naming a colour, and not as a peek or a swap.")
    knocked_out = f", or {rules.score_knockout:,} if you are knocked out" if rules.knockout_cards else ""
    yield Note(f"Points left are those in your hand when somebody wins{knocked_out}.")
    yield Note(numbers.PLUS_MINUS_NOTE)


def _others(job: Job, position: Position) -> str:
    game, hands, seat = position.game(), [], position.seat
    while (seat := beside(game.seated, seat, game.backwards)) != position.seat:
        is_partner = (seat - position.seat) % job.teams == 0
        hands.append(_other_hand(position, seat) + (" (your partner)" if is_partner else ""))
    return "; then ".join(hands)


def _top(position: Position) -> str:
    if position.is_just_dealt:
        return ""
    game, side = position.game(), position.side
    kind, text = side.kinds[game.top], side.name_of(game.top)
    if kind.colour is None and (named := _colours_in(side, game.colours)) and game.pending >= -1:
        text += f", with {named[0]} named"
    if game.pending:
        return f"{text}; you face {many(game.pending, 'card') if game.pending > 0 else 'its penalty'}"
    return f"{text}; no penalty is pending" if kind.card.has_penalty else text


def _colours_in(side: Side, cards: int) -> list[str]:
    colours = {kind.colour for place, kind in enumerate(side.kinds) if (cards >> place) & 1}
    return [name for colour, name in enumerate(side.colour_names) if colour in colours]


def _other_hand(position: Position, seat: int) -> str:
    cards, side = position.held_by(seat), position.side
    text, ruled_out = many(len(cards), "card"), functools.reduce(operator.and_, (card.is_not for card in cards))
    if known := sorted(card.face for card in cards if card.face is not None):
        return f"{text} ({'' if len(known) == len(cards) else 'among them '}{', '.join(map(side.name_of, known))})"
    lacked = [name for name in _colours_in(side, ruled_out) if name not in _colours_in(side, ~ruled_out)]
    return f"{text} with no {join_words(lacked)}" if lacked else text


def _verdict(moves: Sequence[WeighedMove], subject: str, is_just_dealt: bool) -> str:
    best, name = moves[0], moves[0].start.text()
    if all(move.no_winner.estimate == 1 for move in moves):
        return "Nobody won any of these games."
    chance = f"{subject} {numbers.share(best.win_rate)} of games"
    if best.no_winner.estimate > MAX_UNTOLD:
        chance += f", while {numbers.share(best.no_winner)} have no winner"
    if len(moves) == 1:
        return f"With this hand {chance}." if is_just_dealt else f"The only move is {name}, and then {chance}."
    if not (as_good := [move.start.text() for move in moves[1:] if move.could_be_best]):
        return f"The best move is {name}, and then {chance}. Every other move is worse."
    return (
        f"The best move in these games was {name}, and then {chance}. "
        f"For all that they show, {join_words(as_good, 'and')} {'is' if len(as_good) == 1 else 'are'} as good."
    )


def _what_the_script_did(details: AdviceDetails, moves: Sequence[WeighedMove]) -> str:
    if details.script_move is None:
        return f"In the replay, {details.script} lost the turn to a slip."
    worse = [move.start for move in moves if not move.could_be_best]
    verdict = ", which is worse" if details.script_move in worse else ""
    return f"In the replay, {details.script} chose {details.script_move.text()}{verdict}."


def _table(moves: Sequence[WeighedMove], shows_no_winner: bool) -> DataTable:
    rows = []
    for move in moves:
        row = {"Move": move.start.text(), "Wins": numbers.percent_plus_minus(move.win_rate)}
        if len(moves) > 1:
            gap = numbers.plus_minus(move.win_rate_gap.per(0.01), 1, signed=True)
            behind = "best" if move is moves[0] else f"as good: {gap}" if move.could_be_best else gap
            row["Against the best, in\npercentage points"] = behind
        if shows_no_winner:
            row["No\nwinner"] = numbers.percent_plus_minus(move.no_winner)
        rows.append(row | {"Points\nleft": numbers.plus_minus(move.points_left, 1)})
    return DataTable("", list(rows[0]), [list(row.values()) for row in rows])


def _assumptions(job: Job, position: Position, details: AdviceDetails) -> Iterator[str]:
    strategies, seated = job.lineup.strategies, position.game().seated
    others = [it.name for seat, it in enumerate(strategies) if seat != position.seat and (seated >> seat) & 1]
    when = "You sit first after the dealer and play" if position.is_just_dealt else "After this move you play"
    names = join_words(list(dict.fromkeys(others)), "and")
    yield f"{when} as {strategies[position.seat].name}, and the other seats as {names}."
    if position.deals:
        yield "The cards that this seat could not know are dealt to agree with how the others played and drew."
    else:
        known = len(position.held_by(DISCARDS))
        gone = f", apart from the {many(known - 1, 'card')} gone" if known > 1 else ""
        yield f"The cards that you cannot see are dealt at random{gone}."
    for name in details.unscripted:
        yield f"Since {name} is no script, only what the rules force is inferred from its play."


def _bluffs(record: RunRecord, job: Job, position: Position) -> Iterator[str]:
    claims = [claim for claim in position.claims if claim.seat != position.seat]
    if not claims or not (rate := bluff_rate(record)).n:
        return
    card, script = position.side.name_of(claims[0].card), job.lineup.strategies[claims[0].seat].name
    among = "the games that somebody won" if lacks_winners(record) else "the deals"
    outcome = f"was a bluff in {numbers.share(rate) if rate.estimate else 'none'} of {among}"
    if position.deals:
        yield f"The {card} {outcome}." if len(claims) == 1 else f"A card of the chain {outcome}."
    elif not follows_lines(job, claims[0].seat):
        yield f"Any hand may have laid the {card}, so it {outcome}."
    elif claims[0].follows_script:
        yield f"Only hands from which {script} would lay the {card} are dealt, so it {outcome}."
        yield "For a seat that bluffs more or less often, give another --field."
    else:
        yield (
            f"Playing as {script}, a seat would hardly ever lay the {card} here. "
            f"Its hand is taken to have lacked the colour where it can, so it {outcome}."
        )
