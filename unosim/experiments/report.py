"""What does a balance report rest on? Rules are played for it, and saved results are taken as they are."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from unosim.errors import InputError
from unosim.experiments.load import load
from unosim.experiments.playing.execution import Setup
from unosim.experiments.report_games import play_with_side_jobs, with_cards_counted
from unosim.request.jobs import read_lineups, seat_jobs
from unosim.request.options import USUAL_MARGIN, read_games, read_margin, read_slot
from unosim.request.plan import Plan
from unosim.results.classes import Results, record_of
from unosim.rules.expression import DEFAULT_BASE, parse_rules
from unosim.rules.parts import RulesLike
from unosim.stats.slot import Slot
from unosim.store.files import MANIFEST
from unosim.strategy.script import DEFAULT_STRATEGY
from unosim.summaries.record import RunRecord
from unosim.summaries.report import ReportRun, subject_of

Subject: TypeAlias = RulesLike | Results

USUAL_GAMES = 500_000
UNSET: dict[str, object] = {"strategy": DEFAULT_STRATEGY, "seating": "fixed", "seed": 0}
UNSET |= dict.fromkeys(("players", "games", "seats", "handicap"))


def play_or_load(subjects: Sequence[Any], slot: Any, margin: Any, setup: Setup, **play: Any) -> ReportRun:
    """`play` holds the options of `UNSET`, which say what to play."""
    slot, margin = read_slot(slot), None if margin is None else read_margin(margin)
    if saved := [subject for subject in subjects if isinstance(subject, Results) or _is_folder(subject)]:
        if len(subjects) > 1:
            raise InputError("A report is on rule sets, or on one set of saved results. Give the results on their own.")
        record = record_of(saved[0] if isinstance(saved[0], Results) else load(saved[0]))
        if given := [name for name, unset in UNSET.items() if str(play[name]) != str(unset)]:
            raise InputError(f"A report on saved results plays nothing, so `{given[0]}` cannot be given with them.")
        return _of_saved(record, slot, margin)

    games = None if play["games"] is None else read_games(play["games"])
    first = parse_rules(subjects[0] if subjects else DEFAULT_BASE)
    rule_sets = {rules.name: rules for rules in (first, *(parse_rules(other, on=first) for other in subjects[1:]))}
    lineups = read_lineups(play["players"], play["strategy"], play["seats"], play["seating"], play["handicap"])
    jobs = seat_jobs(list(rule_sets.values()), lineups, play["seed"], drama=True)
    plan = Plan("run", with_cards_counted(jobs), games or USUAL_GAMES, slot)
    subject = subject_of(list(dict.fromkeys(job.rule_set.name for job in jobs)))
    about = next(job for job in plan.jobs if job.rule_set.name == subject)
    tallies, evened = play_with_side_jobs(plan, about, bool(games), setup)
    record = RunRecord(plan, {job: tallies.pop(job) for job in plan.jobs})
    return ReportRun(record, read_margin(USUAL_MARGIN) if margin is None else margin, tallies, games, evened)


def _of_saved(record: RunRecord, slot: Slot | None, margin: float | None) -> ReportRun:
    """The tallies do not depend on the slot or the margin, so either can be given anew."""
    plan = record.plan
    if plan.command == "tournament" and (slot, margin) != (None, None):
        raise InputError("A tournament's report only ranks strategies, so it takes no `slot` or `margin`.")
    has_margin = plan.command in ("compare", "sweep")
    if margin is None:
        margin = plan.details.margin if has_margin else read_margin(USUAL_MARGIN)
    details = replace(plan.details, margin=margin) if has_margin else plan.details
    return ReportRun(replace(record, plan=replace(plan, slot=slot or plan.slot, details=details)), margin)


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
