"""What each word of a script names, and what each fact is. A word that is not here is a group or an id."""

from itertools import combinations

from tests.referee.cards import BLACK, Card, is_named

NOBODYS_HAND = 1000
USUAL_DRAW_FOR_A_COLOUR = 4
WILD_CHOICES = ("colour", "peek", "swap")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def _smallest_hand(table, seats):
    return min(map(table.size, seats), default=NOBODYS_HAND)


def _has_seven_zero(table, seat):
    cards = [card for side in table.deck.sides for card in side.copies if not card.is_black and not card.effects]
    return table.rules["play.seven_zero"] and any(card.id in ("7", "0") for card in cards)


def _room(table, seat):
    return (table.rules["knockout.cards"] or NOBODYS_HAND) - table.size(seat)


def _next_backs(table, seat):
    return [piece.back for piece in table.hands[table.after(seat)].pieces() if piece.back]


FACTS = {
    "hand": lambda table, seat: table.size(seat),
    "coloured_hand": lambda table, seat: sum(not card.is_black for card in table.hands[seat].elements()),
    "next_hand": lambda table, seat: table.size(table.after(seat)),
    "previous_hand": lambda table, seat: table.size(table.before(seat)),
    "fewest_hand": lambda table, seat: _smallest_hand(table, table.opponents(seat)),
    "partner_hand": lambda table, seat: _smallest_hand(table, table.partners(seat)),
    "pending": lambda table, seat: 1 if table.drawn_for else table.pending,
    "players": lambda table, seat: len(table.seats),
    "next_is_partner": lambda table, seat: table.after(seat) in table.partners(seat),
    "previous_is_partner": lambda table, seat: table.before(seat) in table.partners(seat),
    "room": _room,
    "next_room": lambda table, seat: _room(table, table.after(seat)),
    "next_black_backs": lambda table, seat: sum(back.is_black for back in _next_backs(table, seat)),
    "next_penalty_backs": lambda table, seat: sum(back.has_penalty for back in _next_backs(table, seat)),
    "knockouts": lambda table, seat: table.rules["knockout.cards"] > 0,
    "seven_zero": _has_seven_zero,
    "two_sided": lambda table, seat: len(table.deck.sides) > 1,
}


def with_least(options, measure):
    measured = {option: measure(option) for option in options}
    return {option for option, value in measured.items() if value == min(measured.values())}


def with_most(options, measure):
    return with_least(options, lambda option: -measure(option))


def _copies(pile, **fields):
    """Of the cards that have this colour, or this id."""
    [(field, value)] = fields.items()
    return sum(copies for card, copies in pile.items() if getattr(card, field) == value)


def _unaccounted(table, seat, **fields):
    """Cards outside this hand and the discards that were seen."""
    return (
        _copies(table.side.copies, **fields)
        - _copies(table.hands[seat], **fields)
        - _copies(table.seen_discards, **fields)
    )


def _by_penalty(cards, extreme):
    return extreme([card for card in cards if card.has_penalty], lambda card: card.penalty or USUAL_DRAW_FOR_A_COLOUR)


def _next_memory(table, seat):
    return table.memories[table.after(seat)]


# Each gets the colours that are left, and may name others too.
COLOUR_WORDS = {
    "same_colour": lambda table, seat, left: table.colours,
    "longest_colour": lambda table, seat, left: with_most(left, lambda hue: _copies(table.hands[seat], colour=hue)),
    "shortest_colour": lambda table, seat, left: with_least(left, lambda hue: _copies(table.hands[seat], colour=hue)),
    "scarce_colour": lambda table, seat, left: with_least(left, lambda hue: _unaccounted(table, seat, colour=hue)),
    "next_lacks": lambda table, seat, left: _next_memory(table, seat).drew_on,
    "next_unlikely": lambda table, seat, left: with_least(left, _next_memory(table, seat).could_be.get),
    "next_holds": lambda table, seat, left: _next_memory(table, seat).colours_known_to(seat),
    "partner_colour": lambda table, seat, left: {table.last_colours.get(partner) for partner in table.partners(seat)},
}

# Each judges one card.
CARD_WORDS = {
    "bluff": lambda table, seat, card: card.restricted and table.would_bluff(seat),
    "same_symbol": lambda table, seat, card: any(map(card.shares_symbol, table.tops)),
    "linked": lambda table, seat, card: any(held.shares_symbol(card) and held != card for held in table.hands[seat]),
    "pair": lambda table, seat, card: table.hands[seat][card] >= 2,
}

# Each gets the cards or the seats that are left, and may name others too.
OTHER_WORDS = {
    "any": lambda table, seat, left: left,
    "most_points": lambda table, seat, left: with_most(left, lambda card: card.points),
    "biggest_penalty": lambda table, seat, left: _by_penalty(left, with_most),
    "smallest_penalty": lambda table, seat, left: _by_penalty(left, with_least),
    "scarce_symbol": lambda table, seat, left: with_least(
        [card for card in left if not card.is_black], lambda card: _unaccounted(table, seat, id=card.id)
    ),
    "opponent": lambda table, seat, left: table.opponents(seat),
    "partner": lambda table, seat, left: table.partners(seat),
    "next": lambda table, seat, left: [table.after(seat)],
    "previous": lambda table, seat, left: [table.before(seat)],
    "fewest_cards": lambda table, seat, left: with_least(left, table.size),
    "most_cards": lambda table, seat, left: with_most(left, table.size),
    "unseen": lambda table, seat, left: [other for other in left if not table.memories[other].known_to[seat]],
    "suspect": lambda table, seat, left: [play.seat for play in table.restricted_plays if seat in play.known_bluff_to],
    "cleared": lambda table, seat, left: (
        {play.seat for play in table.restricted_plays}
        - {play.seat for play in table.restricted_plays if not play.on_colour_lacked}
    ),
}


def named_by(table, seat, word, left):
    """The sets that a word may name among the options left, all equally likely. Only `coin` has several."""
    if word == "coin":
        return [set(heads) for size in range(len(left) + 1) for heads in combinations(left, size)]
    if word in COLOUR_WORDS:
        colour_of = {option: option.colour if isinstance(option, Card) else option for option in left}
        colours = COLOUR_WORDS[word](table, seat, set(colour_of.values()) - {BLACK})
        return [{option for option in left if colour_of[option] in colours}]
    if word in CARD_WORDS:
        return [{card for card in left if CARD_WORDS[word](table, seat, card)}]
    if word in (*WILD_CHOICES, *ORDINALS):
        return [{word}]
    if word in OTHER_WORDS:
        return [set(OTHER_WORDS[word](table, seat, left))]
    return [{card for card in left if is_named(card, word)}]
