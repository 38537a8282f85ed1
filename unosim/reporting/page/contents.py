"""Which sections a report has, and in what order. The reader's own question comes first."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeAlias

from unosim.reporting.blocks import Block, Blocks, Caution, Heading, Note, Page, Points, folded, has_content, is_shown
from unosim.reporting.report_data import ReportData, described_file
from unosim.reporting.samples import bias_caution, fixed_seats, not_complete, samples_of
from unosim.reporting.topics import (
    appendix,
    cards,
    changes,
    drama,
    evenings,
    fairness,
    length,
    new_cards,
    penalties,
    skill,
    strategies,
    verdict,
)
from unosim.strategy.lineup import Lineup
from unosim.summaries.added import ReportRun
from unosim.summaries.commands import is_complete
from unosim.summaries.record import RunRecord
from unosim.wording.phrases import a_slot, brief, capital, counts, listed, many, named

Sections: TypeAlias = dict[str, Iterable[Block]]
"""Sections go by their titles. One with nothing to show is left out."""

MAX_FINDINGS = 4
VERDICT, CHANGED, CHANGES, CARDS = "The verdict", "What it changes", "What each change does", "The cards"
TOPICS = {
    "Length": length,
    "Fairness": fairness,
    "Is it exciting?": drama,
    CARDS: cards,
    "Penalty cards": penalties,
    "Luck and skill": skill,
}
"""Each has a `section` of this title, and a `finding` for the top of the page."""


def page_for(run: ReportRun, title: str | None = None) -> Page:
    record, plan = run.record, run.record.plan
    complete = bool(run.sides) or is_complete(record)
    if plan.command == "tournament":
        (subject, sections), against = _tournament(record), ""
        heading = title or described_file(plan.jobs[0].rule_set)[1]
    else:
        data = ReportData(run, title)
        (subject, sections), heading = (_many if data.is_many else _rule_sets)(data), data.title
        seats = map(Note if plan.matches else Caution, fixed_seats(data.subject.job, named))
        sections[VERDICT] = _with_warning(sections[VERDICT], seats)
        leads = plan.removals or any(sample.bias for sample in data.subject.main.values())
        home = next(iter(sections)) if leads else VERDICT if data.is_many else CHANGED
        sections[home] = _with_warning(sections[home], [bias_caution(data.samples)])
        against = f"compared with {data.baseline.label}" if data.is_pair else ""
        if data.subject.own_cards and not data.is_many:
            subject = "" if data.is_pair else f"Based on {data.subject.rule_set.base}"
        elif not heading and not data.is_many and (lineup := data.subject.job.lineup).names:
            heading, subject = f"A table of {listed(map(brief, _who(lineup)))}", f"Playing {subject}"

    def again(out: str) -> Block:
        return next(folded("Making this report again", appendix.how_to_reproduce(run, title, complete, out)))

    sections["Appendix"] = chain(sections["Appendix"], [again("report.html")])
    if not complete:
        first = next(iter(sections))
        sections[first] = [Caution(not_complete(record)), *sections[first]]
    shown = {name: list(filter(has_content, blocks)) for name, blocks in sections.items()}
    filled = {name: blocks for name, blocks in shown.items() if any(map(is_shown, blocks))}
    about = f"{subject}, {against}" if heading and subject and against else capital(against) or (heading and subject)
    return Page(heading or subject, _subtitle(record, about), filled, again)


def _who(lineup: Lineup) -> list[str]:
    """A player who was given no name goes by its strategy."""
    return [it.name if name.isdigit() else name for name, it in zip(lineup.names, lineup.strategies, strict=True)]


def _with_warning(section: Iterable[Block], warning: Iterable[Block]) -> list[Block]:
    """Put a warning right under a section's opening sentence."""
    blocks = list(filter(has_content, section))
    return [*blocks[:1], *warning, *blocks[1:]]


def _subtitle(record: RunRecord, subject: str) -> str:
    plan = record.plan
    played = many(record.played, f"simulated {plan.jobs[0].thing}", f"simulated {plan.things}")
    seated = f"with {counts({job.players for job in plan.jobs}, 'and')} players"
    slot = f", for {a_slot(plan.slot)}" if plan.slot else ""
    return ". ".join(filter(None, [subject, f"{played}, {seated}{slot}"]))


