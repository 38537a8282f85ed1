"""The position at one turn of a replay, as its seat then knew it.

Its hidden cards are dealt so that they agree with what the other seats were seen to do.
"""

import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from more_itertools import split_before

from unosim.advice.knowledge import Departure, Knowledge, Observation
from unosim.advice.position import Claim, Position, Seen, Unseen, public_game
from unosim.advice.start import Move
from unosim.cards.conditions import Fact
from unosim.cards.deck import Side
from unosim.cards.effects import Action
from unosim.engine.compiler.records import as_numpy, blank
from unosim.engine.game.matching import follow_colour
from unosim.engine.game.penalties import end_chain
from unosim.engine.positions import inference
from unosim.engine.positions.inference import ROLLS, SURE, History, ObservationRecord
from unosim.engine.positions.layout import MAX_CLAIMS, MAX_DEAL_BYTES, Choice
from unosim.engine.scripts.words import BACK_FACTS
from unosim.engine.table.events import Event, EventKind, Way
from unosim.engine.table.layout import ROUND, DecisionLines, Table
from unosim.engine.table.rng import start_stream, substream
from unosim.engine.table.sizes import NO_CARD, NOBODY
from unosim.engine.tallies.counts import Cause
from unosim.engine.tallies.sheet import BATCHES
from unosim.errors import InputError
from unosim.reporting.replay.open_table import OpenTable
from unosim.run.chunk import WatchedGame
from unosim.run.machine_code import engine
from unosim.strategy.language import EVERYTHING, Decision, Look, Slip

