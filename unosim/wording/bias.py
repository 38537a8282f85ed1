"""Figures cover won games only. When do the others matter?"""

from collections.abc import Callable, Mapping

from unosim.errors import quoted
from unosim.rules.keys import EmptyStock, StartCard, StartWild4
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.intervals import share
from unosim.strategy.lineup import Seating
from unosim.strategy.script import LEARNED
from unosim.wording import numbers
from unosim.wording.phrases import MAX_NAMED, counts

RARE = 1000  # one game in this many may have no winner without a warning


def bias(job: Job, tally: Tally) -> str | None:
    """Say in a clause how many games had no winner, if leaving them out can move the other figures."""
    lost = {outcome: tally.total(outcome) for outcome in ("void", "unfinished")}
    if RARE * sum(lost.values()) <= tally.played:
        return None
    shares = {outcome: numbers.share(share(count, tally.played)) for outcome, count in lost.items() if count}
    return " and ".join(f"{part} of {job.things} were {outcome}" for outcome, part in shares.items())


def bias_warning(tallies: Mapping[Job, Tally], quote: Callable[[str], str] = quoted) -> str | None:
    """Give the one warning for all these jobs. It names each biased rule set, with its worst player count."""
    biased: dict[tuple[str, bool], list[Job]] = {}
    may_be_added = any(job.worth and job.lineup.label != LEARNED for job in tallies)
    for job in (job for job, tally in tallies.items() if bias(job, tally)):
        biased.setdefault((job.rule_set.name, may_be_added and job.lineup.label == LEARNED), []).append(job)
    if not biased:
        return None
    sentences = []
    for (name, is_added), jobs in list(biased.items())[:MAX_NAMED]:
        worst = min(jobs, key=lambda job: tallies[job].total("won") / tallies[job].played)
        pairing = f" for {quote(worst.lineup.label)}" if worst.lineup.seating == Seating.ROTATE else ""
        pairing = f" at the added table of {quote(LEARNED)}" if is_added else pairing
        sentences.append(f"In {quote(name)} with {worst.players} players, {bias(worst, tallies[worst])}{pairing}.")
        if others := {job.players for job in jobs} - {worst.players}:
            sentences.append(f"So were too many with {counts(others)} players.")
    if len(biased) > MAX_NAMED:
        sentences.append(f"The same goes for {len(biased) - MAX_NAMED:,} more of the rule sets.")
    some_won = any(tallies[job].total("won") for jobs in biased.values() for job in jobs)
    counted = "finished matches" if worst.matches else "won games"
    ending = "and so are biased" if some_won else "so there are none"
    figures = "figures after practice" if all(is_added for _, is_added in biased) else "other figures"
    return f"{' '.join(sentences)} The {figures} cover {counted} only, {ending}."


def why_not_won(job: Job, tally: Tally) -> str | None:
    """Say what ended the games, if most were not won."""
    rules, void, unfinished = job.rule_set.rules, tally.total("void"), tally.total("unfinished")
    if 2 * (void + unfinished) <= tally.played:
        return None
    if job.matches:
        return "A match is given up when it goes on too long, or when game after game is not won or scores nothing."
    if unfinished >= void:
        endless = ", or when jumps and fines go on without end" if rules.has_jumps else ""
        return f"A game is given up when nobody is out after `limits.turns={rules.limits_turns}`{endless}."
    runs_out = "the stock runs out, under `draw.empty_stock=void`"
    cannot_start = "the deal leaves no card in the stock that may start"
    if rules.draw_empty_stock != EmptyStock.VOID:
        return f"A game is void when {cannot_start}."
    any_card_starts = rules.start_card != StartCard.NUMBER and rules.start_wild4 == StartWild4.PLAY
    return f"A game is void when {runs_out}{'' if any_card_starts else f', or when {cannot_start}'}."
