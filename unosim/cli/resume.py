"""`unosim resume`."""

from typing import Any

import click

from unosim.cli.options import given, options
from unosim.cli.output import show_results
from unosim.cli.progress import showing_progress


@click.command()
@click.argument("folder")
@options("games", games="A new total for each rule set and player count.  [default: the folder's]")
@options("matches", "format", "threads", "cluster", matches="The same, for a folder of whole matches.")
def resume(folder: str, format: str, **arguments: Any) -> None:
    """Go on with a results folder, or add games to it.

    FOLDER is one that --out made. No rule file or script is needed.
    """
    from unosim.experiments.load import plan_in
    from unosim.experiments.resume import resume
    from unosim.reporting.terminal.comparison import comparison_blocks
    from unosim.reporting.terminal.removals import removal_blocks
    from unosim.reporting.terminal.run import run_blocks
    from unosim.reporting.terminal.sweep import sweep_blocks
    from unosim.reporting.terminal.tournament import tournament_blocks
    from unosim.reporting.terminal.worth import worth_blocks

    plan = plan_in(folder)
    with showing_progress(plan.things) as progress:
        results = resume(folder, progress=progress, **given(arguments))
    blocks = {
        "compare": removal_blocks if plan.removals else comparison_blocks,
        "sweep": sweep_blocks,
        "tournament": tournament_blocks,
        "worth": worth_blocks,
    }
    show_results(format, results, blocks.get(plan.command, run_blocks))
