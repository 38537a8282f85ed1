"""The engine's words for cards and seats, and how much room each build has for them.

A small build holds a set of cards in one word, and a large one in two.
"""

import ctypes
from typing import Annotated, TypeAlias

from unosim.cards.deck import MAX_CARDS, MAX_COLOURS, MAX_KINDS
from unosim.engine.compiler.records import BySides, BySize, Byte, Mask

Card: TypeAlias = Byte  # a kind of card: its place in the `kinds` of the side in play
Cards: TypeAlias = Mask  # a set of kinds; a colour is the set of its cards
Piece: TypeAlias = Annotated[int, BySides(ctypes.c_uint8, ctypes.c_uint16)]  # see `face_of`
ByColour: TypeAlias = int  # a count for each colour, in one word: see colours.py
Seat: TypeAlias = Byte  # from 0, and the last one deals
Seats: TypeAlias = int  # a set of seats
Index: TypeAlias = Annotated[int, ctypes.c_uint32]

KINDS = BySize(64, 128)  # the last is never a card
COLOURS = BySize(4, MAX_COLOURS)
SIDES = BySides(1, 2)
PILE = 1 << MAX_CARDS.bit_length()
CARD_IDS = 2 * MAX_KINDS

NO_CARD = 255
NOBODY = 15
NO_HAND = 1000  # more cards than a hand can hold
