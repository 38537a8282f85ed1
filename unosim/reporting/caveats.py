"""What figures rest on: how much was played, and where that is biased."""

from collections.abc import Iterable, Iterator, Sequence

from unosim.reporting.blocks import Caution
from unosim.reporting.samples import Sample, by_rule_set
from unosim.reporting.topics.ranking import MOST_NAMED
from unosim.wording.phrases import least_to_most, many, players_in_words


def how_many_played(samples: Sequence[Sample]) -> str:
    return many(least_to_most(sample.count for sample in samples), samples[0].thing, samples[0].things)


def what_was_played(samples: Sequence[Sample]) -> str:
    first, counts = samples[0], {sample.players for sample in samples}
    where = "at each player count" if len(counts) > 1 else f"with {first.players} players"
    return f"{how_many_played(samples)} each {where}, played by {first.job.lineup.label}"


def bias_caution(samples: Iterable[Sample]) -> Iterator[Caution]:
    """Which rule sets void or give up too many games, if any."""
    by_rules = by_rule_set(sample for sample in samples if sample.bias)
    sentences = []
    for name, (first, *more) in list(by_rules.items())[:MOST_NAMED]:
        others = f" So were too many with {players_in_words(sample.players for sample in more)}." if more else ""
        sentences.append(f"In {name} with {first.players} players, {first.bias}.{others}")
    if len(by_rules) > MOST_NAMED:
        sentences.append(f"The same goes for {len(by_rules) - MOST_NAMED:,} more of the rule sets.")
    if sentences:
        counted = "finished matches" if first.job.matches else "won games"
        yield Caution(f"Lengths, wins and cards count {counted} only, and so are biased here. {' '.join(sentences)}")
