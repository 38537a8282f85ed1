"""Opening a results folder, and going on with it from its manifest alone."""

from dataclasses import replace

from unosim.errors import InputError, notify, quoted
from unosim.experiments.playing import execute
from unosim.request.arguments import Progress, Request
from unosim.request.options import AnyPath, ClusterLike, Count
from unosim.request.plan import Plan
from unosim.results.runs import IN_FOLDERS, Results
from unosim.store.folder import UnfitFolder, plan_in, record_in


def load(folder: AnyPath) -> Results:
    """Open the results in a folder that `out` made, as the function that made them returned them.

    The run may be under way or have been interrupted: `.complete` tells.
    """
    record = record_in(folder)
    return _results_class(record.plan, folder)(record)


def resume(
    folder: AnyPath,
    *,
    games: Count | None = None,
    matches: Count | None = None,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    progress: Progress | None = None,
) -> Results:
    """Play what a folder still lacks, or up to a new total of `games` or `matches`. It needs no rule or script file."""
    plan = plan_in(folder)
    as_results = _results_class(plan, folder)
    if matches is not None and not plan.matches:
        raise InputError(f"{quoted(folder)} holds single games, so it takes `games` and not `matches`.")
    if plan.matches and games is not None and matches is None:
        notify(f"{quoted(folder)} holds whole matches, so `games` counts matches.")
        games, matches = None, games
    request = Request(locals() | {"out": folder}, plan.count)
    try:
        return as_results(execute(replace(plan, count=request.count), request))
    except UnfitFolder as refusal:
        raise InputError(refusal.cause) from None  # its advice is for the commands that have `overwrite`


def _results_class(plan: Plan, folder: AnyPath) -> type[Results]:
    if plan.command in IN_FOLDERS:
        return IN_FOLDERS[plan.command]
    raise InputError(f"{quoted(folder)} holds results of {quoted(plan.command)}, which this release does not have.")
