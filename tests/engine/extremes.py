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
    f"tang+challenge+five-seconds+{deck_of_only(wild4=30)}+limits.turns=16500",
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
                decision: [f"prefer any if {' and '.join([f'hand > {player}'] * 16)}"] * 256
                for decision in ("play", "give", "name_colour", "challenge", "target", "wild")
            },
        )
        for player in range(10)
    ],
)

EXTREME_GAMES = [
    BOTH_PILES_EMPTY,
    NO_LAST_CARD,
    ONE_CARD_BY_THE_HUNDRED,
    LONGEST_SUMS,
    LONGEST_RUNS,
    HUGE_PENALTY,
    FINES_FEED_JUMPS,
    LONGEST_SCRIPTS,
]
