"""A position as it is typed. Kernels check no bounds, so all of it is checked here."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from unosim.advice.card_names import CardNames, pieces_of_list, read_others
from unosim.advice.position import Claim, Position, Seen, Unseen
from unosim.cards.deck import MAX_CARDS, Side
from unosim.engine.compiler.bits import has
from unosim.engine.game.matching import follow, follow_colour
from unosim.engine.game.penalties import end_chain
from unosim.engine.game.start import clear_table
from unosim.engine.positions.layout import DISCARDS
from unosim.engine.scripts.memory import forget_discards, remember_discard
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.setup import set_table
from unosim.engine.table.side import ONE_OF_EACH, ROULETTE, without
from unosim.errors import InputError, join_words, notify, quoted
from unosim.reading import whole_number
from unosim.rules.keys import Restriction, Rules
from unosim.run.job import Job

SEAT = 0
MAX_PENDING = 100 * MAX_CARDS
CHALLENGE_LEFT_OUT = "`challenge` is left out. To weigh it, give `--previous-colour`: the colour that card was laid on."


class _TypedCards:
    """The typed cards and colours, read as those of one side."""

    def __init__(self, typed: Mapping[str, Any], names: CardNames, opponents: int) -> None:
        self.hand = names.cards("hand", typed["hand"])
        if not self.hand:
            raise InputError("`hand` names no card. Write it like `red 5, blue skip, wild4`.")
        self.colour, self.previous_colour = (
            names.colour(option, typed[option]) if option in typed else None for option in ("colour", "previous_colour")
        )
        self.top: int | None = None
        if "top" in typed:
            self.top, self.colour = names.top(str(typed["top"]), self.colour)
        self.gone = names.cards("gone", typed.get("gone", ()))
        self.lacks = names.lacks(typed.get("lacks", ()), opponents)


class Link(NamedTuple):
    """A chain, as it stands when a card has been laid."""

    top: int
    pending: int
    last_penalty: int


def read_position(typed: Mapping[str, Any], job: Job) -> Position:
    """Set the position that these arguments of `advise` give on the job's table, whose first seat asks."""
    rules, table = job.rule_set.rules, set_table(job.rule_set.rules, job.lineup, job.seed)
    others = read_others(typed["others"]) if "others" in typed else job.hands[1:]
    if "top" not in typed and (extra := {"colour", "pending", "previous_colour", "gone"} & typed.keys()):
        raise InputError(f"Without `top` the hand is one just dealt, so `{min(extra)}` cannot be given.")
    side_up, cards = _read_cards(typed, rules, len(others))
    side, sizes = rules.deck.sides[side_up], [len(cards.hand), *others]
    discards = [] if cards.top is None else [*cards.gone, cards.top]
    _check_counts(side, rules, [*cards.hand, *discards], sizes, len(discards))
    clear_table(table)
    table.side_up, table.to_play = side_up, SEAT
    forget_discards(table)
    claims: tuple[Claim, ...] = ()
    if cards.top is not None:
        pending = whole_number("pending", typed["pending"], 0, MAX_PENDING) if "pending" in typed else None
        # A previous colour says that the top card's penalty is still to be faced.
        is_pending = cards.previous_colour is not None if pending is None else pending > 0
        _lay_top(table, side, cards, cards.top, is_pending)
        if is_pending:
            claims = _open_chain(table, side, rules, cards, pending)
        elif side.kinds[cards.top].card.has_penalty:
            end_chain(table)
    for card in discards:
        remember_discard(table, card)
    position = Position.at(rules.deck, table, _seen_cards(table, cards, sizes, len(claims)), claims)
    if Unseen(position).one_deal() is None:
        raise InputError("Too few of the cards that are left have other colours to fill the hands that lack a colour.")
    return position


