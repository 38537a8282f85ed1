"""Which cards are strong, and which are dead? And what would the game be without each?"""

import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from unosim.cards.deck import NUMBER_IDS, Deck
from unosim.errors import InputError, UnplayableRules, join_words, notify, quoted
from unosim.experiments.playing import execute
from unosim.experiments.runs import USUAL_GAMES
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike, read_rule_sets
from unosim.request.grid import seat
from unosim.request.options import AnyPath, ClusterLike, Count, Players, PrecisionLike, SlotLike, read_switch
from unosim.results.runs import Results
from unosim.rules.card_keys import SIDES, as_word
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.keys import Rules
from unosim.stats.worth import WORTH, card_figures, hands_can_differ
from unosim.strategy.lineup import USUAL_PLAYERS
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.added import with_practised_tables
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
    request, without = Request(locals(), USUAL_GAMES), read_switch("without", without)
    if margin is not None and not without:
        raise InputError("`margin` is for the verdicts of `without`, so it cannot be given alone.")
    rule_sets = read_rule_sets(rules)
    if without:
        return _without_each_card(request, rule_sets)
    jobs = [replace(job, worth=True) for job in request.jobs(rule_sets)]
    jobs = with_practised_tables(jobs, request.count, request.practised)
    record = execute(request.plan("worth", jobs), request)
    _tell_doubts(record)
    return Results(record)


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


def _without_each_card(request: Request, rule_sets: Sequence[RuleSet]) -> Results:
    """Compare a rule set with itself less each group of `worth`. Skip a removal that leaves no game to play."""
    if request.practised:
        raise InputError("`without` compares whole decks, so it is not `practised`. Give `learned` as the `strategy`.")
    if len(rule_sets) > 1:
        raise InputError(f"`without` takes cards out of one rule set, and {quoted(rule_sets[1].name)} is a second.")
    request.drama = True
    jobs, base = request.jobs(rule_sets), rule_sets[0]
    removals, skipped = {}, dict[str, list[str]]()
    for card in jobs[0].worth_ids:
        gone = {card_id for card_id, group in jobs[0].worth_groups.items() if group == card}
        try:
            rest = parse_rules(_removal(base.rules, card, gone), on=base)
            seated, causes = seat(rest.rules, [job.lineup for job in jobs])
            if not seated:
                raise InputError(f"The rest {causes[0]}")
            removals[card] = replace(rest, notices=base.notices)  # what would surprise a designer is meant here
        except InputError as refusal:
            why = refusal.cause if isinstance(refusal, UnplayableRules) else str(refusal)
            skipped.setdefault(why, []).append(quoted(card))
    notices = [f"{join_words(cards, 'or')} cannot be taken out. {why}" for why, cards in skipped.items()]
    if not removals:
        raise InputError(f"{quoted(base.name)} can spare no card: {notices[0]}")
    notify(*(f"Skipped: {notice}" for notice in notices))
    lacks = {rest.name: card for card, rest in removals.items()}
    return Results(execute(request.comparison(jobs, list(removals.values()), lacks), request))


def _removal(rules: Rules, group: str, gone: Container[str]) -> str:
    """Return the expression that takes a group out of every colour and side, and keeps the sides of one size."""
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
    return "+".join(f"{key}={copies}" for key, copies in counts.items())


def _other_faces(deck: Deck, at: int, gone: Container[str], packs: int) -> Counter[int]:
    """Count by kind the faces of one pack that side `at` gives up, because the other side loses more than it does.

    They are those printed on the cards that go. Where those cards are paired at random, they are an even sample.
    """

    def in_one_pack(places: Iterable[int]) -> Counter[int]:
        return Counter({place: copies // packs for place, copies in Counter(places).items()})

    own, other = deck.sides[at].kinds, deck.sides[-1 - at].kinds
    staying = Counter({place: kind.copies // packs for place, kind in enumerate(own) if kind.card.id not in gone})
    surplus = staying.total() - sum(kind.copies for kind in other if kind.card.id not in gone) // packs
    printed = in_one_pack(pair[at] for pair in deck.pairs if other[pair[1 - at]].card.id in gone)
    loose, lost = staying - in_one_pack(pair[at] for pair in deck.pairs), Counter[int]()
    for faces in (printed, loose, staying):
        places = list((faces & (staying - lost)).elements())
        count = min(surplus - lost.total(), len(places))
        lost.update(places[(2 * step + 1) * len(places) // (2 * count)] for step in range(count))
    return lost
