"""All that a report shows, sorted for its sections: by rule set, then by player count."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from unosim.reporting.blocks import Blocks
from unosim.reporting.samples import AT_A_GLANCE, PageSample, Sample, Samples, by_rule_set, with_wins
from unosim.reporting.tables import Column, tabulate
from unosim.reporting.topics.ranking import Changes
from unosim.rules.expression import RuleSet, extended_by, own_cards
from unosim.rules.keys import known_key
from unosim.rules.parts import is_built_in
from unosim.run.tally import Tally
from unosim.stats.intervals import Estimate
from unosim.summaries.contrasts import compare_tallies
from unosim.summaries.practised import among_learned, practised_tables, with_forced_play
from unosim.summaries.record import RunRecord
from unosim.summaries.report import (
    ReportRun,
    classic_job,
    duel_jobs,
    learned_duels,
    match_job,
    practice_duel,
    seats_are_players,
    shuffled_job,
    subject_of,
    table_jobs,
)
from unosim.summaries.sweeps import sweep_base, sweep_combinations, sweep_grid
from unosim.summaries.tournaments import duel_figures
from unosim.wording.labels import worth_names
from unosim.wording.phrases import capital, in_words, listed, named, nearest_count

MIN_SAMPLE = 100  # games or matches; a side figure from fewer is only noise
MAX_IN_FULL = 10  # rule sets that each get their own tables and replays
MAX_TESTED_IN_FULL = 1000  # jobs of a sweep; every figure of more would fill the memory
MAX_LABEL = 40  # characters of a title that can stand for its rules in a sentence


def described_file(rule_set: RuleSet) -> tuple[str, str]:
    """Return the last of the user's files that has a description, and that. Both are empty if there is none."""
    return next((described for described in reversed(rule_set.descriptions) if not is_built_in(described[0])), ("", ""))


class Variant:
    """One rule set of a report, with all that was played under it."""

    def __init__(self, samples: Sequence[Sample], sides: RunRecord | None = None) -> None:
        first = samples[0]
        self.job, self.thing, self.things, self.in_teams = first.job, first.thing, first.things, first.in_teams
        self.rule_set, self.name = self.job.rule_set, self.job.rule_set.name
        self.own_cards = own_cards(self.rule_set)
        self.label = self.name
        """Sentences call it by this."""
        self.count, self.won = sum(sample.count for sample in samples), sum(sample.won for sample in samples)
        self.main = {sample.players: sample for sample in samples}
        """This is what was asked for, which is either `games` or `matches`."""
        self.games, self.matches = ({}, self.main) if self.job.matches else (self.main, {})
        self.tables: dict[str, dict[int, Sample]] = {}
        """These are the same games with every player of another kind."""
        self.duels: dict[tuple[str, str], dict[int, dict[str, Estimate]]] = {}
        """These are the tournament figures of one kind of player among another."""
        self.practised: Sample | None = None
        """This is a table of `learned`, at one player count."""
        self.forced: Sample | None = None
        """This is the same with `forced-play`, if drawing on purpose makes its games long."""
        self.unpractised: int | None = None
        """With so many players, practice could finish no game."""
        if sides:
            self._add_sides(sides)

    @property
    def seated(self) -> dict[int, Sample]:
        return {players: sample.of_seats for players, sample in self.main.items()}

    def wins(self, pairing: tuple[str, str], players: int) -> Estimate:
        """Return the share of a duel's games that its lone player won, which is unknown if it was not played."""
        return self.duels.get(pairing, {}).get(players, {}).get("win_rate", Estimate())

    def _add_sides(self, sides: RunRecord) -> None:
        played = {job: job for job in sides.tallies}  # an equal job may lack the policy
        for job in (sample.job for sample in self.main.values()):
            self.matches[job.players] = PageSample(sides, match_job(job))
            if seats_are_players(job):
                self.main[job.players].shuffled = PageSample(sides, shuffled_job(job))
            for name, table in table_jobs(job).items():
                self.tables.setdefault(name, {})[job.players] = PageSample(sides, table)
            learner = played.get(practice_duel(job))
            learned = learned_duels(learner) if learner else {}
            for pair, duel in (duel_jobs(job) | learned).items():
                self.duels.setdefault(pair, {})[job.players] = {
                    metric: value if value.n >= MIN_SAMPLE else Estimate()
                    for metric, value in duel_figures([(duel, sides.tallies[duel])]).items()
                }
            self.unpractised = job.players if learner and not learned else self.unpractised
            if (own := played.get(among_learned(job))) and sides.tallies[own].played:
                self.practised, forced = PageSample(sides, own), played.get(with_forced_play(job))
                self.forced = PageSample(sides, forced) if forced and forced != own else None


