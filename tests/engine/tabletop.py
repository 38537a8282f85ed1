"""A table set up by hand, and played on by the uncompiled kernels. No other test touches a kernel or a table's fields.

Cards are written `r5`, `bS` (Skip), `gR` (Reverse), `y+2`, `W`, `W4`, `SH` (Shuffle Hands) and `SW` (Swap Hands). Any
other is its id, after the first letter of its colour and a dot if it has one: `r.flip`, `wild6`. In a two-sided deck
`r5/p3` has that back. `r5*3` is three of them. Seats count from 1 here, as in the rules.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple
from unittest import mock

from unosim.engine.game import match
from unosim.engine.game.matching import follow
from unosim.engine.game.start import clear_table, open_play, turn_up_start_card
from unosim.engine.game.stock import discard, put_back
from unosim.engine.game.turn import take_any_turn
from unosim.engine.positions.layout import Choice
from unosim.engine.scripts.choices import narrow
from unosim.engine.series import play_series
from unosim.engine.table.events import EventKind, Way
from unosim.engine.table.layout import WATCHED, Freedom
from unosim.engine.table.pieces import add_card, face_of, list_hand, remove_card, side_in_play
from unosim.engine.table.rng import start_stream, substream
from unosim.engine.table.setup import set_table
from unosim.engine.tallies.counts import WHOLE_WIN, Cause, Outcome
from unosim.rules.expression import parse_rules
from unosim.run import chunk
from unosim.strategy.language import OPTIONS, Decision, Options, Slip
from unosim.strategy.lineup import Lineup
from unosim.strategy.script import find_strategy

SHORT = {
    "skip": "S",
    "reverse": "R",
    "draw2": "+2",
    "wild": "W",
    "wild4": "W4",
    "shuffle_hands": "SH",
    "swap_hands": "SW",
}


@cache
def names_on(side):
    """Of its kinds, in order."""

    def name(kind):
        card = SHORT.get(kind.card.id, kind.card.id)
        if kind.colour is None:
            return card
        return side.colour_names[kind.colour][0] + "." * (card.isidentifier() and card.islower()) + card

    return [name(kind) for kind in side.kinds]


def pile(text):
    return Counter(
        name for name, _, copies in (word.partition("*") for word in text.split()) for _ in range(int(copies or 1))
    )


def with_card(rules, *does, black=False, **fields):
    """These rules, with a new card `odd` that has these effects."""
    return {"extends": rules, "cards.odd": {"black": black, "does": list(does), **fields}, "deck.odd": 2}


def _set(rules, players, strategies, seed, matches=False):
    listed = strategies if isinstance(strategies, list) else [strategies] * players
    table = set_table(rules, Lineup("test", tuple(map(find_strategy, listed))), seed, matches)
    table.rng_state = substream(1, seed)
    return table


class Tabletop:
    """`hands` are parted by `|`. The stock is in no order. Without a `top` card, the game has yet to `start`."""

    def __init__(self, rules, hands, top=None, *, stock="y9*40", under="", play="casual", seed=0):
        if {"SH", "SW"} & set(pile(f"{hands} {stock} {under}")):
            rules += "+deck.shuffle_hands=1+deck.swap_hands=1"  # a table knows only the cards of its deck
        rules = parse_rules(rules).rules
        hands, self._sides, self._pieces = hands.split("|"), rules.deck.sides, 0
        table = self._table = _set(rules, len(hands), play, seed)
        table.extras |= WATCHED
        start_stream(table, substream(0, seed))
        clear_table(table)
        for seat, hand in enumerate(hands, 1):
            self.give(seat, hand)
        table.stock_size = 0
        for piece in self._make(stock):
            put_back(table, piece)
        if top:
            for piece in self._make(under) + self._make(top):
                discard(table, piece, face_of(table, piece))
            follow(table, table.top)

    def _make(self, text):
        """Pieces for these cards. A back that is not given is the first kind of that side."""
        pieces, names = [], [names_on(side) for side in self._sides]
        for name in pile(text).elements():
            front, _, back = name.partition("/")
            pieces.append(names[0].index(front))
            if len(self._sides) > 1:
                self._table.faces[0][self._pieces] = pieces[-1]
                self._table.faces[1][self._pieces] = names[1].index(back) if back else 0
                pieces[-1], self._pieces = self._pieces, self._pieces + 1
        return pieces

    def give(self, seat, text):
        for piece in self._make(text):
            add_card(self._table, self._table.hands[seat - 1], piece)

    def start(self):
        """Turn up a start card, and tell what happened."""
        told = self._table.event_count
        if turn_up_start_card(self._table):
            open_play(self._table, self._table.top)
        return self._story(told)

    def turn(self, turns=1):
        """Play on, and tell what happened."""
        told = self._table.event_count
        for _ in range(turns):
            assert self.outcome == Outcome.PLAYING, self._story(0)
            take_any_turn(self._table, Choice.ANY)
        return self._story(told)

    def _story(self, first):
        events = self._table.events[: self._table.event_count]
        flips = sum(event.kind == EventKind.FLIPPED for event in events[:first])
        return _tell([(e.kind, e.seat, e.card, e.number) for e in events[first:]], self._sides, flips)

    def hand(self, seat):
        names = names_on(self._sides[self._table.side_up])
        return Counter({names[card]: copies for card, copies in hands_on(self._table)[seat - 1].items()})

    @property
    def to_play(self):
        return int(self._table.to_play) + 1

    @property
    def outcome(self):
        return Outcome(self._table.outcome)

    @property
    def points(self):
        return int(self._table.counts.points)


def _tell(events, sides, flips):
    lines = []
    for place, (kind, seat, card, number) in enumerate(events):
        flips += kind == EventKind.FLIPPED
        side = sides[flips % 2]
        who, name = seat + 1, dict(enumerate(names_on(side))).get(card)
        match kind:
            case EventKind.TURNED_UP | EventKind.PUT_BACK:
                lines.append(f"{name} {'turned up' if kind == EventKind.TURNED_UP else 'put back'}")
            case EventKind.LAID:
                lines.append(f"{who} {Way(number).name.lower()} {name}")
            case EventKind.NAMED:
                lines.append(f"{who} names {side.colour_names[number]}")
            case EventKind.DREW | EventKind.GAVE:
                lines.append(f"{who} {'draws' if kind == EventKind.DREW else 'gives'} {name}")
            case EventKind.ROBBED | EventKind.REVEALED:
                lines.append(f"{who} {'loses' if kind == EventKind.ROBBED else 'shows'} {name}")
            case EventKind.OWES:
                lines.append(f"{who} takes {_taken(events[place + 1 :])} for {Cause(card).name.lower()}")
            case EventKind.CHALLENGED | EventKind.SWAPPED_HANDS | EventKind.PEEKED:
                verb = {
                    EventKind.CHALLENGED: "challenges",
                    EventKind.SWAPPED_HANDS: "swaps with",
                    EventKind.PEEKED: "peeks at",
                }[kind]
                lines.append(f"{who} {verb} {number + 1}")
            case EventKind.SLIPPED:
                lines.append(f"{who} {Slip(number).name.lower()}")
            case EventKind.PASSED_HANDS | EventKind.SHUFFLED_HANDS | EventKind.WENT_OUT | EventKind.KNOCKED_OUT:
                lines.append(f"{who} {EventKind(kind).name.lower().replace('_', ' ')}")
            case EventKind.DISCARDED | EventKind.FLIPPED:
                lines.append(f"{who} {'discards' if kind == EventKind.DISCARDED else 'flips to'} {name}")
            case EventKind.BLOCKED | EventKind.REFLECTED:
                lines.append(f"{who} {'blocks' if kind == EventKind.BLOCKED else 'reflects'} {number}")
            case EventKind.RESHUFFLED:
                lines.append(f"{number} reshuffled")
    return ", ".join(lines)


def _taken(events):
    kinds = [event[0] for event in events if event[0] != EventKind.RESHUFFLED]
    return next(place for place, kind in enumerate([*kinds, None]) if kind != EventKind.TOOK)


def hands_on(table):
    return [
        Counter({card: copies for card, copies in enumerate(hand.copies) if copies})
        for hand in table.hands[: table.players]
    ]


def piles_on(table):
    """The stock and the discards."""
    piles = table.stock[: table.stock_size], table.discards[: table.discard_size]
    return tuple(Counter(face_of(table, piece) for piece in pieces) for pieces in piles)


def decisions_at(table, seat):
    """What a seat's script leaves of its options, in every decision. The table is left as it was."""
    chance, hand = (table.rng_state, table.next_bits), table.hands[seat]
    options = {
        Options.CARDS: hand.cards,
        Options.COLOURS: side_in_play(table).all_colours,
        Options.SEATS: table.seated & ~(1 << seat),
        Options.WILD_CHOICES: 0b111,
        Options.EFFECTS: 0b111111,
    }
    left = [narrow(table, seat, decision, options[OPTIONS[decision]], Freedom.MAY_DECLINE) for decision in Decision]
    table.rng_state, table.next_bits = chance
    return left


