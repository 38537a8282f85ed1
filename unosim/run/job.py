"""A job: one rule set, line-up and seed. Game or match number i of a job is always the same."""

import functools
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from unosim.cards.deck import NUMBER_IDS, Card
from unosim.cards.effects import DRAWS, Action
from unosim.engine.table.layout import Table
from unosim.engine.tallies.counts import Feature
from unosim.rules.expression import RuleSet
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.policy import Policy
from unosim.strategy.script import Strategy, practises

JOB_COLUMNS = ("rules", "players", "lineup")


class Start(Protocol):
    """A position from which games go on, and the move that one seat makes there."""

    def text(self, by_id: bool = False) -> str: ...

    def set_on(self, table: Table) -> None: ...


@dataclass(frozen=True)
class Job:
    rule_set: RuleSet
    lineup: Lineup
    seed: int
    matches: bool = False
    drama: bool = False
    worth: bool = False
    """These two count more, and change no game."""
    pools_numbers: bool = False
    """Older results folders count every card from 0 to 9 as `number`, and must go on doing so."""
    start: Start | None = None
    """Every game goes on from here, in place of a deal."""
    policy: Policy | None = field(default=None, compare=False, repr=False)
    """Its `learned` seats play by this, once they have practised. It follows from the rules and the line-up."""
    trial: str = field(default="", compare=False, repr=False)
    """For a results folder, this sums up what its functions chose in a few fixed games."""

    @property
    def players(self) -> int:
        return len(self.lineup.strategies)

    @property
    def teams(self) -> int:
        """Without teams, each player is one."""
        return self.players // self.rule_set.rules.teams_size

    @property
    def in_teams(self) -> bool:
        return self.teams < self.players

    @property
    def practises(self) -> bool:
        return any(map(practises, self.lineup.strategies))

    @property
    def hands(self) -> list[int]:
        """Each player is dealt this many cards."""
        return self.lineup.hands(self.rule_set.rules.deal_cards)

    @property
    def thing(self) -> str:
        return "match" if self.matches else "game"

    @property
    def things(self) -> str:
        return "matches" if self.matches else "games"

    def in_whole_deals(self, games: int) -> int:
        """Round the games up, where each deal is played with each team first."""
        return -(-games // self.teams) * self.teams if self.lineup.seating == Seating.ROTATE else games

    @property
    def features(self) -> Feature:
        """These features decide which of the rarer metrics its games can produce."""
        rules = self.rule_set.rules
        actions = rules.deck.actions
        has = {
            Feature.KNOCKOUTS: rules.knockout_cards > 0,
            Feature.FLIPS: rules.deck.is_two_sided and Action.FLIP in actions,
            Feature.CARD_DRAWS: bool(actions & DRAWS),
            Feature.DRAMA: self.drama,
        }
        return Feature(sum(feature.value for feature, present in has.items() if present))

    @property
    def worth_groups(self) -> dict[str, str]:
        """The group that `worth` counts each card id in: `number` for the numbers that do nothing, or else the id."""
        rules = self.rule_set.rules

        def stands_out(card: Card) -> bool:
            return bool(card.does or card.when_drawn or card.also_matches) or card in rules.seven_zero_cards

        return {
            card.id: "number" if card.id in NUMBER_IDS and (self.pools_numbers or not stands_out(card)) else card.id
            for card in rules.deck.cards.values()
        }

    @property
    def worth_ids(self) -> tuple[str, ...]:
        """The groups of `worth`, in the order of a tally's sums."""
        return tuple(dict.fromkeys(self.worth_groups.values()))

    @property
    def columns(self) -> dict[str, str | int]:
        """Its rows start with these columns."""
        return {"rules": self.rule_set.name, "players": self.players, "lineup": self.lineup.label}


def features_of(jobs: Iterable[Job]) -> Feature:
    """A metric has its rows for all the jobs of a request if any of them can produce it."""
    return functools.reduce(operator.or_, (job.features for job in jobs), Feature.NONE)


def duel(table: Job, entrant: Strategy, others: Strategy) -> Job:
    """Make a job in which the first player, with its partners, plays `entrant`."""
    strategies = tuple(others if player % table.teams else entrant for player in range(table.players))
    lineup = Lineup(f"{entrant.name} among {others.name}", strategies, seating=Seating.ROTATE)
    return Job(table.rule_set, lineup, table.seed)
