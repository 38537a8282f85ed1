"""All that a report shows, sorted for its sections: by rule set, then by player count."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from unosim.reporting.blocks import Blocks
from unosim.reporting.displays import Column, Header, by_count, tabulate
from unosim.reporting.samples import AT_A_GLANCE, PageSample, Sample, Samples, by_rule_set, nearest_won, with_wins
from unosim.reporting.topics.ranking import Changes
from unosim.rules.expression import RuleSet, extended_by, own_cards
from unosim.rules.keys import known_key
from unosim.rules.parts import is_built_in
from unosim.run.tally import Tally
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import compare_tallies
from unosim.summaries import added
from unosim.summaries.added import ReportRun, practised_tables
from unosim.summaries.record import RunRecord
from unosim.summaries.strategies import duel_figures
from unosim.wording.labels import worth_names
from unosim.wording.phrases import capital, in_words, listed, named, nearest_count

MIN_SAMPLE = 100  # games or matches; a side figure from fewer is only noise
MAX_IN_FULL = 10  # rule sets that each get their own tables and replays
MAX_TESTED_IN_FULL = 1000  # jobs of a sweep; every figure of more would fill the memory
MAX_LABEL = 40  # characters of a title that can stand for its rules in a sentence


def described_file(rule_set: RuleSet) -> tuple[str, str]:
    """Return the last of the user's files that has a description, and that. Both are empty if there is none."""
    return next((described for described in reversed(rule_set.descriptions) if not is_built_in(described[0])), ("", ""))


def own_parts(rule_set: RuleSet) -> set[str]:
    """Return the parts of a rule set's name that are neither built in nor keys, such as the user's files."""
    return {part for part in rule_set.name.split("+") if not (is_built_in(part) or known_key(part.partition("=")[0]))}


def plainly(change: str) -> str:
    """Write a sweep's change, or a key that it varies, for a page.

    >>> plainly("deal.cards=5"), plainly("deal.cards"), plainly("seven-zero")
    ('deal cards = 5', 'deal cards', 'seven-zero')
    """
    key, equals, value = change.partition("=")
    return re.sub("[._]", " ", key) + (f" = {value}" if equals else "") if known_key(key) else change


class Variant:
    """One rule set of a report, with all that was played under it."""

    def __init__(self, samples: Sequence[Sample], sides: RunRecord | None = None) -> None:
        self.job, self.name, self.rule_set = samples[0].job, samples[0].name, samples[0].job.rule_set
        self.thing, self.things, self.in_teams = self.job.thing, self.job.things, self.job.in_teams
        self.own_cards = own_cards(self.rule_set)
        self.label = self.name
        """Sentences call it by this."""
        self.main = {sample.players: sample for sample in samples}
        """This is what was asked for, which is either `games` or `matches`."""
        self.games, self.matches = ({}, self.main) if self.job.matches else (self.main, {})
        self.counted = {players: sample for players, sample in with_wins(self.games).items() if sample.job.worth}
        """In these games the cards were counted."""
        self.tables: dict[str, dict[int, Sample]] = {}
        """These are the same games with every player of another kind."""
        self.practised: Sample | None = None
        """This is a table of `learned`, at one player count."""
        self.forced: Sample | None = None
        """This is the same with `forced-play`, if drawing on purpose makes its games long."""
        self.unpractised: int | None = None
        """With so many players, practice could finish no game."""
        if sides:
            self._add_sides(sides)
        self.seated = {players: sample.of_seats for players, sample in self.main.items()}

    def _add_sides(self, sides: RunRecord) -> None:
        played = {job: PageSample(sides, job) for job in sides.tallies if job.rule_set == self.rule_set}
        for players, sample in self.main.items():
            job = sample.job
            self.matches[players] = played[added.match_job(job)]
            sample.shuffled = played[added.shuffled_job(job)] if added.seats_are_players(job) else None
            for name, table in added.table_jobs(job).items():
                self.tables.setdefault(name, {})[players] = played[table]
            learner = played.get(added.practice_duel(job))
            learned = added.learned_duels(learner.job) if learner else {}
            for pair, duel in (added.duel_jobs(job) | learned).items():
                wins = duel_figures([(duel, sides.tallies[duel])])["win_rate"]
                sample.duels[pair] = wins if wins.n >= MIN_SAMPLE else Estimate()
            self.unpractised = players if learner and not learned else self.unpractised
            if (own := played.get(added.among_learned(job))) and own.count:
                self.practised, forced = own, added.with_forced_play(job)
                self.forced = PageSample(sides, forced) if forced in sides.tallies and forced != own.job else None


