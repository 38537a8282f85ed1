"""The balance report: a page that a designer can send to a publisher as it is.

Rules are played for it, and saved results are taken as they are.
"""

import html
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from unosim.errors import InputError, notify, quoted
from unosim.experiments.report_games import USUAL_GAMES, play_for_report
from unosim.experiments.runs import load
from unosim.reading import one_or_many
from unosim.reporting.blocks import Page
from unosim.reporting.page.html import as_html
from unosim.reporting.page.markdown import as_markdown
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike
from unosim.request.options import AnyPath, ClusterLike, Count, Players, SlotLike, read_players
from unosim.results.runs import Results, record_of
from unosim.rules.expression import parse_rules
from unosim.store import MANIFEST
from unosim.store.files import MARKUP_MARK, OutputFile, read_path, write_texts
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.added import ReportRun
from unosim.summaries.record import RunRecord
from unosim.wording.phrases import counts, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HTML, MARKDOWN = (".html", ".htm"), (".md", ".markdown")
MAX_STEM_BYTES = 200  # which leaves room for a figure's name
FIGURE_ENDING = re.compile(
    r"-(deck(-back)?|card-(worth|\d+)|(seat|player)-wins|seat-imbalance|penalty-(cards|seats)|big-hands|skill|combinations"
    r"|(strategies|(game|match)-length)(-by-players)?|change-in-(game|match)-(length|penalties|imbalance))\.svg"
)
"""A figure's file is named for its Markdown page, and ends in one of these ways."""
Subject: TypeAlias = RulesLike | Results

UNSET: dict[str, object] = {"strategy": DEFAULT_STRATEGY, "seating": "fixed", "seed": 0}
UNSET |= dict.fromkeys(("games", "seats", "handicap", "practised"))
"""These arguments say what to play, and have these values if they are not given."""


def page_file(out: object, overwrite: object) -> OutputFile:
    """Check where a page is to go, and each figure that it might bring, before anything is played for it."""
    path = read_path("out", out, "an `.html` or `.md` file")
    if path.suffix.lower() not in HTML + MARKDOWN:
        raise InputError(f"A report is written to an `.html` or `.md` file, like `report.html`, not {quoted(out)}.")
    page = OutputFile(path, overwrite)
    if len(os.fsencode(path.stem)) > MAX_STEM_BYTES:
        raise InputError(f"Cannot write {quoted(path)}: its name is too long.")
    for beside in sorted(path.parent.glob("*.svg")) if path.suffix.lower() in MARKDOWN else ():
        if beside.name.startswith(path.stem) and FIGURE_ENDING.fullmatch(beside.name, len(path.stem)):
            OutputFile(beside, overwrite)
    return page


class Report:
    """A finished report. It shows as a page in a notebook."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """The figures come by name, in the order of the page. Changing one does not change the report."""
        return {picture.name: picture.draw() for picture in self._page.pictures}

    def save(self, path: AnyPath, *, overwrite: bool = False) -> None:
        """Write one `.html` file, or an `.md` file with its figures beside it.

        A file that unosim did not write, or that was edited, is replaced only with `overwrite`.
        """
        page = page_file(path, overwrite)
        content = self._page.saved_as(page.path.name)
        is_html = page.path.suffix.lower() in HTML
        text, images = (as_html(content), {}) if is_html else as_markdown(content, page.path.stem)
        beside = {OutputFile(page.path.with_name(name), overwrite): svg for name, svg in images.items()}
        write_texts({page: text} | beside, MARKUP_MARK)

    def __repr__(self) -> str:
        return f"<Report on {quoted(self._page.title)}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and the notebook's apart. A link would load the notebook into it.
        page = html.escape(as_html(self._page, contents=False))
        style = "width:100%;height:45rem;border:0"
        return f'<iframe title="Balance report" sandbox="allow-scripts" srcdoc="{page}" style="{style}"></iframe>'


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
