"""The moves that a position allows. The engine's own kernels say which are legal."""

from collections.abc import Iterator

from unosim.advice.card_names import id_of
from unosim.advice.position import FirstMove, Position
from unosim.advice.setup import playing_on
from unosim.cards.deck import Card, Deck, Side
from unosim.cards.effects import SAME_COLOUR, Action
from unosim.engine.compiler.blocks import copy_record
from unosim.engine.game.legal import playable_cards
from unosim.engine.game.stock import can_draw
from unosim.engine.positions.layout import Choice
from unosim.engine.table.seats import others
from unosim.run.chunk import table_for
from unosim.run.job import Job

ANY_MOVE = FirstMove("any", Choice.ANY)


def legal_moves(job: Job, position: Position) -> Iterator[FirstMove]:
    if position.is_just_dealt:
        yield ANY_MOVE
        return
    rules, table = job.rule_set.rules, table_for(playing_on(job, position, ANY_MOVE))
    copy_record(table, table.known_game)
    side, hand = rules.deck.sides[table.side_up], table.hands[position.seat]
    hand.cards = sum({1 << card for card in position.hand})
    playable = playable_cards(table, hand)
    for card in sorted(set(position.hand), key=lambda card: side.kinds[card].card.black):
        if not (playable >> card) & 1:
            continue
        if _names_a_colour(side.kinds[card].card, side, rules.deck):
            for colour, name in enumerate(side.colour_names):
                yield FirstMove(f"{id_of(side, card)} {name}", card, colour)
        else:
            yield FirstMove(id_of(side, card), card)
    if table.pending or not playable or (rules.draw_voluntary and can_draw(table)):
        yield FirstMove("draw", Choice.DRAW)
    if table.pending and side.kinds[table.top].card.restricted and table.in_chain & others(table, position.seat):
        yield FirstMove("challenge", Choice.CHALLENGE)


def _names_a_colour(card: Card, side: Side, deck: Deck) -> bool:
    """Where every card is black, a colour means nothing."""
    turns_over_first = (
        deck.is_two_sided and Action.FLIP in card.actions and all(effect.cards != SAME_COLOUR for effect in card.does)
    )
    return card.black and Action.ROULETTE not in card.actions and not turns_over_first and side.named("coloured") != 0
