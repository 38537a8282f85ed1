"""A sweep's section: what each change does on average, which pairs interact, and the combinations."""

from unosim.charts.bars import Bar
from unosim.reporting.blocks import Blocks, Paragraph, folded
from unosim.reporting.findings.caveats import bias_caution
from unosim.reporting.findings.changes import LENGTH, ranked
from unosim.reporting.findings.sweep import Effects, pair_headline
from unosim.reporting.page import pictures
from unosim.reporting.page.data import ReportData
from unosim.reporting.page.pictures import MOST_BARS
from unosim.reporting.page.sections import changes
from unosim.request.grid import AVERAGE
from unosim.wording.differences import change_in_words
from unosim.wording.numbers import known, minutes
from unosim.wording.phrases import many, named, span

CONTEXTS = (
    "“On its own” adds a change to {base}. “Added last” adds it when all the other toggles are already on, so it is "
    "also what dropping that one change would undo. “On average” is over every combination of the others."
)


def section(data: ReportData, effects: Effects) -> Blocks:
    thing = data.subject.thing
    yield from bias_caution(data.samples)
    yield Paragraph("Each change is shown by what it does on average, over all the combinations of the others.")
    yield from changes.in_figures(data, effects.of(1, AVERAGE), thing)
    if sentences := " ".join(effects.sentences(data.focus)):
        yield from folded("The changes in words", [Paragraph(sentences)])
    yield from folded("Changes that work on each other", _interactions(data, effects, thing))
    yield from folded("The longest and shortest combinations", _combinations(data, thing))


def _interactions(data: ReportData, effects: Effects, thing: str) -> Blocks:
    if pairs := ranked(effects.of(2, AVERAGE), data.focus, LENGTH.metric):
        yield Paragraph("Two changes together can do more, or less, than their separate effects added up.")
        label = f"Minutes in an average {thing}, beyond the two effects added up"
        yield changes.picture("interactions", pair_headline(pairs, thing), label, pairs)
        yield from changes.what_same_means(pairs.values(), thing)
        yield Paragraph(CONTEXTS.format(base=named(data.base)))
        yield effects.by_context(data.focus, change_in_words)
        lengths = (found.get(data.focus) for effect, found in effects.measured.items() if len(effect.changes) == 1)
        yield from changes.what_same_means(lengths, thing)


def _combinations(data: ReportData, thing: str) -> Blocks:
    long = {sample.job.rule_set.name: sample["minutes_p90"] for sample in data.samples if sample.players == data.focus}
    order = sorted((name for name in long if known(long[name])), key=lambda name: -long[name].estimate)
    if len(order) < 2:
        return
    half = MOST_BARS // 2
    shown = order if len(order) <= MOST_BARS else order[:half] + order[-half:]
    entries = [Bar(data.short(name), long[name], minutes(long[name])) for name in shown]
    lengths = many(span(entries[-1].text, entries[0].text), "minute")
    title = f"With {data.focus} players a long {thing} takes about {lengths}, over these combinations"
    hint = f"One {thing} in ten takes longer than its bar."
    hint += f" Of {len(order):,} combinations, the {half} longest and the {half} shortest are shown." * (shown != order)
    yield pictures.bars("combinations", title, f"Minutes in a long {thing}", entries, hint)
