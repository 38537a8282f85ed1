import hashlib

import unosim
from unosim.release import ENGINE

EVERY_OPTION = (
    "official+stack-anything+stack.deflect=true+jump-in+sum-jump+seven-zero+wild-choices+same-number+finish-on-number"
    "+deck-112+deck.swap_hands=1+partners+misplay-fine+five-seconds+fines.advice=1+fines.false_uno=1"
    "+fines.wrong_card_after_draw=1"
)


def every_word():
    """Written out, so that a change to a built-in script or a new word leaves the signature alone."""
    cards = "bluff same_symbol most_points linked pair scarce_symbol"
    colours = (
        "same_colour longest_colour shortest_colour next_lacks next_holds next_unlikely scarce_colour partner_colour"
    )
    seats = "opponent partner next previous fewest_cards most_cards coin unseen suspect cleared"

    def lines(words):
        return [f"avoid {word} if chance < {100 - 6 * place}" for place, word in enumerate(words.split())]

    slips = "missed_uno overlook_uno false_uno wrong_card_after_draw misplay slow_play false_jump advice"
    return unosim.Strategy(
        "every word",
        play=["hold black if hand > fewest_hand and chance < 20", *lines(f"{cards} {colours}")],
        name_colour=lines(colours),
        challenge=lines(seats),
        target=lines(seats),
        give=lines(cards),
        wild=[],
        slips=dict.fromkeys(slips.split(), 0.02),
    )


def test_the_signature_stands_for_the_games_that_the_engine_deals():
    """If a change is meant to deal other games, put the new value in release.py."""
    rules = ["tang", "official", "official+last-place+draw-to-match+no-bluffing", "draw.empty_stock=void", EVERY_OPTION]
    seats = [every_word(), "casual", "random", "casual"]
    runs = [
        unosim.simulate(rules, players=[2, 4, 10], games=500),
        unosim.simulate(rules, seats=seats, seating="shuffle", games=500),
        unosim.match([*rules, "match.format=chips+reseat+match.dealer=random"], seats=seats, matches=50),
    ]
    digest = hashlib.sha256()
    for results in runs:
        for tally in results._tallies.values():
            for column in ("turns", "cards_played", "penalty_cards", "points", "wins_by_player", "void"):
                digest.update(repr(tally.by_batch(column).tolist()).encode())
    assert digest.hexdigest()[:16] == ENGINE
