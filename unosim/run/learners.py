"""Seating a policy at a table: it becomes a `Learner` in memory, which the engine asks."""

import ctypes
import itertools
from typing import Any

import numpy as np

from unosim.cards.deck import Deck
from unosim.cards.effects import Action, Effect
from unosim.engine.compiler.records import as_numpy, blank, build_of, kept_with
from unosim.engine.compiler.vectors import ONE
from unosim.engine.learning.deciding import decide
from unosim.engine.learning.layout import GAP_LIMITS, SIZE_LIMITS, Learner
from unosim.engine.table.layout import Table
from unosim.engine.table.setup import seat_asker
from unosim.engine.table.sizes import NO_HAND
from unosim.run.job import Job
from unosim.run.machine_code import engine
from unosim.strategy.language import WildChoice
from unosim.strategy.policy import CLASSES, Policy, Practice
from unosim.strategy.script import deciders_of

EIGHTH = ONE // 8


def seat_learners(table: Table, job: Job) -> None:
    """Seats that play one policy share a learner, which `kept_with` the table has under their decider."""
    learners: dict[Any, Any] = kept_with(table)
    for player, strategy in enumerate(job.lineup.strategies):
        for decision, decider in deciders_of(strategy).items():
            if isinstance(decider, Policy | Practice):
                if decider not in learners:
                    policy = job.policy if isinstance(decider, Practice) else decider
                    assert policy, "a job goes through `practised` before it is played"
                    learners[decider] = _learner(table, policy, job.rule_set.rules.deck)
                address = engine(build_of(table), decide, "the learner").address
                seat_asker(table, player, decision, address, ctypes.addressof(learners[decider]))


def _learner(table: Table, policy: Policy, deck: Deck) -> Learner:
    learner, classes = blank(Learner, build_of(table)), dict(policy.classes)
    effects = _effect_classes(deck)
    for number, side in enumerate(deck.sides):
        for place, kind in enumerate(side.kinds):
            learner.class_of[number][place] = classes[kind.card.id]
            learner.in_class[number][classes[kind.card.id]] |= 1 << place
            for by_outcome, effect in zip(learner.effect_classes[number][place], kind.card.does, strict=False):
                by_outcome[: len(effect.options)] = [effects.get(option, 0) for option in effect.options]
    learner.class_count = max(classes.values()) + 1
    as_numpy(learner.size_bucket, np.uint8)[:] = np.searchsorted(SIZE_LIMITS, np.arange(NO_HAND + 1))
    as_numpy(learner.gap_bucket, np.uint8)[:] = np.searchsorted(GAP_LIMITS, np.arange(-NO_HAND, NO_HAND))
    as_numpy(learner.weights.scorings, np.int32)[:] = np.frombuffer(policy.weights, np.int8).astype(np.int32) * EIGHTH
    return learner


def _effect_classes(deck: Deck) -> dict[Effect, int]:
    """Give each effect that can be chosen a class, after those of a Wild's choices. Too many go round again."""
    chosen_in = (effect for card in deck.cards.values() for effect in card.does if effect.action == Action.CHOOSE)
    effects = dict.fromkeys(option for effect in chosen_in for option in effect.options)
    return dict(zip(effects, itertools.cycle(range(len(WildChoice), CLASSES))))
