"""Whether a folder can be carried on, or grown, so that the result is that of one unbroken run."""

import functools
import json
import operator
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from unosim.errors import quoted
from unosim.release import ENGINE
from unosim.request.plan import Plan
from unosim.rules.keys import Rules
from unosim.rules.values import Value, spelt
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import figures, metric_columns
from unosim.store.manifest import TALLY_NAMES, Manifest, saved_metrics
from unosim.strategy.language import Decision
from unosim.strategy.relevance import Given
from unosim.strategy.script import Strategy, deciders_of, lines_of, with_decisions
from unosim.summaries.added import practised_tables
from unosim.summaries.commands import FIRST_LOOK
from unosim.summaries.record import Tallies

MAX_NAMED = 3  # differences in a message


class Resumption:
    """Finds each job of a folder in a new request. The request's other jobs are new."""

    def __init__(self, manifest: Manifest, tallies: Tallies, asked: Plan) -> None:
        self._manifest, self._held = manifest, manifest.plan
        self._script_texts: dict[tuple[int, Given], str] = {}
        self._unnamed = functools.cache(_without_card_names)
        unclaimed = defaultdict[Hashable, deque[int]](deque)
        for job, number in zip(self._held.jobs, manifest.numbers, strict=True):
            unclaimed[self._identity(job)].append(number)
        jobs, numbers, self._new_jobs, self.tallies = [], [], list[Job](), dict[Job, Tally]()
        for job in (replace(job, pools_numbers=self._held.jobs[0].pools_numbers) for job in asked.jobs):
            if found := unclaimed[self._identity(job)]:
                numbers.append(found.popleft())
                held = manifest.jobs[numbers[-1]]
                jobs.append(replace(job, policy=held.policy))  # a later release may learn otherwise
                self.tallies[jobs[-1]] = tallies[held]
            else:
                numbers.append(len(manifest.jobs) + len(self._new_jobs))  # after the old, so that no file has to move
                jobs.append(job)
                self._new_jobs.append(job)
                self.tallies.setdefault(job, Tally())
        self._asked, self._numbers = replace(asked, jobs=tuple(jobs)), tuple(numbers)
        self._left_out = [manifest.jobs[number] for numbers in unclaimed.values() for number in numbers]

    def manifest(self) -> Manifest:
        """Return the one to go on with. New jobs add every decision, and the saved columns that are 0 in old games."""
        held = self._manifest
        if not self._new_jobs:
            return replace(held, plan=self._asked, numbers=self._numbers)
        never_saved = set(saved_metrics(held.plan)) - set(held.saved_metrics)
        saved = tuple(metric for metric in saved_metrics(self._asked) if metric not in never_saved)
        return Manifest(self._asked, self._numbers, saved, held.counted, run=held.run)

    def _options(self, job: Job) -> dict[str, Value]:
        """Return what settles a job's games, besides its rules and scripts. Names do not, but saved games have them."""
        lineup = job.lineup
        return {
            "--matches": job.matches,
            "--drama": job.drama,
            "--metric worth": job.worth,
            "--seed": job.seed,
            "--players": job.players,
            "--seating": lineup.seating.name.lower(),
            "--handicap": ",".join(map(str, lineup.handicap)) or "none",
            "--seats": lineup.typed if self._held.saves_games else "",
        }

    def _identity(self, job: Job) -> tuple[Hashable, ...]:
        given = Given.of(job.rule_set.rules, (job.players,))
        # By `id`, because a tournament has far more seats than scripts, and comparing scripts is slow.
        for strategy in job.lineup.strategies:
            if (id(strategy), given) not in self._script_texts:
                self._script_texts[id(strategy), given] = json.dumps(self._as_played(strategy, given))
        scripts = tuple(self._script_texts[id(strategy), given] for strategy in job.lineup.strategies)
        return *self._options(job).values(), self._unnamed(job.rule_set.rules), scripts, job.trial

    def _as_played(self, strategy: Strategy, given: Given) -> dict[str, object]:
        """Keep only the lines that can apply, so that a script may learn other decks and its folders still resume."""
        lines = {decision: tuple(given.lines_that_can_apply(lines_of(strategy, decision))) for decision in Decision}
        return self._manifest.script_in_full(with_decisions(strategy, lines | deciders_of(strategy)))

    def obstacles(self) -> Iterator[str]:
        """Yield why the folder cannot serve the request, the main reason first, as clauses to follow its name."""
        manifest, held, asked = self._manifest, self._held, self._asked
        if held.command != asked.command:
            yield f"holds results of {quoted(held.command)}, not of `{asked.command}`"
        if manifest.engine != ENGINE or not set(manifest.counted) <= set(TALLY_NAMES):
            yield f"was played by another engine (unosim {quoted(manifest.release)}), which deals or counts other games"
        if held.saves_games != asked.saves_games:
            yield f"was started {'with' if held.saves_games else 'without'} `--save-games`, unlike this run"
        if held.command == "worth" and self._left_out and self._left_out[0] in practised_tables(held.jobs).values():
            yield "also holds a table of `learned`, so it needs `--practised`"
        if self._left_out:
            yield self._why_left_out(self._left_out[0])
        if repeated := [job for job in self._new_jobs if self.tallies[job].played]:
            yield f"cannot take {quoted(repeated[0].rule_set.name)} a second time"
        if manifest.uncounted:
            blank, brought = (_blank_figures(jobs, manifest) for jobs in (held.jobs, self._new_jobs))
            if needed := (brought - blank) | (blank & {target.metric for target in asked.precision}):
                yield f"was started before unosim counted `{min(needed)}`, which this run needs"
        most_played = max(tally.played for tally in self.tallies.values())
        if any(tally.played > asked.count_for(job) for job, tally in self.tallies.items()):
            things = asked.things
            yield f"already holds {most_played:,} {things}, more than the {asked.count:,} that `--{things}` asks for"
        if asked.precision and most_played > FIRST_LOOK:
            yield from _could_have_stopped(held, asked)

    def _why_left_out(self, held: Job) -> str:
        """Name the first keys in which one of the folder's jobs differs from the request's nearest."""

        def traits(job: Job) -> tuple[object, ...]:
            return *self._identity(job), job.rule_set.name, job.lineup.typed

        wanted = traits(held)
        nearest = max(self._new_jobs or self._asked.jobs, key=lambda job: sum(map(operator.eq, traits(job), wanted)))
        named = list(dict.fromkeys(self._differences(held, nearest)))[:MAX_NAMED] or ["it has those games twice"]
        return (
            f"holds {quoted(held.rule_set.name)} with {held.players} players ({quoted(held.lineup.label)}), which this "
            f"request lacks: {'; '.join(named)}. A folder grows only to a request that has all that it holds"
        )

    def _differences(self, held: Job, asked: Job) -> Iterator[str]:
        options, rules = self._options(asked), held.rule_set.rules
        pairs = {name: (value, options[name]) for name, value in self._options(held).items() if value != options[name]}
        for key, pair in {**pairs, **self._unnamed(rules).differences(self._unnamed(asked.rule_set.rules))}.items():
            old, new = ("unset" if value is None else spelt(value) for value in pair)
            yield f"`{key}` was {old}, not {new}"
        given = Given.of(rules, (held.players,))
        for then, now in zip(held.lineup.strategies, asked.lineup.strategies, strict=False):
            before, after = self._as_played(then, given), self._as_played(now, given)
            if changed := next((key for key in before | after if before.get(key) != after.get(key)), None):
                other = "function, or other weights" if changed == "deciders" else f"`{changed}`"
                how = f"played in place of {quoted(now.name)}" if then.name != now.name else f"had another {other}"
                yield f"the script {quoted(then.name)} {how}"
        if held.trial != asked.trial and self._identity(held)[:-1] == self._identity(asked)[:-1]:
            yield "a function made other choices in a few fixed games"


