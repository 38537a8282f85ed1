"""The sums that a hand can make, by trying them all."""

from collections import Counter


def _ways_to_add_up(cards, total):
    """Each distinct choice from [(card, copies)] that makes the total."""
    if total == 0:
        yield ()
    elif cards:
        (card, copies), value = cards[0], int(cards[0][0].symbol)
        for used in range(min(copies, total // value) + 1):
            for rest in _ways_to_add_up(cards[1:], total - used * value):
                yield (card,) * used + rest


def usable(rules, hand, top):
    any_colour = rules["jump.sum"] == "any-colour"
    return Counter(
        {card: n for card, n in hand.items() if card.is_number and (any_colour or card.colour == top.colour)}
    )


def longest_sums(rules, hand, top):
    """The distinct legal sums with the most cards, each as a sorted tuple."""
    cards = usable(rules, hand, top)
    zeros = tuple(card for card in cards.elements() if card.symbol == "0")
    others = [(card, copies) for card, copies in cards.items() if card.symbol != "0"]
    sums = [tuple(sorted(zeros + way)) for way in _ways_to_add_up(others, int(top.symbol))]
    fewest = max(2, hand.total() if rules["jump.sum_only_to_win"] else 0, *map(len, sums))
    return [way for way in sums if len(way) >= fewest]


def is_sum(rules, hand, top, cards):
    return (
        len(cards) >= 2
        and Counter(cards) <= usable(rules, hand, top)
        and sum(int(card.symbol) for card in cards) == int(top.symbol)
        and (len(cards) == hand.total() or not rules["jump.sum_only_to_win"])
    )