def rearrange_unseen(table, seat, chance):
    """Shuffle all faces that this seat cannot see among the stock and the other hands. Their backs stay."""
    others = [table.hands[other] for other in range(table.players) if other != seat]
    dice = table.rng_state, table.next_bits
    hands = [table.spare_pile[: list_hand(table, hand, table.spare_pile, 0)] for hand in others]
    for hand, pieces in zip(others, hands, strict=True):
        for piece in pieces:
            remove_card(table, hand, face_of(table, piece))
    unseen = [*table.stock[: table.stock_size], *(piece for pieces in hands for piece in pieces)]
    shuffled = chance.sample(unseen, len(unseen))
    if len(table.sides) > 1:
        faces = table.faces[table.side_up]
        for piece, face in zip(unseen, [faces[piece] for piece in shuffled], strict=True):
            faces[piece] = face
    else:
        unseen = shuffled
    for hand, pieces in reversed(list(zip(others, hands, strict=True))):
        for _ in pieces:
            add_card(table, hand, unseen.pop())
    table.stock[: table.stock_size] = unseen
    table.rng_state, table.next_bits = dice
    table.bluffers = chance.getrandbits(10) & table.in_chain


def rearrange_own_backs(table, seat, chance):
    """Shuffle the backs of this seat's cards with those of the stock."""
    pieces = (
        table.stock[: table.stock_size] + table.spare_pile[: list_hand(table, table.hands[seat], table.spare_pile, 0)]
    )
    backs = table.faces[table.side_up ^ 1]
    for piece, back in zip(pieces, chance.sample([backs[piece] for piece in pieces], len(pieces)), strict=True):
        backs[piece] = back


