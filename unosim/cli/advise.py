"""`unosim advise`."""

from typing import Any

import click

from unosim.cli.options import given, options
from unosim.cli.output import show_results
from unosim.cli.progress import showing_progress
from unosim.rules.expression import DEFAULT_BASE


@click.command()
@click.argument("rules", nargs=-1)
@click.option("--hand", metavar="CARDS", multiple=True, help='Your cards, like "red 5, B7, green skip, +4".')
@click.option("--top", metavar="CARD", help="The top of the discards. Without it, the hand is one just dealt.")
@click.option("--others", metavar="SIZES", help="The other hands' sizes, from the next seat on, like 2,6,4.")
@click.option("--colour", "--color", metavar="COLOUR", help="The colour named for a black top card.")
@click.option("--pending", metavar="N", help="The penalty that you face, last added to by the previous seat.")
@click.option(
    "--previous-colour", "--previous-color", metavar="COLOUR", help="The colour that +4 was laid on, for a challenge."
)
@click.option("--gone", metavar="CARDS", multiple=True, help="Cards that you know to lie in the discards.")
@click.option("--lacks", metavar="N=COLOUR", multiple=True, help="That seat of --others holds none, like 1=blue.")
@click.option("--strategy", metavar="NAME", help="How you play after the move.  [default: expert]")
@click.option("--field", metavar="NAME", help="How the others play, and who plays a replay.  [default: casual]")
@click.option("--game", metavar="I", help="Take the position from this game of a run.  [default: 0]")
@click.option("--turn", metavar="N", help="The turn of that game, as `unosim replay` numbers them.")
@options(
    *("players", "seats", "seating", "handicap", "games", "seed", "format", "threads"),
    players="The player count of a replay, or for a hand just dealt.  [default: 4]",
    seats="The players of a replay, like mia=novice,expert,casual.",
    games="Games to play on for each move.  [default: 200k]",
)
def advise(rules: tuple[str, ...], format: str, **arguments: Any) -> None:
    """What should I play here, and what are my chances?

    \b
    Type a position, or pick one from a replay:
      unosim advise official --hand "red 5, blue 7, wild4" --top "red 7" --others 1
      unosim advise official --game 17 --players 4 --turn 30
    """
    from unosim.advice import advise
    from unosim.advice.terminal import advice_blocks

    with showing_progress() as progress:
        advice = advise(" ".join(rules) or DEFAULT_BASE, progress=progress, **given(arguments))
    show_results(format, advice, advice_blocks)
