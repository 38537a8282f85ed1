"""`learned`: how strong it is, what practice costs, how fast it plays, and what its figures owe to practice's luck."""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import click
import pandas as pd

import unosim
from benchmarks.processes import command
from unosim.request.options import read_threads
from unosim.rules.expression import parse_rules
from unosim.run.job import Job
from unosim.run.practice import practise
from unosim.run.practised import practice_table
from unosim.strategy.lineup import Lineup
from unosim.strategy.script import Strategy, find_strategy, playing_by

OWN_CARDS = {
    "extends": "official+deck.discard_all=1+deck.swap_hands=2+deck.shield=2+deck.mirror=2",
    "cards.gift": {"does": ["give 2 to chosen"]},
    "deck.gift": 1,
}
UNRESTRICTED = "official+wild4.restriction=none"
TABLES: dict[str, tuple[Any, int, str]] = {
    "no restriction, one random": (UNRESTRICTED, 2, "random"),
    "no restriction, five random": (UNRESTRICTED, 6, "random"),
    "official, one casual": ("official", 2, "casual"),
    "official, three casual": ("official", 4, "casual"),
    "no-mercy, three casual": ("no-mercy", 4, "casual"),
    "flip, three casual": ("flip", 4, "casual"),
    "all-wild, three casual": ("all-wild", 4, "casual"),
    "own cards, three casual": (OWN_CARDS, 4, "casual"),
    "official, two learned": ("official", 2, "learned"),
    "official, four learned": ("official", 4, "learned"),
    "no-mercy, four learned": ("no-mercy", 4, "learned"),
    "own cards, four learned": (OWN_CARDS, 4, "learned"),
}


def practised_seats(rules: Any, players: int, field: str, seed: int = 0, games: int | None = None) -> list[Strategy]:
    """Return the table's strategies, with the weights that practice gave in place of `learned`."""
    seats = [find_strategy(name) for name in ("learned", *[field] * (players - 1))]
    table = practice_table(Job(parse_rules(rules), Lineup("", tuple(seats)), 0), seed)
    player = playing_by(practise(table, read_threads(None), games), "practised")
    return [player if seat == seats[0] else seat for seat in seats]


def seconds_a_game(rules: Any, seats: list[Any], games: int) -> float:
    start = time.process_time()
    unosim.simulate(rules, seats=seats, games=games, threads=1)
    return (time.process_time() - start) / games


@click.group(invoke_without_command=True)
@click.pass_context
def main(context: click.Context) -> None:
    """Without the name of a part, all but `spread` are run."""
    for part in () if context.invoked_subcommand else (speed, strength):
        context.invoke(part)


@main.command()
def strength() -> None:
    """Wins on games that practice never saw, and the CPU time of practice in casual games."""
    for name, (rules, players, field) in TABLES.items():
        if field != "learned":
            practised_seats(rules, players, field, games=100)  # compiles
            cpu, clock = time.process_time(), time.perf_counter()
            player = practised_seats(rules, players, field)[0]
            cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
            cost = cpu / seconds_a_game(rules, ["casual"] * players, 500_000) / 1e6
            rows = unosim.tournament([player, "expert"], rules=rules, field=field, players=players, games=600_000)
            wins = rows.summary().query("metric == 'win_rate' and field == 'all'")
            both = ", ".join(f"{row['strategy']} {row['estimate']:.1%}" for _, row in wins.iterrows())
            print(f"{name}: {both}; {cpu:.1f} s of CPU, {cost:.1f} million casual games, {cpu / clock:.1f} cores")


@main.command()
def speed() -> None:
    """The memory of `unosim learn`, while this process is small, and games a second as a share of casual players'."""
    with tempfile.TemporaryDirectory() as scratch:
        cost = command("learn", "no-mercy", "--out", Path(scratch, "weights.json"))
    print(f"unosim learn no-mercy: at most {cost.megabytes:.0f} MB")
    for label, field in (("one seat", "casual"), ("four seats", "learned")):
        seats = practised_seats("official", 4, field)
        shares = [
            seconds_a_game("official", ["casual"] * 4, 1_000_000) / seconds_a_game("official", seats, 200_000)
            for _ in range(5)
        ]
        print(f"{label}: {statistics.median(shares):.2f} of casual's speed")


@main.command()
@click.option("--seeds", default=5, show_default=True)
def spread(seeds: int) -> None:
    """The standard deviation of figures from one practice seed to another, with the sampling error taken out."""
    for name, (rules, players, field) in TABLES.items():
        found = []
        for seed in range(seeds):
            seats = practised_seats(rules, players, field, seed)
            options: dict[str, Any] = {"seats": seats, "seating": "shuffle", "games": 200_000, "seed": seed}
            found += [
                unosim.simulate(rules, **options).summary(),
                unosim.worth(rules, **options, practised=False).summary(),
            ]
        figures = pd.concat(found).groupby(["metric", "group"])
        variance = figures["estimate"].var() - figures["se"].mean() ** 2
        deviation, turns = variance.clip(lower=0) ** 0.5, figures["estimate"].mean()["turns", "all"]
        print(
            f"{name}: win rate {100 * deviation['win_rate_by_player', '1']:.2f} points, "
            f"worth at most {100 * deviation['worth'].max():.2f}, turns {deviation['turns', 'all'] / turns:.1%}"
        )


if __name__ == "__main__":
    main()