def _read_cards(typed: Mapping[str, Any], rules: Rules, opponents: int) -> tuple[int, _TypedCards]:
    """Read the cards on the first side that has them all, or else complain about the side that has most of them."""
    called = ("the front", "the back") if rules.deck.is_two_sided else ("this deck",)
    sides, refusals = list(map(CardNames, rules.deck.sides, called))[: None if "top" in typed else 1], []
    for number, names in enumerate(sides):
        try:
            return number, _TypedCards(typed, names, opponents)
        except InputError as refusal:
            refusals.append(refusal)
    pieces = [piece for option in ("hand", "top", "gone") for piece in pieces_of_list(typed.get(option, ()))]
    known = [sum(map(names.knows, pieces)) for names in sides]
    hint = "All the cards must be of one side" if len(sides) > 1 else "A game starts on the front"
    raise InputError(f"{refusals[known.index(max(known))]}{f' {hint}.' if rules.deck.is_two_sided else ''}")


def _check_counts(side: Side, rules: Rules, named: list[int], sizes: list[int], discards: int) -> None:
    for place, count in Counter(named).items():
        if count > (copies := side.kinds[place].copies):
            raise InputError(
                f"The position has {count} of {quoted(side.name_of(place))}, and the deck has only {copies}."
            )
    if (needed := sum(sizes) + max(discards, 1)) > side.size:
        piles = "the discards" if discards else "a start card"
        raise InputError(f"The hands and {piles} take {needed:,} cards, and the deck has only {side.size}.")
    if 0 < rules.knockout_cards <= max(sizes):
        raise InputError(
            f"A seat with {max(sizes)} cards has been knocked out, under `knockout.cards={rules.knockout_cards}`."
        )


def _lay_top(table: Table, side: Side, cards: _TypedCards, top: int, is_pending: bool) -> None:
    tables, kind, name = side_in_play(table), side.kinds[top], quoted(side.name_of(top))
    table.top = top
    if cards.previous_colour is not None and not (kind.card.restricted and is_pending):
        cause = "no penalty is pending" if kind.card.restricted else f"the top card is {name}"
        raise InputError(f"`previous_colour` is the colour on which a +4 that you face was laid, but {cause}.")
    if kind.colour is not None:
        if cards.colour not in (None, kind.colour):
            raise InputError(f"`colour` is the one named for a black card, and the top card is {name}.")
        follow(table, top)
    elif is_pending and tables.penalty[top] == ROULETTE:
        if cards.colour is not None:
            raise InputError(f"The seat that faces {name} names the colour, so `colour` cannot be given.")
    elif cards.colour is None and tables.coloured:
        raise InputError(
            f"The top card {name} is black, so give the `colour` that was named: {join_words(side.colour_names)}."
        )
    else:
        table.colours = tables.colours[cards.colour or 0]
        follow_colour(table)


def _open_chain(table: Table, side: Side, rules: Rules, cards: _TypedCards, pending: int | None) -> tuple[Claim, ...]:
    """Set the pending penalty, by default the top card's own. Return the previous seat's claim, if it made one."""
    tables, previous = side_in_play(table), table.players - 1
    if (penalty := tables.penalty[table.top]) >= 0:
        link, before = _find_chain(table, side, rules, cards.hand, pending or max(penalty, 1))
    elif pending in (None, 1):
        link, before = Link(table.top, penalty, penalty), None
    else:
        name = quoted(side.name_of(table.top))
        raise InputError(f"{name} sets no number of cards. Give `pending` as 1 if you face it.")
    table.pending, table.last_penalty, table.last_adder = link.pending, link.last_penalty, previous
    if cards.previous_colour is None:
        if side.kinds[table.top].card.restricted and rules.wild4_restriction == Restriction.CHALLENGE:
            notify(CHALLENGE_LEFT_OUT)
        return ()
    if rules.wild4_restriction == Restriction.ENFORCED:
        cards.lacks.setdefault(previous, set()).add(cards.previous_colour)
    if rules.wild4_restriction != Restriction.CHALLENGE:
        notify("These rules allow no challenge: see `wild4.restriction`.")
        return ()
    table.in_chain = table.doubted = 1 << previous
    table.chain[0] = previous
    colours = tables.colours[cards.previous_colour]
    top, owed, last_penalty = before or Link(table.top, 0, 0)  # an unknown card is matched only by its colour
    return (Claim(previous, table.top, top, colours, colours | tables.black, owed, last_penalty),)