class ReportData:
    def __init__(self, run: ReportRun, title: str | None = None) -> None:
        self.record = record = run.record
        self.plan, self.slot, self.margin = record.plan, record.plan.slot, run.margin
        self.is_sweep, self.is_saved = self.plan.command == "sweep", not run.sides
        tables = practised_tables(record.tallies) if self.plan.command == "worth" else dict.fromkeys(record.tallies)
        self.samples, self.habits = [PageSample(record, job) for job in tables], run.habits
        by_name = by_rule_set(self.samples)
        self.names = list(by_name)
        self.has_baseline = not self.is_saved or self.plan.command in ("compare", "sweep")
        """The rule sets of a plain run stand side by side, and none is measured against the first."""
        self.base = self.plan.sweep.base if self.is_sweep else self.names[0] if self.has_baseline else ""
        sides = replace(record, tallies=run.sides) if run.sides else None
        shown = [_fewest_changes(record, self.names)] if self.is_sweep else self.names
        self.variants = [Variant(by_name[name], sides) for name in shown]
        """Of a sweep, only its base is here."""
        self.baseline, *self.others = self.variants
        cards = worth_names(self.plan.jobs[0])
        self._labels = {name: f"no {cards[card]}" for name, card in self.plan.removals.items()}
        self.subject = self.variants[shown.index(subject_of(shown)) if self.has_baseline and not self._labels else 0]
        """The page is about this rule set."""
        self.is_pair = self.subject is not self.baseline
        self.is_many = self.is_sweep or (len(self.names) > 1 and not self.is_pair)
        self.in_full = self.variants if len(self.variants) <= MAX_IN_FULL else [self.subject]
        if self.is_sweep and self.baseline.name == sweep_base(record):
            self.baseline.label = self._labels[self.baseline.name] = self.base
        self.tested = list(AT_A_GLANCE) if len(self.samples) > MAX_TESTED_IN_FULL else None
        """A large sweep tests only these metrics for changes, which are all that its page shows."""
        self._progress, self._gone_through, self._played = run.progress, 0, record.played
        self.evened = [PageSample(replace(record, tallies=run.evened), job) for job in run.evened]
        self._name_the_subject(title)
        usable = with_wins(self.subject.main) or self.subject.main
        seatings = Counter(job.players for job in tables)
        most_seated = max(seatings[count] for count in usable)
        self.focus = nearest_count(count for count in usable if seatings[count] == most_seated)
        """This player count is looked at closely."""
        classic = classic_job(self.subject.main[self.focus].job)
        self.classic = PageSample(sides, classic) if sides and classic in sides.tallies else None
        for variant in self.variants:
            if (near := self.at_focus(variant.main)) and (table := tables[near.job]):
                variant.practised = PageSample(record, table)

    def _name_the_subject(self, title: str | None) -> None:
        """Sentences call it by a short title too, unless that could as well mean another of the rule sets."""
        subject = self.subject
        part, description = described_file(subject.rule_set)
        self.title = title or (description if self.has_baseline or not self.is_many else "")
        """It is empty if there is none but the rules' expression."""
        says_all = len(self.names) == 1 or (self.is_pair and (title or not self.baseline.name.endswith(part)))
        if self.title and says_all and (title or subject.name.endswith(part)) and len(self.title) <= MAX_LABEL:
            subject.label = self._labels[subject.name] = self.title.rstrip(".。")
        if subject.own_cards and not self.is_many:
            self._name_without_files()

    def _name_without_files(self) -> None:
        """A designer's page goes to people who never saw its files."""
        subject, baseline = self.subject, self.baseline
        names = [card.name for card in subject.own_cards]
        new = f"{in_words(len(names))} new cards" if len(names) > 1 else "a new card"
        self.title = self.title or f"{capital(listed(names))}: {new} for the {subject.rule_set.base} rules"
        for variant in (variant for variant in (subject, baseline) if variant.label == variant.name):
            own, parts = [card.name for card in variant.own_cards], variant.name.split("+")
            label = f"{extended_by(variant.rule_set).name} with {listed(own) if len(own) <= 2 else 'the new cards'}"
            if not own and all(is_built_in(part) or known_key(part.partition("=")[0]) for part in parts):
                continue
            variant.label = self._labels[variant.name] = label if own and label != subject.label else "the baseline"

    def went_through(self, tally: Tally) -> None:
        """Show progress. Reading a sweep, two passes through its games, and the rest take a quarter each."""
        self._gone_through += tally.played
        if self._progress:
            self._progress((self._played + self._gone_through) // 4, self._played)

    def at_focus(self, samples: Samples) -> Sample | None:
        """Of the samples with a winner, return the one whose player count is nearest to the focus."""
        usable = with_wins(samples)
        return usable[nearest_count(usable, self.focus)] if usable else None

    def short(self, name: str) -> str:
        """Name a rule set by how it differs from the base."""
        return self._labels.get(name) or (name.removeprefix(self.base) if name.startswith(f"{self.base}+") else name)

    def under(self, name: str) -> str:
        """Name a rule set at the end of a phrase. With only one it goes without saying."""
        return f" under {named(self.short(name))}" if len(self.names) > 1 else ""

    def under_each_rule_set(self, like: Sample, columns: Mapping[str, Column], **layout: Any) -> Blocks:
        """If there are other rule sets, yield a table of their games or matches at the same player count."""
        played = {self.short(it.name): it.matches if like.job.matches else it.games for it in self.variants}
        rows = {name: samples[like.players] for name, samples in played.items() if like.players in samples}
        if self.others:
            yield tabulate("Rules", rows, columns, f"Under each rule set, with {like.players} players", **layout)

    def compared(self, matches: bool) -> Changes:
        """Hold each other rule set against the baseline, in single games or in whole matches."""
        tables = (variant.matches if matches else variant.games for variant in self.variants)
        tallies = {sample.job: sample.tally for samples in tables for sample in samples.values() if sample.count}
        others = [other.name for other in self.others if self.has_baseline]
        found = compare_tallies(tallies, self.baseline.name, others, self.slot, self.margin)
        return {self.short(name): by_players for name, by_players in found.items()}


def _fewest_changes(sweep: RunRecord, names: list[str]) -> str:
    factors = sweep_grid(sweep).factors
    changes = {
        name: sum(value != factor.unchanged for value, factor in zip(values, factors, strict=True))
        for name, values in sweep_combinations(sweep).items()
    }
    return min(names, key=lambda name: changes.get(name, len(factors)))
