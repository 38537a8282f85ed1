"""Going on with a results folder, from its manifest alone."""

import os
from dataclasses import replace
from typing import Any

from unosim.errors import InputError, notify, quoted
from unosim.experiments.load import plan_in, results_class
from unosim.experiments.playing.execution import Progress, Setup, execute
from unosim.request.options import Count, read_count
from unosim.results.classes import Results
from unosim.store.destination import UnfitFolder


def resume(
    folder: str | os.PathLike[str],
    *,
    games: Count | None = None,
    matches: Count | None = None,
    threads: Count | None = None,
    cluster: Any = None,
    progress: Progress | None = None,
) -> Results:
    """Play what a folder still lacks, or up to a new total of `games` or `matches`. It needs no rule or script file."""
    plan = plan_in(folder)
    as_results = results_class(plan, folder)
    if matches is not None and not plan.matches:
        raise InputError(f"{quoted(folder)} holds single games, so it takes `games` and not `matches`.")
    if plan.matches and games is not None and matches is None:
        notify(f"{quoted(folder)} holds whole matches, so `games` counts matches.")
        games, matches = None, games
    plan = replace(plan, count=read_count(games, matches, plan.saves_games, plan.count))
    try:
        return as_results(execute(plan, Setup(threads, cluster, folder, progress=progress)))
    except UnfitFolder as refusal:
        raise InputError(refusal.cause) from None  # its advice is for the commands that have `overwrite`
