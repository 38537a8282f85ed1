"""`unosim sweep`."""

from typing import Any

import click

from unosim.cli.options import EXECUTION, LINEUP, MATCHES_HELP, given, one_base, options
from unosim.cli.output import show
from unosim.cli.progress import showing_progress


@click.command()
@click.argument("rules", nargs=-1, metavar="[RULES]")
@click.option("--toggle", metavar="NAME,NAME", multiple=True, help="House rules or files, each played off and on.")
@click.option("--vary", metavar="KEY=A,B", multiple=True, help="A key and its values. Give it once for each key.")
@click.option("--effects", is_flag=True, help="Show what each change does, and which interact.")
@click.option(
    "--metric",
    metavar="NAME,NAME",
    multiple=True,
    help="The figures to show, ranked by the first, like win_rate_by_player:mia.  [default: minutes_p50,minutes_p90]",
)
@click.option("--best", metavar="N", help="Show only the N best combinations, or with --effects the N best changes.")
@options("players", "games", games="Games for each rule set and player count, like 1e6 or 500k.  [default: 1e5]")
@options("matches", *LINEUP, "seed", "slot", "drama", "margin", "precision", matches=MATCHES_HELP)
@options("format", *EXECUTION, "save-games")
def sweep(rules: tuple[str, ...], effects: bool, format: str, **arguments: Any) -> None:
    """What does every combination do, and which rules interact?

    The changes are made to RULES, by default tang.

    \b
      unosim sweep official --vary deal.cards=5,7,9 --players 4
      unosim sweep official --toggle stacking,jump-in,seven-zero --effects
    """
    from unosim.experiments.sweep import sweep
    from unosim.reporting.terminal.sweep import effects_blocks, sweep_blocks
    from unosim.results.classes import record_of, view_of
    from unosim.summaries.commands import summary_rows
    from unosim.summaries.sweeps import effect_rows

    bases = one_base(rules, [*arguments["toggle"], *arguments["vary"]], "A sweep")
    with showing_progress("games" if arguments["matches"] is None else "matches") as progress:
        results = sweep(*bases, progress=progress, **given(arguments))
    run, view = record_of(results), view_of(results)
    if effects:
        show(format, effect_rows(run), effects_blocks(run, view))
    else:
        show(format, summary_rows(run), sweep_blocks(run, view))
