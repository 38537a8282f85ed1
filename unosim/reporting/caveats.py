"""What figures rest on: how much was played, how much of it had no winner, and who sat where."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from unosim.errors import quoted
from unosim.reporting.blocks import Blocks, Caution, Heading, Note
from unosim.reporting.samples import Sample
from unosim.run.job import Job
from unosim.strategy.lineup import Seating
from unosim.wording.bias import bias_warning
from unosim.wording.phrases import least_to_most, many, named


def how_many_played(samples: Sequence[Sample], each: str = "") -> str:
    played = many(least_to_most(sample.count for sample in samples), samples[0].thing, samples[0].things) + each
    return f"{played} at each player count" if len({sample.players for sample in samples}) > 1 else played


def what_was_played(heading: str, samples: Sequence[Sample]) -> Blocks:
    """Open a comparison of rule sets in the terminal."""
    table = f" with {samples[0].players} players" if len({sample.players for sample in samples}) == 1 else ""
    yield Heading(heading)
    yield Note(f"{how_many_played(samples, ' each')}{table}, played by {samples[0].job.lineup.label}")
    yield from small_print(samples)


def small_print(samples: Sequence[Sample]) -> Iterator[Note]:
    """Count the few games that had no winner. Of more, the run itself has warned."""
    first, lost = samples[0], sum(sample.count - sample.won for sample in samples)
    if lost and not any(sample.bias for sample in samples):
        played = sum(sample.count for sample in samples)
        yield Note(f"The figures leave out the {lost:,} of {played:,} {first.things} that had no winner.")
    yield from map(Note, fixed_seats(first.job))


def bias_caution(samples: Iterable[Sample]) -> Caution:
    """Warn on a page, if too many of these games had no winner."""
    return Caution(bias_warning({sample.job: sample.tally for sample in samples}, named) or "")


def fixed_seats(job: Job, quote: Callable[[str], str] = quoted) -> Iterator[str]:
    """Say what it does to named players' wins that they keep their seats."""
    if not job.lineup.names or job.lineup.seating != Seating.FIXED:
        return
    shuffle = quote("--seating shuffle")
    if job.matches:
        yield "The first dealer is picked at random, so no player keeps a seat."
        if job.players > 2 and not job.rule_set.rules.match_reseat_every:
            yield f"Who sits next to whom is fixed, unless you give {shuffle}."
    elif job.lineup.is_mixed:
        mixed = "These players keep the same seats, so their wins mix a player's skill with its seat's luck."
        yield f"{mixed} {shuffle} tells the two apart."
    else:
        alike = "These players play alike and keep the same seats, so any real gap between them is the seat's doing."
        yield f"{alike} {shuffle} takes that away."
