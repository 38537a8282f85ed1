"""Which cards are strong, and which are dead? And what would the game be without each?"""

import math
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from unosim.cards.deck import NUMBER_IDS, Deck
from unosim.errors import InputError, UnplayableRules, join_words, notify, quoted
from unosim.experiments.playing import execute
from unosim.experiments.runs import USUAL_GAMES
from unosim.request.arguments import HandicapLike, Progress, RulesLike, SeatsLike, read_request
from unosim.request.jobs import read_rule_sets
from unosim.request.options import AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike, read_switch
from unosim.results.runs import CardWorth, Comparison, Results
from unosim.rules.card_keys import SIDES, as_word
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.keys import Rules
from unosim.rules.seats import USUAL_PLAYERS
from unosim.run.job import Job
from unosim.stats.worth import WORTH, card_figures, hands_can_differ
from unosim.strategy.handicap import why_not_dealt
from unosim.strategy.lineup import Lineup
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.practised import with_practised_tables
from unosim.summaries.record import RunRecord


def worth(
    rules: RulesLike | Iterable[RulesLike] = DEFAULT_BASE,
    *,
    without: bool = False,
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
    precision: PrecisionLike | None = None,
    save_games: bool = False,
    drama: bool = False,
    threads: Count | None = None,
    cluster: ClusterLike = None,
    out: AnyPath | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Results:
    """What each card in a dealt hand adds to the chance of winning, from `games` games (a million) of `players` (4).

    With `without`, each card is taken out of the deck in turn instead, and the result is that of `compare`, with drama.
    `practised` adds the worth at a table of `learned`. By default the deck settles that.
    """
    players = USUAL_PLAYERS if players is None and seats is None else players
    request, without = read_request(locals(), USUAL_GAMES), read_switch("without", without)
    if margin is not None and not without:
        raise InputError("`margin` is for the verdicts of `without`, so it cannot be given alone.")
    asked = None if practised is None else read_switch("practised", practised)
    if asked and without:
        raise InputError(
            "`without` compares whole decks, so it cannot be `practised`. Give `learned` as the `strategy`."
        )
    request, rule_sets = replace(request, drama=request.drama or without), read_rule_sets(rules)
    if without and len(rule_sets) > 1:
        raise InputError(f"`without` takes cards out of one rule set, and {quoted(rule_sets[1].name)} is a second.")
    jobs = request.jobs(rule_sets)
    if without:
        removals = without_each_card(jobs)
        cards = {rule_set.name: card for card, rule_set in removals.items()}
        return Comparison(execute(request.comparison(jobs, list(removals.values()), cards), request.setup))
    jobs = with_practised_tables([replace(job, worth=True) for job in jobs], request.count, asked)
    record = execute(request.plan("worth", jobs), request.setup)
    _tell_doubts(record)
    return CardWorth(record)


def _tell_doubts(record: RunRecord) -> None:
    alike = [job.rule_set.name for job in record.tallies if not hands_can_differ(job)]
    if alike:
        names = join_words(list(map(quoted, dict.fromkeys(alike))), "and")
        notify(f"In {names}, every card that is dealt counts as the same one, so there is no `worth` to measure.")
    unsure = {
        quoted(figure.group): None
        for job, tally in record.tallies.items()
        if job.rule_set.name not in alike and tally.total("won")
        for figure in card_figures(job, tally)
        if figure.metric == WORTH and math.isnan(figure.value.se)
    }
    if unsure:
        notify(f"Too few won games dealt {join_words(list(unsure), 'or')} for a `worth` with an interval. Play more.")


def without_each_card(jobs: Sequence[Job]) -> dict[str, RuleSet]:
    """Return the jobs' rule set without each group of `worth`. Skip a removal that leaves no game for any of them."""
    base, groups = jobs[0].rule_set, jobs[0].worth_groups
    rule_sets, skipped = {}, dict[str, list[str]]()
    for card in jobs[0].worth_ids:
        try:
            gone = {card_id for card_id, group in groups.items() if group == card}
            rule_sets[card] = _changed(base, _removal(base.rules, card, gone), [job.lineup for job in jobs])
        except InputError as refusal:
            skipped.setdefault(str(refusal), []).append(quoted(card))
    causes = [f"{join_words(cards, 'or')} cannot be taken out. {why}" for why, cards in skipped.items()]
    if not rule_sets:
        raise InputError(f"{quoted(base.name)} can spare no card: {causes[0]}")
    for cause in causes:
        notify(f"Skipped: {cause}")
    return rule_sets


def _changed(base: RuleSet, counts: Mapping[str, int], lineups: Sequence[Lineup]) -> RuleSet:
    removal = "+".join(f"{key}={copies}" for key, copies in counts.items())
    try:
        rule_set = parse_rules(removal, on=base)
    except UnplayableRules as conflict:
        raise InputError(conflict.cause) from None
    causes = [why_not_dealt(rule_set.rules, lineup) for lineup in lineups]
    if all(causes):
        raise InputError(f"The rest cannot seat {len(lineups[0].strategies)} players: {causes[0]}.")
    return replace(rule_set, notices=base.notices)  # what would be a surprise in a designer's deck is meant here


def _removal(rules: Rules, group: str, gone: Container[str]) -> dict[str, int]:
    """Return the counts that take a group's cards out of every colour and side, and keep the sides of one size."""
    words = ("zero", "number", *NUMBER_IDS) if group == "number" else (group,)
    set_keys = (key.split(".") for key, copies in rules.by_key().items() if copies)
    counts = {".".join(key): 0 for key in set_keys if key[0] in SIDES and key[-1] in words}
    for at, side in enumerate(rules.deck.sides):
        lost = _other_faces(rules.deck, at, gone, rules.deck_copies)
        for place, kind in enumerate(side.kinds):
            card, is_gone = kind.card.id, kind.card.id in gone
            # The numbers share their keys, so one that parts from the others needs keys of its own.
            if lost[place] or (card in NUMBER_IDS and (not is_gone if group == "number" else is_gone)):
                colour = [] if kind.colour is None else [as_word(side.colour_names[kind.colour])]
                left = 0 if is_gone else kind.copies // rules.deck_copies - lost[place]
                counts[".".join([SIDES[at], *colour, card])] = left
    return counts


def _other_faces(deck: Deck, at: int, gone: Container[str], packs: int) -> Counter[int]:
    """Count by kind the faces of one pack that side `at` gives up, because the other side loses more than it does.

    They are those printed on the cards that go. Where those cards are paired at random, they are an even sample.
    """

    def in_one_pack(places: Iterable[int]) -> Counter[int]:
        return Counter({place: copies // packs for place, copies in Counter(places).items()})

    own, other = deck.sides[at].kinds, deck.sides[-1 - at].kinds
    staying = in_one_pack(
        place for place, kind in enumerate(own) if kind.card.id not in gone for _ in range(kind.copies)
    )
    surplus = staying.total() - sum(kind.copies for kind in other if kind.card.id not in gone) // packs
    printed = in_one_pack(pair[at] for pair in deck.pairs if other[pair[1 - at]].card.id in gone)
    loose, lost = staying - in_one_pack(pair[at] for pair in deck.pairs), Counter[int]()
    for faces in (printed, loose, staying):
        places = list((faces & (staying - lost)).elements())
        count = min(surplus - lost.total(), len(places))
        lost.update(places[(2 * step + 1) * len(places) // (2 * count)] for step in range(count))
    return lost