def remembered(table):
    """All that seats remember of each other and of the discards, apart from what was shown to one."""
    hands = table.hands[: table.players]
    return [(hand.could_be, hand.drew_on) for hand in hands], table.discarded, table.discarded_symbols[:]


def shown_to(table, seat):
    hands = table.hands[: table.players]
    return [{card for card in range(len(hand.copies)) if hand.shown_to[seat] >> card & 1} for hand in hands]


def seating_on(table):
    """The player in each seat."""
    return table.player_at[: table.players]


def uncompiled():
    """Within this context, chunks and watched games are played by the kernels as plain Python."""
    return mock.patch.object(chunk, "engine_for", return_value=play_series)


def seatings_in_match(job, number):
    """The seating of each game in a match, which its events do not tell."""
    seatings, play_game = [], match.play_game

    def spy(table):
        seatings.append(seating_on(table))
        play_game(table)

    with uncompiled(), mock.patch.object(match, "play_game", spy):
        chunk.WatchedGame(job, number)
    return seatings


class PlayedMatch(NamedTuple):
    outcome: Outcome
    seatings: list
    scores: list
    """By team."""
    wins: list
    """By player."""


def staged_match(rules, players, games, seed=0):
    """A match whose games are not played but taken from `games`.

    Each is an Outcome other than WON, or the points left to each player, with None for the one who went out.
    """
    table, seatings, games = _set(parse_rules(rules).rules, players, "casual", seed, matches=True), [], iter(games)

    def stage(table):
        game = next(games)
        seatings.append(seating_on(table))
        table.counts.games, table.outcome = 1, game if isinstance(game, Outcome) else Outcome.WON
        if table.outcome == Outcome.WON:
            table.winner = seatings[-1].index(game.index(None))
            table.counts.points_left_by_player[:players] = [points or 0 for points in game]

    start_stream(table, substream(1, seed))
    with mock.patch.object(match, "play_game", stage):
        outcome = Outcome(match.play_match(table, substream(0, seed)))
    wins = [share / WHOLE_WIN for share in table.match_counts.wins_by_player[:players]]
    return PlayedMatch(outcome, seatings, table.scores[: table.teams], wins)
