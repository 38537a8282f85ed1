"""Making sure, before the games, that a position can be dealt in good time."""

from collections.abc import Iterator
from dataclasses import replace

from unosim.advice.moves import ANY_MOVE
from unosim.advice.position import Position, Seen
from unosim.advice.setup import playing_on
from unosim.advice.unseen import Unseen
from unosim.errors import InputError, notify
from unosim.run.chunk import deals_within
from unosim.run.job import Job

MOST_TRIES = 3000  # for a deal, on average
FEW_TRIES = 300  # where something simpler can be dealt instead


def dealable(job: Job, position: Position, may_forget: bool) -> Position:
    """The position itself, or else the nearest that can be dealt. What a user typed is never forgotten."""
    for known, notice in _with_less_known(position) if may_forget else [(position, "")]:
        for candidate, tries in _with_less_assumed(job, known, FEW_TRIES if may_forget else MOST_TRIES):
            if deals_within(playing_on(job, candidate, ANY_MOVE), tries):
                if notice:
                    notify(f"Too few deals fit all that this seat knew, so {notice}.")
                return candidate
    raise InputError("So few deals fit all that is known of the other hands that they cannot be found in good time.")


def _with_less_known(position: Position) -> Iterator[tuple[Position, str]]:
    """The last can always be dealt at the first try."""
    yield position, ""
    if any(card.is_not for card in position.cards):
        cards = tuple(card._replace(is_not=0) for card in position.cards)
        yield replace(position, cards=cards), "what it could tell from reshuffles is left out"
    else:
        cards = tuple(card._replace(back=None) if card.face is None else card for card in position.cards)
        yield replace(position, cards=cards), "the backs of cards whose faces it had not seen are dealt at random too"


def _with_less_assumed(job: Job, position: Position, tries: int) -> Iterator[tuple[Position, int]]:
    """With the tries that each is allowed. A script may hardly ever lay the restricted card that its seat has laid."""
    if any(claim.follows_script for claim in position.claims):
        yield position, FEW_TRIES
        honest = _without_bluffs(position)
        if Unseen(job.rule_set.rules.deck, honest.game().side_up, honest.cards).can_be_dealt():
            yield honest, tries
        position = replace(position, claims=honest.claims)
    yield position, tries


def _without_bluffs(position: Position) -> Position:
    """No unseen card of a hand has the colour on which its seat laid a restricted card."""

    def honest(card: Seen) -> Seen:
        if card.face is None and card.back is not None:
            return card._replace(claims=0)
        for number, claim in enumerate(position.claims):
            if card.face is None and claim.follows_script and (card.claims >> number) & 1:
                card = card._replace(is_not=card.is_not | claim.colours)
        return card

    claims = tuple(claim._replace(follows_script=False) for claim in position.claims)
    return replace(position, cards=tuple(map(honest, position.cards)), claims=claims)