def _rule_sets(data: ReportData) -> tuple[str, Sections]:
    found = data.compared(data.samples)
    findings = {
        "No winner": evenings.finding(data),
        f"Against {named(brief(data.baseline.label))}": changes.finding(data, found),
        **{label: topic.finding(data) for label, topic in TOPICS.items()},
    }
    chances = list(fairness.named_players(data))
    judged = list(verdict.section(data, leads=not chances))
    if points := Points(findings.items()).points[:MAX_FINDINGS]:
        judged += [Heading("Main findings"), Points(points)]
    judged += verdict.how_judged(data)
    sections: Sections = {
        VERDICT: chain(chances, [Heading("The game itself")] if chances else [], judged, _left_out(data)),
        CHANGED: changes.section(data, found),
        **{name: topic.section(data) for name, topic in TOPICS.items()},
        **_ending(data, changes.full_tables(found, data.subject.thing)),
    }
    if data.is_worth:
        sections = {CARDS: sections.pop(CARDS), **sections}
    if own := data.subject.own_cards:
        sections = {f"The new card{'s' if len(own) > 1 else ''}": new_cards.section(data, found), **sections}
    return data.subject.name, sections


def _many(data: ReportData) -> tuple[str, Sections]:
    """Lead with one table of all the rule sets, and fold what is told of only one."""
    subject, topics = data.subject, {name: topic.section(data) for name, topic in TOPICS.items()}
    found, sections, largest = {} if data.is_sweep else data.compared(data.samples), Sections(), ""
    if data.is_sweep:
        title = f"{many(len(data.plan.sweep.combinations), 'variant')} of {data.plan.sweep.base}"
        largest, sections[CHANGES] = changes.effects_section(data)
    elif data.plan.removals:
        title = f"{subject.name} without each of its cards"
        sections[CHANGES] = changes.section(data, found)
    elif data.has_baseline:
        title, largest = f"{subject.name} and {len(data.others):,} other rule sets", changes.finding(data, found)
        sections[CHANGES] = folded("The changes, ranked", changes.section(data, found))
    else:
        title = f"{len(data.names):,} rule sets"
    table = {VERDICT: chain(changes.overview(data, found, largest), _left_out(data))}
    sections = sections | table if data.plan.removals else table | sections
    about = [Note(f"For {named(subject.label)}, unless other rules are named.")] if data.others else []
    if data.is_worth:
        sections = {CARDS: [*about, *topics.pop(CARDS)], **sections}
    sections["The base in detail" if data.has_baseline else "The first in detail"] = [
        *about,
        *fairness.named_players(data),
        *folded("The verdict at each player count", verdict.section(data, leads=False)),
        *(block for name, section in topics.items() for block in folded(name, section)),
    ]
    ending = _ending(data, changes.full_tables(found if data.in_full == data.variants else {}, subject.thing))
    summaries = {"Bad evenings": "The records", "What was tested": "The rules, the players and the pace"}
    return title, sections | ending | {name: folded(summary, ending[name]) for name, summary in summaries.items()}


def _ending(data: ReportData, tables: Iterable[Block]) -> Sections:
    in_full = folded("The full tables", chain(appendix.full_tables(data), tables))
    return {
        "Bad evenings": evenings.section(data),
        "What was tested": appendix.what_was_tested(data),
        "Appendix": chain(in_full, folded("Methods", appendix.methods(data))),
    }


def _tournament(record: RunRecord) -> tuple[str, Sections]:
    standings, jobs, rule_set = strategies.Standings(record), record.plan.jobs, record.plan.jobs[0].rule_set
    warning = [bias_caution(samples_of(record))]
    methods = [(label, appendix.METHODS[label]) for label in (appendix.MARGINS, appendix.DUELS)]
    return f"{many(len(standings.names), 'strategy', 'strategies')} under {rule_set.name}", {
        "Which strategy wins": _with_warning(strategies.section(standings), warning),
        "What was tested": [
            appendix.descriptions([rule_set]),
            appendix.strategies(script for job in jobs for script in job.lineup.strategies),
            *appendix.rules(rule_set, rule_set.name),
            *appendix.rule_files([rule_set]),
        ],
        "Appendix": folded("Methods", [Points(methods)]),
    }


def _left_out(data: ReportData) -> Blocks:
    if data.is_saved:
        job = data.subject.job
        missing = ["single games" if job.matches else "whole matches", "luck and skill", "other players"]
        missing += [] if job.drama else ["comebacks and close finishes"]
        missing += [] if job.worth else ["what the cards are worth"]
        yield Note(f"This report shows saved results, which hold nothing on {listed(missing, 'or')}.")