class ReportData:
    def __init__(self, run: ReportRun, title: str | None = None) -> None:
        self.record = record = run.record
        self.plan, self.slot, self.margin = record.plan, record.plan.slot, run.margin
        self.is_sweep, self.is_saved = self.plan.command == "sweep", not run.sides
        self.kind, self.is_worth = "combination" if self.is_sweep else "rule set", self.plan.command == "worth"
        tables = practised_tables(record.tallies) if self.is_worth else dict.fromkeys(record.tallies)
        self.samples, self.habits = [PageSample(record, job) for job in tables], run.habits
        by_name = by_rule_set(self.samples)
        self.names = list(by_name)
        self.has_baseline = not self.is_saved or self.plan.command in ("compare", "sweep")
        """The rule sets of a plain run stand side by side, and none is measured against the first."""
        self.base = self.plan.sweep.baseline if self.is_sweep else self.names[0] if self.has_baseline else ""
        cards = worth_names(self.plan.jobs[0])
        self._labels = {name: f"no {cards[card]}" for name, card in self.plan.removals.items()}
        shown = [self._name_the_combinations()] if self.is_sweep else self.names
        sides = replace(record, tallies=run.sides) if run.sides else None
        self.variants = [Variant(by_name[name], sides) for name in shown]
        """Of a sweep, only its base is here."""
        self.baseline, *self.others = self.variants
        is_about = added.subject_of(shown) if self.has_baseline and not self.plan.removals else shown[0]
        self.subject = self.variants[shown.index(is_about)]
        """The page is about this rule set."""
        self.is_pair = self.subject is not self.baseline
        self.is_many = self.is_sweep or (len(self.names) > 1 and not self.is_pair)
        self.in_full = self.variants if len(self.variants) <= MAX_IN_FULL else [self.subject]
        self.baseline.label = self.short(self.base) if self.baseline.name == self.base else self.baseline.name
        self.tested = list(AT_A_GLANCE) if self.is_sweep and len(self.samples) > MAX_TESTED_IN_FULL else None
        """A large sweep tests only these metrics for changes, which are all that its page shows."""
        self._progress = run.request.progress if run.saved else None
        self._gone_through, self._played = 0, record.played
        self.evened = [PageSample(replace(record, tallies=run.evened), job) for job in run.evened]
        self._name_the_subject(title)
        usable = with_wins(self.subject.main) or self.subject.main
        seatings = Counter(job.players for job in tables)
        most_seated = max(seatings[count] for count in usable)
        self.focus = nearest_count(count for count in usable if seatings[count] == most_seated)
        self.sample = self.subject.main[self.focus]
        """These games or matches, at the player count `focus`, are looked at closely."""
        classic = added.classic_job(self.sample.job)
        self.classic = PageSample(sides, classic) if sides and classic in sides.tallies else None
        for variant in self.variants:
            if (near := self.at_focus(variant.main)) and (table := tables[near.job]):
                variant.practised = PageSample(record, table)

    def _name_the_combinations(self) -> str:
        """Call each of a sweep's by what it changes. Return the one that changes least."""
        sweep, changes = self.plan.sweep, {}
        for name, values in sweep.combinations.items():
            chosen = zip(sweep.grid.factors, values, strict=True)
            changes[name] = [plainly(factor.part(value)) for factor, value in chosen if value != factor.unchanged]
        self._labels = {self.base: sweep.base} | {name: ", ".join(parts) for name, parts in changes.items() if parts}
        return min(self.names, key=lambda name: len(changes.get(name, sweep.grid.factors)))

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
            own = [card.name for card in variant.own_cards]
            label = f"{extended_by(variant.rule_set).name} with {listed(own) if len(own) <= 2 else 'the new cards'}"
            if own or own_parts(variant.rule_set):
                variant.label = self._labels[variant.name] = label if own and label != subject.label else "the baseline"

    def went_through(self, tally: Tally) -> None:
        """Show progress. Reading a sweep, two passes through its games, and the rest take a quarter each."""
        self._gone_through += tally.played
        if self._progress:
            self._progress((self._played + self._gone_through) // 4, self._played)

    def at_focus(self, samples: Samples) -> Sample | None:
        """Of the samples with a winner, return the one whose player count is nearest to the focus."""
        return nearest_won(samples.values(), self.focus)

    def short(self, name: str) -> str:
        """Name a rule set by how it differs from the base."""
        return self._labels.get(name) or (name.removeprefix(self.base) if name.startswith(f"{self.base}+") else name)

    def under(self, name: str) -> str:
        """Name a rule set at the end of a phrase. With only one it goes without saying."""
        return f" under {named(self.short(name))}" if len(self.names) > 1 else ""

    def tables(self, like: Sample, columns: Mapping[Header, Column], caption: str) -> Blocks:
        """Show the subject's games or matches at each player count, and then each rule set's at that of `like`."""
        played = {self.short(it.name): it.matches if like.job.matches else it.games for it in self.variants}
        yield by_count(played[self.short(like.name)].values(), columns, caption)
        rows = {name: samples[like.players] for name, samples in played.items() if like.players in samples}
        if self.others:
            yield tabulate("Rules", rows, columns, f"Under each rule set, with {like.players} players")

    def compared(self, samples: Iterable[Sample]) -> Changes:
        """Hold the other rule sets of these samples against the base. A sweep gives one player count at a time."""
        tallies = {sample.job: sample.tally for sample in samples if sample.count}
        others = [name for name in self.names if self.has_baseline and name != self.base]
        among = len({job.players for job in self.plan.jobs}) if self.is_sweep else 1
        found = compare_tallies(tallies, self.base, others, self.slot, self.margin, among, self.tested)
        return {self.short(name): by_players for name, by_players in found.items()}