def _without_card_names(rules: Rules) -> Rules:
    return rules.with_keys({f"cards.{card}.name": card for card in rules.deck.cards})


def _blank_figures(jobs: Iterable[Job], manifest: Manifest) -> set[str]:
    """Return the figures of these jobs that the folder does not count."""
    uncounted, found = {TALLY_NAMES[column] for column in manifest.uncounted}, set()
    for job in {job.rule_set.rules: job for job in jobs}.values():
        columns = metric_columns(job.matches, job.features)
        for metric, group, *_ in figures(job, Tally()):
            if metric in columns and columns[metric][0] in uncounted:
                found.add(metric)
            found |= {f"{metric}.{group}"} & uncounted
    return found


def _could_have_stopped(held: Plan, asked: Plan) -> Iterator[str]:
    """An unbroken run stops at the first look that meets its precision, so none that is past may have met this one."""
    before, after = _narrowest(held), _narrowest(asked)
    if before.keys() != after.keys() or any(after[key] > before[key] for key in before):
        then = f"to the precision {quoted(','.join(map(str, held.precision)))}" if before else "without `--precision`"
        yield f"was played {then}, and a run to {quoted(','.join(map(str, asked.precision)))} might have stopped sooner"
    if held.slot != asked.slot and any(target.metric == "within_slot_rate" for target in asked.precision):
        yield "was played to a precision for another `--slot`"
    if held.command == "compare" and held.jobs[0].rule_set.rules != asked.jobs[0].rule_set.rules:
        yield f"was played to a precision against another baseline, {quoted(held.comparison.baseline)}"


def _narrowest(plan: Plan) -> dict[tuple[str, bool], float]:
    widest_first = sorted(plan.precision, key=lambda target: -target.half_width)
    return {(target.metric, target.relative): target.half_width for target in widest_first}
