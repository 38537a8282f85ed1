"""A view and an observation tell the truth, and show no hidden card."""

import random
from collections import Counter

import numpy as np
import pytest

from tests.engine.random_jobs import job_of
from tests.engine.tabletop import hands_on, rearrange_own_backs, rearrange_unseen, shown_to
from tests.strategy.test_hidden_cards import RULES, TWO_SIDED
from unosim import Strategy
from unosim.engine.interviews import OBSERVED
from unosim.engine.interviews.asking import _list_options, _write_view, write_observations
from unosim.engine.table.seats import next_seat
from unosim.run.askers import interviewer_at
from unosim.run.chunk import WatchedGame
from unosim.run.view import layout_of
from unosim.strategy.behaviour import DECISIONS

ANYHOW = Strategy("any", **dict.fromkeys(DECISIONS, lambda view: view.options[int(view.chance * len(view.options))]))
DECKS = pytest.mark.parametrize("rules", [{"extends": RULES}, TWO_SIDED], ids=["one side", "two sides"])


def tables(rules):
    for turn in range(2, 60, 2):
        table = WatchedGame(job_of(rules | {"limits.turns": turn}, ANYHOW, 4), turn).table
        if table.hands[table.to_play].size:
            yield table, table.to_play


def shown(table, seat):
    """The view and the observation of a seat that is asked which of its cards to play."""
    interviewer = interviewer_at(table)
    interview, layout = interviewer.interview, layout_of(interviewer.job.rule_set.rules, 4, False)
    observation = np.zeros(len(layout.names), np.int16)
    layout.point(interview.observations, observation)
    interview.observations.parts, interview.callers = OBSERVED, 1 << table.player_at[seat]
    table.question.seat, table.question.decision, table.question.options = seat, 0, table.hands[seat].cards
    _list_options(table, interview)
    _write_view(table, interview)
    write_observations(table, interview, seat)
    return interviewer.view(interview.side, None), dict(zip(layout.names, observation.tolist(), strict=True))


@DECKS
def test_nothing_changes_with_the_hidden_cards(rules):
    chance, moved = random.Random(0), 0
    for table, seat in tables(rules):
        (view, observation), hands = shown(table, seat), hands_on(table)
        rearrange_unseen(table, seat, chance)
        if len(table.sides) > 1:
            rearrange_own_backs(table, seat, chance)
            for piece in table.discards[: table.discard_size - sum(table.discarded_symbols)]:
                table.faces[table.side_up][piece] = 0  # turned over, and never seen
        moved += hands_on(table) != hands
        again, observed_again = shown(table, seat)
        assert (again.cells.tolist(), again.chance, observed_again) == (view.cells.tolist(), view.chance, observation)
    assert moved > 15


@DECKS
def test_what_is_shown_is_so(rules):
    known = 0
    for table, seat in tables(rules):
        (view, observation), hands, other = shown(table, seat), hands_on(table), seat
        assert hands[seat] == +Counter(dict(enumerate(view.hand)))
        assert (view.top, view.stock, view.side) == (table.top, table.stock_size, table.side_up)
        assert view.discards[view.top] > 0
        assert (view.hand + view.discards + view.known.sum(0) <= view.copies).all()
        assert sum(count for name, count in observation.items() if name.startswith("hand ")) == hands[seat].total()
        for place in range(1, len(view.hand_sizes)):
            other = next_seat(table, other)
            assert view.hand_sizes[place] == observation[f"hand_sizes {place}"] == hands[other].total()
            assert view.backs[place].sum() == (hands[other].total() if len(table.sides) > 1 else 0)
            assert view.partners[place] == table.partners[seat] >> other & 1
            assert set(np.flatnonzero(view.known[place])) == shown_to(table, seat)[other]
            for card in np.flatnonzero(view.known[place]):
                name = f"known {place} {view.names[card]}"
                known += 1
                assert observation[name] + observation.get(f"{name} (back)", 0) == 1
    assert known


def test_the_cards_are_described_and_a_view_prints_in_words():
    views = []
    WatchedGame(job_of("official", Strategy("x", play=lambda view: views.append(view) or view.options[0]), 2), 0)
    view = views[0]
    facts = view.colour_of, view.number_of, view.penalty_of, view.points_of, view.copies, view.restricted
    described = {name: [fact[card] for fact in facts] for card, name in enumerate(view.names)}
    assert described["yellow 5"] == [1, 5, 0, 5, 2, 0]
    assert described["+4"] == [-1, -1, 4, 50, 4, 1]
    assert view.hand.sum() == 7 > views[-1].hand.sum()  # a view that is kept stays as it was
    assert all(view.names[card] in str(view) for card in [view.top, *np.flatnonzero(view.hand)])
