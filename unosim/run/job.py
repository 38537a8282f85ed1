"""A job: one rule set, line-up and seed. Game or match number i of a job is always the same."""

from dataclasses import dataclass

from unosim.rules.expression import RuleSet
from unosim.strategy.lineup import Lineup


@dataclass(frozen=True)
class Job:
    rule_set: RuleSet
    lineup: Lineup
    seed: int
    matches: bool = False

    @property
    def players(self) -> int:
        return len(self.lineup.strategies)

    @property
    def teams(self) -> int:
        """Without teams, each player is one."""
        return self.players // self.rule_set.rules.teams_size

    @property
    def columns(self) -> dict[str, str | int]:
        """What its rows start with."""
        return {"rules": self.rule_set.name, "players": self.players, "lineup": self.lineup.label}
