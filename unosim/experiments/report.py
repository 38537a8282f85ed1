"""What does a balance report rest on? Rules are played for it, and saved results are taken as they are."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from unosim.errors import InputError, notify, quoted
from unosim.experiments.report_games import USUAL_GAMES, play_for_report
from unosim.reading import one_or_many
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike
from unosim.request.options import AnyPath, ClusterLike, Count, Players, SlotLike, read_players
from unosim.results.base import record_of
from unosim.results.report import Report, page_file
from unosim.results.runs import Results
from unosim.rules.expression import parse_rules
from unosim.store import MANIFEST
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.added import ReportRun
from unosim.summaries.record import RunRecord
from unosim.wording.phrases import counts, listed

Subject: TypeAlias = RulesLike | Results

UNSET: dict[str, object] = {"strategy": DEFAULT_STRATEGY, "seating": "fixed", "seed": 0}
UNSET |= dict.fromkeys(("games", "seats", "handicap", "practised"))
"""These arguments say what to play, and have these values if they are not given."""


def report(
    *rules: Subject | Iterable[Subject],
    out: AnyPath | None = None,
    title: str | None = None,
    practised: bool | None = None,
    players: Players | None = None,
    games: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    margin: float | str | None = None,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Play `rules` and report on them, or report on a results folder or on results, which plays nothing.

    Later rule sets are compared with the first, and one like `+stacking` is applied to it. `out` is a file to save to.
    The `title` is by default the rule file's description, or else the expression. `practised` says whether `learned`
    plays too, which by default it does from 20,000 `games` on. Of saved results, `players` picks the counts to show.
    """
    arguments = locals()
    subjects = [subject for given in rules for subject in one_or_many(given)]
    if rules and not subjects:
        raise InputError("The list of rules is empty.")
    if out is not None:
        page_file(out, overwrite)
    if title is not None and not (isinstance(title, str) and title.strip()):
        raise InputError(f"`title` must be some text, not {quoted(repr(title))}.")
    if any(isinstance(subject, Results) or _is_folder(subject) for subject in subjects):
        run = _of_saved(subjects, arguments)
    else:
        run = play_for_report(subjects, arguments)

    from unosim.reporting.page.contents import page_for  # late, so that a refusal does not wait for matplotlib

    made = Report(page_for(run, title))
    if out is not None:
        made.save(out, overwrite=overwrite)
    if progress and run.saved:
        progress(run.record.played, run.record.played)
    return made


def _of_saved(subjects: Sequence[Any], arguments: Mapping[str, Any]) -> ReportRun:
    """The tallies do not depend on the slot or the margin, so either can be given anew."""
    from unosim.experiments.folders import load  # late, like all that needs pyarrow

    if len(subjects) > 1:
        raise InputError("A report is on rule sets, or on one set of saved results. Give the results on their own.")
    if given := [name for name, unset in UNSET.items() if str(arguments[name]) != str(unset)]:
        raise InputError(f"A report on saved results plays nothing, so `{given[0]}` cannot be given with them.")
    request = Request(arguments, USUAL_GAMES)
    if request.progress:
        request.progress(0, 1)  # a large folder takes seconds to read
    record = record_of(subjects[0] if isinstance(subjects[0], Results) else load(subjects[0]))
    saved = record.plan
    if arguments["players"] is not None:
        record = _at_counts(record, read_players(arguments["players"]))
    plan = record.plan
    slot, has_margin = request.slot, plan.command in ("compare", "sweep")
    if plan.command == "tournament" and (slot, arguments["margin"]) != (None, None):
        raise InputError("A tournament's report only ranks strategies, so it takes no `slot` or `margin`.")
    margin = plan.details.margin if has_margin and arguments["margin"] is None else request.margin
    details = replace(plan.details, margin=margin) if has_margin else plan.details
    shown = replace(record, plan=replace(plan, slot=slot or plan.slot, details=details))
    run = ReportRun(shown, request, margin, saved=saved)
    return run if isinstance(subjects[0], Results) else replace(run, folder=os.fsdecode(subjects[0]))


def _at_counts(record: RunRecord, players: Sequence[int]) -> RunRecord:
    """Keep these player counts, as if no others had been played."""
    held = {job.players for job in record.tallies}
    tallies = {job: tally for job, tally in record.tallies.items() if job.players in players}
    if missing := set(players) - held:
        lack = f"These results have {counts(held, 'and')} players, and nothing with {counts(missing)}."
        if not tallies:
            raise InputError(lack)
        notify(lack)
    if gone := {job.rule_set.name for job in record.tallies} - {job.rule_set.name for job in tallies}:
        notify(f"With {counts(players)} players these results have nothing on {listed(map(quoted, sorted(gone)))}.")
    return RunRecord(replace(record.plan, jobs=tuple(tallies)), tallies)


def _is_folder(subject: object) -> bool:
    """A folder that merely shares its name with some rules, like `official`, does not hide them."""
    if not isinstance(subject, str | os.PathLike) or not str(subject).strip():
        return False
    path = os.path.expanduser(subject)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if os.path.lexists(Path(path, MANIFEST)):
        return True
    try:
        parse_rules(subject)
    except InputError:
        return os.path.isdir(path) or (os.sep in path and not re.search(r"[+=]|\.toml", path))  # noqa: PTH112
    return False
