"""Seeded random decks, as rule keys: new cards, changed ones, uneven colours and backs."""

import re

from tests.referee.cards import BUNDLED, GROUPS, NUMBERS
from tests.referee.scripts import SIGNS
from unosim.rules.keys import Rules

WHO = ("self", "next", "previous", "chosen", "chosen", "others", "all", "fewest_cards", "most_cards", "partner")
FACTS = ("hand", "next_hand", "previous_hand", "fewest_hand", "players")
BACK_COLOURS = ("pink", "teal", "grey", "brown", "white", "gold")
CLASSIC = ("skip", "reverse", "draw2", "wild", "wild4", "shuffle_hands", "swap_hands")
SYMBOLS = ("1", "2", "skip", "reverse", "draw2", "draw5")


def _number(chance):
    return chance.choice([1] * 8 + [2] * 6 + [3, 3, 4, 5, 10, 100])


def _number_or_range(chance):
    low = chance.randrange(3)
    return _number(chance) if chance.random() < 0.7 else f"{low}-{low + chance.choice([1, 2, 8])}"


def _draw(chance, words):
    who, cards = chance.choice(WHO), chance.choice(words)
    rare = [f"until {cards}", f"up to {chance.choice([1, 4, 9, 100])}", f"{_number(chance)} for each {cards}"]
    return f"{who} draws {chance.choice([*rare, *[_number_or_range(chance)] * 3])}"


def _simple_effect(chance, words):
    who, other, number, cards = (
        chance.choice(WHO),
        chance.choice(WHO[1:]),
        _number_or_range(chance),
        chance.choice(words),
    )
    moves = ["skip", f"skip {_number(chance)}", "skip all", "reverse", "reverse"]
    sheds = [f"{who} discards {number} {cards}", f"{who} discards all {cards}"]
    between_two = [*[f"give {number} to {other}", f"take {number} from {other}"] * 2, f"peek at {other}"]
    hands = ["swap hands", "pass hands", "shuffle hands"]
    return chance.choice([*moves, *[_draw(chance, words)] * 5, *sheds, *between_two, *hands])


def _perhaps_if(chance, effect):
    conditions = [
        f"{chance.choice(FACTS)} {chance.choice(list(SIGNS))} {chance.choice([*FACTS, 1, 2, 3, 4])}"
        for _ in range(chance.choice([0] * 8 + [1, 1, 2]))
    ]
    return f"{effect} if {' and '.join(conditions)}" if conditions else effect


def _effect(chance, words):
    if chance.random() < 0.8:
        return _perhaps_if(chance, _simple_effect(chance, words))
    options = [_simple_effect(chance, words) if chance.random() < 0.8 else "nothing" for _ in range(6)]
    return f"{chance.choice(['choose', 'roll'])} {' or '.join(options[: chance.choice([2, 2, 3, 6])])}"


def random_card(chance, ids):
    """Its fields."""
    black = chance.random() < 0.4
    rivals = [None] * 5 + [f"penalty {_number(chance)}"] * 3 + ["flip"] + ["penalty until colour", "roulette"] * black
    rival, answer = chance.choice(rivals), chance.choice([None] * 8 + ["block", "reflect"])
    words = [*GROUPS, "any", "any", *chance.sample(ids, 2), *["same_colour"] * 6 * (rival != "roulette")]
    size = chance.choice([0, 1, 1, 1, 2, 2, 3, 4, 8]) - bool(rival) - bool(answer)
    does = [_effect(chance, words) for _ in range(size)]
    if rival:
        does.insert(len(does) if rival == "flip" else chance.randint(0, len(does)), rival)
    has_number = any(re.search(r"(skip|penalty|draws|discards|give|take) \d", effect) for effect in does)
    return {
        **({"amount": _number(chance)} if has_number and chance.random() < 0.2 else {}),
        "when_drawn": [_perhaps_if(chance, _draw(chance, words)) for _ in range(chance.choice([0] * 9 + [1, 1, 3]))],
        "also_matches": [] if black else chance.sample(SYMBOLS, chance.choice([0, 0, 0, 1, 3])),
        "black": black,
        "does": [answer, *does] if answer else does,
        "points": chance.choice([0, 7, 20, 10_000, "action", "black", "special"]),
        "restricted": black and str(rival).startswith("penalty") and chance.random() < 0.6,
        "may_finish": chance.random() < 0.85,
    }


def _counts(chance, keys, is_black):
    """For the front: some bundled cards, all new ones, and a few counts for one colour."""
    ids = [
        *chance.sample(list(BUNDLED), chance.choice([0, 1, 3, 8])),
        *(card for card in is_black if card not in BUNDLED),
    ]
    counts = {f"deck.{card}": chance.choice([1, 2, 3]) * (3 if is_black[card] else 1) for card in ids}
    if chance.random() < 0.5:  # so that the new cards come up often
        counts = {"deck.highest_number": chance.choice([1, 2]), "deck.copies": 1} | counts
    coloured = [card for card, black in is_black.items() if not black and (card in ids or card in NUMBERS)]
    for _ in range(chance.choice([0, 0, 1, 4])):
        colour = chance.choice(keys["deck.colour_names"])
        counts[f"deck.{colour}.{chance.choice([*coloured, 'number'])}"] = chance.choice([0, 0, 1, 5])
    return counts


def _back(chance, front, is_black):
    """A back of as many cards as the front, with some of its pairs printed."""
    colours, size = BACK_COLOURS[: len(front.colour_names)], front.size
    ids = ["flip", *chance.sample(list(is_black), 4), *(card for card in is_black if card not in BUNDLED)]
    faces = [[card] if is_black[card] else [colour, card] for card in ids for colour in colours]
    backs = chance.choices(faces, k=size)
    keys = {"back.colour_names": BACK_COLOURS}
    keys |= {f"back.{'.'.join(face)}": backs.count(face) for face in faces}
    fronts = [
        kind.card.id if kind.colour is None else f"{front.colour_names[kind.colour]} {kind.card.id}"
        for kind in front.kinds
    ]
    printed = chance.choice([0, 3, size // 2, size])
    return keys | {"back.pairs": [f"{chance.choice(fronts)} / {' '.join(back)}" for back in backs[:printed]]}


def random_deck(chance, keys):
    """Keys to lay over these. A deck may be refused, here or later, as one too large is."""
    new = [f"card{number}" for number in range(chance.choice([0, 1, 2, 3, 5, 8]))]
    changed = chance.sample([*NUMBERS[:3], "7", *CLASSIC], chance.choice([0, 0, 0, 1]))
    cards = {card: random_card(chance, [*BUNDLED, *new]) for card in new + changed}
    is_black = {card: fields.get("black", False) for card, fields in (BUNDLED | cards).items()}
    deck = {f"cards.{card}.{field}": value for card, fields in cards.items() for field, value in fields.items()}
    if chance.random() < 0.15:
        deck[f"cards.{chance.choice(NUMBERS[:3])}.may_finish"] = False
    deck |= _counts(chance, keys, is_black)
    if chance.random() < 0.35:
        deck |= {"deck.flip": 2}
        deck |= _back(chance, Rules.from_keys(keys | deck | {"deck.copies": 1}).deck.sides[0], is_black)
    return deck