def _find_chain(table: Table, side: Side, rules: Rules, hand: list[int], pending: int) -> tuple[Link, Link | None]:
    """Find a shortest chain that adds up to `pending`. Return its last link, and the one before."""
    chains = _chains_to_the_top(table, side, rules, hand)
    for link, before in chains.items():
        if link.pending == pending:
            return link, before
    totals = [str(total) for total in sorted({link.pending for link in chains})]
    possible = join_words(totals) if len(totals) <= 6 else f"{', '.join(totals[:4])} and so on up to {totals[-1]}"
    cause = f"a chain that ends in it comes to {possible}" if totals else "it is part of no penalty"
    raise InputError(
        f"`pending` cannot be {pending} with {quoted(side.name_of(table.top))} on top: under these rules {cause}."
    )


def _chains_to_the_top(table: Table, side: Side, rules: Rules, hand: list[int]) -> dict[Link, Link | None]:
    """Find each way in which a chain can stand with this card on top, and how it stood one card earlier.

    The copies that are not in the hand bound the total, but not each card's share.
    """
    tables, penalties = side_in_play(table), [kind.card.penalty for kind in side.kinds]
    spare = {place: kind.copies - hand.count(place) for place, kind in enumerate(side.kinds)}
    jumps = (rules.jump_identical or rules.jump_pairs) and rules.stack_draw2
    jumpable = side.where(lambda card: jumps and card.penalty > 0 and not card.black and not card.ends_chains)
    followers = {}  # the cards that keep a chain going when they are laid on each
    for kind in filter(spare.get, spare):
        answers = (tables.answers[kind] | tables.answers_in_colour[kind]) & ~tables.chain_enders
        followers[kind] = {other for other in spare if has(answers | (jumpable & (1 << kind)), other)}
    leading = {table.top}
    while more := {kind for kind, following in followers.items() if kind not in leading and following & leading}:
        leading |= more
    most = sum(penalties[kind] * spare[kind] for kind in leading)
    waiting = [Link(kind, penalties[kind], penalties[kind]) for kind in sorted(leading) if penalties[kind]]
    earlier: dict[Link, Link | None] = dict.fromkeys(waiting)
    for link in waiting:
        for kind in sorted(followers[link.top] & leading):
            later = Link(kind, link.pending + penalties[kind], penalties[kind] or link.last_penalty)
            too_small = rules.stack_rising and later.last_penalty < link.last_penalty
            too_big = penalties[kind] and 0 < rules.stack_limit < later.pending
            is_jump = kind == link.top and has(jumpable, kind)
            if later.pending <= most and later not in earlier and (is_jump or not (too_small or too_big)):
                earlier[later] = link
                waiting.append(later)
    return {link: before for link, before in earlier.items() if link.top == table.top}


def _seen_cards(table: Table, cards: _TypedCards, sizes: list[int], claims: int) -> list[Seen]:
    """List the hands and the discards. A colour that a seat lacks is also what the scripts remember of it."""
    tables, seen = side_in_play(table), [Seen(SEAT, card) for card in sorted(cards.hand)]
    was_honest = cards.previous_colour is not None and table.rules.wild4_restriction == Restriction.ENFORCED
    for seat, size in enumerate(sizes):
        lacked = sum(tables.colours[colour] for colour in cards.lacks.get(seat, ()))
        table.hands[seat].drew_on, table.hands[seat].could_be = lacked, without(tables, size * ONE_OF_EACH, lacked)
        lacked |= tables.always_guilty if seat == len(sizes) - 1 and was_honest else 0
        if seat != SEAT:
            seen += [Seen(seat, is_not=lacked, claims=claims if seat == len(sizes) - 1 else 0)] * size
    seen += [Seen(DISCARDS, card) for card in cards.gone]
    return seen if cards.top is None else [*seen, Seen(DISCARDS, cards.top, claims=claims)]
