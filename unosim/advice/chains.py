"""Which chains of cards could have led to a pending penalty."""

from typing import NamedTuple

from unosim.cards.deck import Side
from unosim.engine.table import side as layout
from unosim.rules.keys import Rules


class Link(NamedTuple):
    """A chain, as it stands when a card has been laid."""

    top: int
    pending: int
    last_penalty: int


def chains_ending_in(
    top: int, side: Side, tables: layout.Side, rules: Rules, spare: list[int]
) -> dict[Link, Link | None]:
    """Each way in which a chain can stand with this card on top, and how it stood one card earlier.

    `spare` is the copies of each kind that can lie in the discards. They bound the total, but not each card's share.
    """
    kinds = range(len(side.kinds))
    followers = {kind: _followers(kind, side, tables, rules) for kind in kinds if spare[kind]}
    leading = {top}
    while more := {kind for kind, following in followers.items() if kind not in leading and following & leading}:
        leading |= more
    most = sum(side.kinds[kind].card.penalty * spare[kind] for kind in leading)
    waiting = [Link(kind, penalty, penalty) for kind in sorted(leading) if (penalty := side.kinds[kind].card.penalty)]
    earlier: dict[Link, Link | None] = dict.fromkeys(waiting)
    for link in waiting:
        for kind in sorted(followers[link.top] & leading):
            penalty = side.kinds[kind].card.penalty
            later = Link(kind, link.pending + penalty, penalty or link.last_penalty)
            is_jump = kind == link.top and _can_be_jumped_on(kind, side, rules)
            if later.pending <= most and later not in earlier and (is_jump or _has_right_size(penalty, link, rules)):
                earlier[later] = link
                waiting.append(later)
    return {link: before for link, before in earlier.items() if link.top == top}


def _followers(kind: int, side: Side, tables: layout.Side, rules: Rules) -> set[int]:
    """The cards that keep a chain going when they are laid on this one."""
    answers = (tables.answers[kind] | tables.answers_in_colour[kind]) & ~tables.chain_enders
    answers |= _can_be_jumped_on(kind, side, rules) << kind
    return {other for other in range(len(side.kinds)) if (answers >> other) & 1}


def _can_be_jumped_on(kind: int, side: Side, rules: Rules) -> bool:
    card = side.kinds[kind].card
    jumps = rules.jump_identical or rules.jump_pairs
    return jumps and rules.stack_draw2 and card.penalty > 0 and not card.black and not card.ends_chains


def _has_right_size(penalty: int, link: Link, rules: Rules) -> bool:
    too_small = rules.stack_rising and penalty < link.last_penalty
    return not penalty or not (too_small or 0 < rules.stack_limit < link.pending + penalty)