DRAWING = (EventKind.DREW, EventKind.RESHUFFLED, EventKind.NOTHING_TO_DRAW)
MAX_PER_HAND = 48  # observations, of which the latest tell the most
HALVING_COST = 256  # of a chance
FAULT_COSTS = [HALVING_COST * step // 2 for step in range(64)]  # low at first, so that no deal is a trap
MAX_SEARCH = 1000  # rounds, for a deal that fits the cards that were seen, and in the end every observation
WORK_PER_GAME = 20  # about how often an observation is weighed
MIN_GAMES_PER_DEAL = 4


def replayed_turn(game: WatchedGame, turn: int, games: int) -> tuple[Position, Move | None]:
    """Find the position, with deals of its hidden cards for so many games, and the move that was made there."""
    if turn > (turns := game.table.counts.turns):
        ending = f"ends with turn {turns:,}" if turns else "ends before its first turn"
        raise InputError(f"Game {game.number} {ending}, so `turn` cannot be {turn:,}.")
    table, rules = game.table_before(turn), game.job.rule_set.rules
    if table.winner != NOBODY:
        raise InputError(f"Seat {table.winner + 1} has gone out before turn {turn:,}, so no move can win the game.")
    by_turn = split_before(game.events(), lambda event: event.kind == EventKind.TURN)  # the deal comes first
    *before, during = itertools.islice(by_turn, turn + 1)
    side, claims = rules.deck.sides[table.side_up], list[Claim]()
    claimed = _claims_in_chain(list(itertools.chain(*before)), side, table.in_chain)
    knowledge = Knowledge(table.to_play, OpenTable(rules, game.job.players))
    for number, events in enumerate(before):
        decisions = dict(_decisions(events, knowledge.table.side)) if number else {}
        for following, event in enumerate(events, 1):
            if knowledge.time in claimed:
                knowledge.note_claim(event.seat, len(claims))
                then = game.table_before(number)
                claims.append(Claim(event.seat, event.card, then.top, then.colours, then.matches, follows_script=False))
            knowledge.see(event)
            if following in decisions:
                knowledge.observe(decisions[following])
    position = Position.at(rules.deck, table, knowledge.cards(), claims)
    position = replace(position, deals=sample_deals(game, position, knowledge, games))
    return position, _move_made(during, position)


def _decisions(events: list[Event], side: Side) -> Iterator[tuple[int, Observation]]:
    """Find what a seat decided in its turn, up to its first card. Each decision comes before the event at its place."""
    seat, draws, has_faced, colour = events[0].seat, 0, False, None
    slips = {event.number for event in events if event.kind == EventKind.SLIPPED and event.seat == seat}
    for place, event in enumerate(events if Slip.MISPLAY not in slips else ()):
        kind, following = event.kind, events[place + 1 : place + 2]
        if event.seat != seat:
            continue
        if kind == EventKind.LAID:
            if event.number in (Way.PLAY, Way.ANSWER):
                decision = Decision.PLAY if event.number == Way.PLAY else Decision.ANSWER
                yield place, Observation(seat, decision, event.card, colour=colour)
            is_named = following and following[0].kind == EventKind.NAMED
            if is_named and Action.REVERSE not in side.kinds[event.card].card.actions:  # which changes the next seat
                yield place + 1, Observation(seat, Decision.NAME_COLOUR, following[0].number, colour=colour)
            return
        if kind == EventKind.NAMED:
            colour = event.number
            yield place, Observation(seat, Decision.NAME_COLOUR, colour)
        elif not has_faced and (kind == EventKind.CHALLENGED or (kind == EventKind.OWES and event.card == Cause.CHAIN)):
            has_faced = True
            yield place, Observation(seat, Decision.ANSWER)
        elif not draws and (kind == EventKind.DREW or (kind == EventKind.NOTHING_TO_DRAW and place == 1)):
            fumbled = Slip.WRONG_CARD_AFTER_DRAW in slips
            yield place, Observation(seat, Decision.PLAY, had_legal_card=fumbled, colour=colour)
        if kind == EventKind.DREW:
            draws += 1
            after = following[0] if following else events[0]
            if after.kind not in (EventKind.SLIPPED, EventKind.REVEALED):
                decision_then = inference.DRAWS_AGAIN if after.kind in DRAWING else Decision.PLAY_DRAWN
                laid = after.card if after.kind == EventKind.LAID else None
                yield place + 1, Observation(seat, decision_then, laid, draws, colour=colour)


def _claims_in_chain(events: Sequence[Event], side: Side, in_chain: int) -> list[int]:
    """Find the events in which restricted cards were laid since the last chain was settled."""
    places, was_settled = [], False
    for place in reversed(range(len(events)) if in_chain else ()):
        event = events[place]
        if event.kind == EventKind.LAID:
            if side.kinds[event.card].card.restricted and (in_chain >> event.seat) & 1:
                places.append(place)
            if was_settled or event.number in (Way.PLAY, Way.DRAWN):
                break
        was_settled |= event.kind in (EventKind.BLOCKED, EventKind.REFLECTED)
        if event.kind == EventKind.FLIPPED:
            break
    return sorted(places[:MAX_CLAIMS])


def _move_made(events: list[Event], position: Position) -> Move | None:
    """Return None if a slip took the turn."""
    side, kinds = position.side, [event.kind for event in events]
    decisions = [decision for _, decision in _decisions(events, side) if decision.decision != Decision.NAME_COLOUR]
    if not decisions:
        return Move(position, Choice.DRAW) if kinds[-1] == EventKind.NOTHING_TO_DRAW else None
    if decisions[0].chosen is None:
        return Move(position, Choice.CHALLENGE if EventKind.CHALLENGED in kinds else Choice.DRAW)
    play = itertools.takewhile(lambda event: event.kind not in (EventKind.NEXT, EventKind.FLIPPED), events)
    named = (event.number for event in play if event.kind == EventKind.NAMED and side.named("coloured"))
    return Move(position, decisions[0].chosen, next(named, None))


class HeldCard(NamedTuple):
    place: int
    seen: Seen
    until: int

    @property
    def mates(self) -> tuple[bool, int]:
        """Unknown cards with the same back could each have come into the hand when the other did."""
        return (False, self.seen.back or 0) if self.seen.face is None else (True, self.place)


def sample_deals(game: WatchedGame, position: Position, knowledge: Knowledge, games: int) -> bytes:
    """Prepare the deals for so many games. Each batch gets a stretch of its own, so that batches show their error."""
    deck, table, history = position.deck, game.table_before(1), _history(game, position, knowledge)
    piles = [as_numpy(pile, np.uint8)[: history.dealt] for pile in (history.faces, history.backs)[: len(deck.sides)]]
    work = 1 + sum(place.until - place.since for place in history.places[: history.dealt + history.held_count])
    count = min(games * WORK_PER_GAME // work, games // MIN_GAMES_PER_DEAL, MAX_DEAL_BYTES // (2 * deck.size))
    deals, stir_once = bytearray(), engine(position.build, inference.stir)
    start_stream(table, substream(game.job.seed, game.number))
    for chain in range(max(1, count // BATCHES)):
        search = MAX_SEARCH // min(chain + 1, 16)  # a search that fails must not be paid for in full each time
        for fault_cost in FAULT_COSTS:
            for _ in range(search if fault_cost in (0, FAULT_COSTS[-1]) else 1):
                if not stir_once(table, history, fault_cost):
                    break
        for _ in range(BATCHES):
            stir_once(table, history, FAULT_COSTS[-1])
            deals += b"".join(pile.tobytes() for pile in piles)
    return bytes(deals)


def _history(game: WatchedGame, position: Position, knowledge: Knowledge) -> History:
    """The places are those of the unknown cards, then those of the stock, and then those of cards that are known."""
    history, unseen = blank(History, position.build), Unseen(position)
    as_numpy(history.costs, np.uint16)[1:] = np.rint(HALVING_COST * np.log2(SURE / np.arange(1, SURE + 1)))
    _lay_out(history, unseen)
    stock, known = iter(range(len(unseen.unknown), history.dealt)), itertools.count(history.dealt)
    per_hand = min(MAX_PER_HAND, inference.MAX_OBSERVATIONS // (len(knowledge.hands) - 1))
    for seat, hand in enumerate(knowledge.hands):
        observations = hand.observations[-per_hand:]
        if not observations:
            continue
        hidden = [(place, position.cards[number]) for place, number in enumerate(unseen.unknown)]
        held = [HeldCard(place, card, knowledge.time) for place, card in hidden if card.holder == seat]
        kept = [Departure(card, card.face, knowledge.time) for card in hand.cards if unseen.is_known(card)]
        for card, face, time in [*kept, *(gone for gone in hand.departures if gone.time >= observations[0].time)]:
            if face is not None:
                held.append(HeldCard(next(known), card, time))
                history.faces[held[-1].place] = face
            else:  # a card of the stock stands in for one that was given away unseen
                held += [HeldCard(place, card, time) for place in itertools.islice(stock, 1)]
        _add_hand(history, game, observations, sorted(held, key=lambda card: card.mates))
    return history


def _lay_out(history: History, unseen: Unseen) -> None:
    """Start from a deal that does not depend on where the hidden cards really are."""
    history.dealt, history.has_loose_backs = len(unseen.pool), unseen.loose_backs.total() > 0
    loose_backs, cards = unseen.loose_backs.elements(), (unseen.cards[number] for number in unseen.unknown)
    for number, piece in enumerate(unseen.one_deal() or unseen.pool):
        place, card, back = history.places[number], next(cards, Seen(0)), unseen.backs[piece]
        place.known_face, place.known_back = (NO_CARD if side is None else side for side in (card.face, card.back))
        place.is_not, place.is_loose = card.is_not, back == NO_CARD
        history.faces[number] = unseen.faces[piece]
        history.backs[number] = next(loose_backs, NO_CARD) if place.is_loose else back


def _add_hand(history: History, game: WatchedGame, observations: list[Observation], held: list[HeldCard]) -> None:
    first, first_held, times = history.observation_count, history.held_count, [seen.time for seen in observations]
    history.observation_count += len(observations)
    history.held_count += len(held)
    history.held[first_held : history.held_count] = [card.place for card in held]
    mates, draws = [card.mates for card in held], {seen.time - 1 for seen in observations if seen.draws}
    for card in held:
        place = history.places[card.place]
        place.since, place.until = first + bisect_right(times, card.seen.since), first + bisect_right(times, card.until)
        place.first_mate, place.mates = first_held + mates.index(card.mates), mates.count(card.mates)
        place.was_drawn = card.seen.since in draws
    for record, observation in zip(history.observations[first : history.observation_count], observations, strict=True):
        record.first_held, record.held_end = first_held, history.held_count
        _encode(record, observation, game.table_before(max(1, observation.turn)))


def _encode(record: ObservationRecord, observation: Observation, table: Table) -> None:
    """Write an observation, with the table as it stood when the turn began brought up to its moment."""
    seat, decision, chosen = observation.seat, observation.decision, observation.chosen
    side = table.sides[table.side_up]
    if observation.colour is not None:
        table.colours = side.colours[observation.colour]
        follow_colour(table)
    if table.pending and decision not in (Decision.ANSWER, Decision.NAME_COLOUR):
        end_chain(table)
    record.game = public_game(table)
    for other, size in enumerate(observation.sizes):
        record.game.hands[other].size = 0 if other == seat else size
    faces = record.game.faces[table.side_up]
    faces[:] = [piece % NO_CARD for piece in range(len(faces))]  # so that a card can be added by its face
    record.seat, record.decision, record.draws = seat, decision, observation.draws
    record.chosen = 0 if chosen is None else side.colours[chosen] if decision == Decision.NAME_COLOUR else 1 << chosen
    record.leaves = NO_CARD if observation.leaves is None else observation.leaves
    record.had_legal_card = observation.had_legal_card
    record.next_roll[0] = ROLLS
    if decision < inference.DRAWS_AGAIN:
        _encode_script(record, table, table.script_at[seat].decisions[table.side_up][decision])


def _encode_script(record: ObservationRecord, table: Table, script: DecisionLines) -> None:
    """Of a player that is no script, or that reads cards hidden from this seat, only what is forced is inferred."""
    lines = table.lines[script.start : script.end]
    reads_hidden_cards = any(line.look == Look.NEXT_HOLDS or line.facts & BACK_FACTS for line in lines)
    record.follows_script = not (script.is_asked or reads_hidden_cards)
    record.holdable = EVERYTHING if script.is_asked else script.holdable
    if not record.follows_script and record.decision not in (Decision.PLAY, Decision.ANSWER):
        record.decision = inference.NO_DECISION
    rolls = {0, ROLLS}
    for test in (test for line in lines for test in line.conditions if Fact.CHANCE in (test.left, test.right)):
        bounds = {test.low, (test.low + test.span + 1) & ROUND}
        rolls |= {roll for roll in range(ROLLS) if roll in bounds or test.right != Fact.ZERO}
    for roll, following in itertools.pairwise(sorted(rolls)):
        record.next_roll[roll] = following
