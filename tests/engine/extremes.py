"""Jobs at the edges of what the rules allow."""

from tests.engine.random_jobs import careless, job_of
from unosim.strategy.script import Strategy

NO_CARDS = ("zero", "number", "skip", "reverse", "draw2", "wild", "wild4")


def deck_of_only(**copies):
    """Keys for one colour, numbers up to 1, and no cards but these."""
    keys = dict.fromkeys(NO_CARDS, 0) | {"colours": 1, "highest_number": 1} | copies
    return "+".join(f"deck.{name}={value}" for name, value in keys.items())


BOTH_PILES_EMPTY = job_of("tang+deal.cards=10+deck.wild=0+deck.wild4=1+draw-to-match+limits.turns=150", "random", 10)
NO_LAST_CARD = job_of(
    f"tang+finish-on-number+jump-in+{deck_of_only(zero=1, skip=4, draw2=3, wild=3)}+deal.cards=2+limits.turns=200",
    "random",
    3,
)
ONE_CARD_BY_THE_HUNDRED = job_of(
    f"tang+{deck_of_only(zero=490, shuffle_hands=5, swap_hands=5)}+seven-zero+deal.cards=20+fines.advice=100"
    "+limits.turns=60",
    [careless(1, "advice"), "random"],
)
LONGEST_SUMS = job_of(f"tang+sum-jump+{deck_of_only(zero=485, number=15)}+deal.cards=249", "casual", 2)
LONGEST_RUNS = job_of(f"tang+same-number+{deck_of_only(colours=4, zero=124, wild=4)}+deal.cards=249", "casual", 2)
HUGE_PENALTY = job_of(
    f"tang+challenge+five-seconds+{deck_of_only(wild4=30)}+cards.wild4.amount=100+limits.turns=700",
    careless(1, "slow_play", answer=["hold any if pending > 65600"], challenge=[]),
    3,
)
FINES_FEED_JUMPS = job_of(
    f"tang+jump.identical=true+fines.false_jump=1+{deck_of_only(number=30)}", careless(1, "false_jump"), 2
)
MOST_POINTS = job_of(
    f"tang+{deck_of_only(skip=500)}+deal.cards=249+score.action=10000+match.format=chips+match.games=1000",
    "casual",
    2,
    matches=True,
)
LONGEST_SCRIPTS = job_of(
    "tang+jump-in+challenge+wild-choices+deal.cards=3+limits.turns=50",
    [
        Strategy(
            f"long {player}",
            **{
                decision: [f"prefer any if {' and '.join([f'hand > {player}'] * size)}" for size in [1] * 255 + [16]]
                for decision in ("play", "give", "name_colour", "challenge", "target", "wild")
            },
        )
        for player in range(10)
    ],
)


def defining(rules, copies, cards, **keys):
    """These rules, with so many copies of each of these new cards, given by their fields."""
    return {"extends": rules, "cards": cards, "deck": dict.fromkeys(cards, copies), **keys}


def studied(rules, strategies, players):
    return job_of(rules, strategies, players, drama=True, worth=True)


def _kinds(count, prefix="card"):
    effects = (["skip"], [], ["penalty 1"], ["next draws 1"], ["give 1 to chosen"], ["flip"], ["self discards 1 any"])
    return {f"{prefix}{number}": {"does": effects[number % len(effects)]} for number in range(count)}


def _with_kinds(count):
    """One colour, so that each kind is an id of its own."""
    return studied(defining(f"tang+jump-in+{deck_of_only()}+limits.turns=100", 2, _kinds(count)), "expert", 4)


LAST_OF_THE_SMALL_BUILD, FIRST_OF_THE_LARGE_BUILD = _with_kinds(63), _with_kinds(64)
MOST_IDS = studied(
    defining(
        f"tang+jump-in+{deck_of_only()}+limits.turns=100+deal.cards=20",
        4,
        _kinds(120),
        **{f"cards.{card}": fields for card, fields in _kinds(120, "rear").items()},
        back=dict.fromkeys(_kinds(120, "rear"), 4),
    ),
    "expert",
    10,
)
MOST_KINDS_IN_SIX_COLOURS = studied(
    defining(
        "official+jump-in+jump.sum=any-colour+same-number+deck.colours=6+deck.wild=0+deck.wild4=0+limits.turns=100",
        1,
        _kinds(7),
    ),
    "expert",
    5,
)
TWO_SIDES_OF_500 = studied(
    {
        "extends": f"tang+{deck_of_only(zero=400, flip=100)}+deal.cards=249+limits.turns=12",
        "back": {"wild": 300, "flip": 200},
    },
    "random",
    2,
)
ALL_BLACK_IN_SIX_COLOURS = studied(
    f"all-wild+{deck_of_only(colours=6, wild=20, roulette=4, wild_draw_colour=4)}+limits.turns=100", "expert", 4
)
COLOURS_WITHOUT_CARDS = studied(
    f"official+{deck_of_only(colours=4, wild=6, roulette=3)}+deck.green.number=20+deal.cards=4+limits.turns=100",
    "random",
    3,
)
_BIGGEST_EFFECTS = {
    "flood": {"does": ["reflect", "all draw 100", "skip 100", "give 100 to others", "shuffle hands"]},
    "ebb": {"does": [*["others discard 100 any", "all draw until black", "skip 100"] * 2, "reverse", "penalty 100"]},
    "leap": {"black": True, "does": ["skip 100"] * 8},
}
BIGGEST_EFFECTS = studied(
    defining(f"tang+last-place+{deck_of_only(number=200)}+limits.turns=25", 100, _BIGGEST_EFFECTS), "random", 7
)
EXTREME_DECKS = {
    "63 kinds": LAST_OF_THE_SMALL_BUILD,
    "64 kinds": FIRST_OF_THE_LARGE_BUILD,
    "120 ids a side": MOST_IDS,
    "120 kinds in six colours": MOST_KINDS_IN_SIX_COLOURS,
    "two sides of 500": TWO_SIDES_OF_500,
    "all black": ALL_BLACK_IN_SIX_COLOURS,
    "colours without cards": COLOURS_WITHOUT_CARDS,
    "biggest effects": BIGGEST_EFFECTS,
}

EXTREME_GAMES = [
    *EXTREME_DECKS.values(),
    BOTH_PILES_EMPTY,
    NO_LAST_CARD,
    ONE_CARD_BY_THE_HUNDRED,
    LONGEST_SUMS,
    LONGEST_RUNS,
    HUGE_PENALTY,
    FINES_FEED_JUMPS,
    LONGEST_SCRIPTS,
]
