"""What the next card must match."""

from unosim.engine.compiler.kernels import hot_kernel, kernel
from unosim.engine.scripts.choices import narrow
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.layout import Freedom, Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.rng import pick
from unosim.engine.table.sizes import NO_CARD, Card, Seat
from unosim.strategy.language import Decision


@kernel
def follow(table: Table, card: Card) -> None:
    """From now on cards must match this coloured card."""
    side = side_in_play(table)
    table.colours, table.matches = side.colour_of[card], side.matches[card]


@kernel
def follow_colour(table: Table) -> None:
    """From now on cards must have the current colour, since the top card is black."""
    table.matches = table.colours | side_in_play(table).matches[table.top]


@kernel
def name_colour(table: Table, seat: Seat) -> None:
    side = side_in_play(table)
    colours = narrow(table, seat, Decision.NAME_COLOUR, side.all_colours, Freedom.MUST_CHOOSE)
    mark = pick(table, colours & side.colour_marks)
    table.colours = table.last_colour[seat] = side.colour_of[mark]
    follow_colour(table)
    record_event(table, EventKind.NAMED, seat, NO_CARD, side.colour_number[mark])


@hot_kernel
def name_colour_rarely(table: Table, seat: Seat) -> None:
    """This is `name_colour`, compiled once for all the rare moments that need it."""
    name_colour(table, seat)
