"""The public functions that both play and present. `experiments/` does the one, and `reporting/` the other."""

import os
from collections.abc import Iterable
from typing import Any

from unosim.errors import InputError, notify, quoted
from unosim.experiments.balance import Balancing
from unosim.experiments.playing.execution import Progress, Setup
from unosim.experiments.replay import watch_game
from unosim.experiments.report import Subject, play_or_load
from unosim.reading import one_or_many
from unosim.reporting.page.files import check_path
from unosim.reporting.terminal.balance import rule_file_text, stopped_notice
from unosim.request.goals import TargetLike
from unosim.request.grid_options import ToggleLike, VaryLike
from unosim.request.options import Count, Players, SlotLike
from unosim.results.balance import Balance
from unosim.results.replay import Replay
from unosim.results.report import Report
from unosim.rules.expression import DEFAULT_BASE
from unosim.rules.parts import RulesLike
from unosim.strategy.handicap import HandicapLike
from unosim.strategy.lineup import SeatsLike
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike
from unosim.summaries.standings import outcome_of


def replay(
    rules: RulesLike = DEFAULT_BASE,
    *,
    game: Count = 0,
    players: Players | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    hands: bool = False,
) -> Replay:
    """Play game number `game` of the run with these arguments again, at one count of `players` (4).

    With `hands`, each seat's hand is shown at its turn.
    """
    return Replay(watch_game(rules, game, players, strategy, seats, seating, seed, handicap), hands)


def report(
    *rules: Subject | Iterable[Subject],
    out: str | os.PathLike[str] | None = None,
    title: str | None = None,
    players: Players | None = None,
    games: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    margin: float | str | None = None,
    threads: Count | None = None,
    cluster: Any = None,
    progress: Progress | None = None,
) -> Report:
    """Play `rules` and report on them, or report on a results folder or on results, which plays nothing.

    Later rule sets are compared with the first, and one like `+stacking` is applied to it. `out` is a file to save to.
    The `title` is by default the rule file's description, or else the expression.
    """
    subjects = [subject for given in rules for subject in one_or_many(given)]
    if rules and not subjects:
        raise InputError("The list of rules is empty.")
    if out is not None:
        check_path(out)
    if title is not None and not (isinstance(title, str) and title.strip()):
        raise InputError(f"`title` must be some text, not {quoted(repr(title))}.")
    play = {"players": players, "games": games, "strategy": strategy, "seats": seats, "seating": seating, "seed": seed}
    run = play_or_load(subjects, slot, margin, Setup(threads, cluster, progress=progress), handicap=handicap, **play)

    from unosim.reporting.page.contents import page_for  # late, so that a refusal does not wait for matplotlib

    made = Report(page_for(run, title))
    if out is not None:
        made.save(out)
    return made


def balance(
    rules: RulesLike = DEFAULT_BASE,
    *,
    even: bool = False,
    target: TargetLike | None = None,
    toggle: ToggleLike | None = None,
    vary: VaryLike | None = None,
    players: Players | None = None,
    games: Count | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str | None = None,
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    slot: SlotLike | None = None,
    threads: Count | None = None,
    cluster: Any = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Balance:
    """Search for the fewest and smallest changes to `rules` that meet every `target`, like `minutes_p50=6-9`.

    `toggle` and `vary` say what may change, as in `sweep`, and `even` looks for the handicaps that give the players of
    `seats` equal chances. The finalists play `games` fresh games (200,000). `out` is a rule file for the winner.
    """
    setup, table = Setup(threads, cluster, progress=progress), (strategy, seats, seating, handicap)
    balancing = Balancing(rules, even, target, toggle, vary, players, games, *table, seed, slot, out, overwrite)
    file = balancing.file
    try:
        record = balancing.run(setup)
    except KeyboardInterrupt:
        if best := balancing.best_so_far():
            if file and best.file:
                file.write(rule_file_text(best, is_final=False))
            notify(stopped_notice(best))
        raise
    if file and outcome_of(record).file:
        file.write(rule_file_text(outcome_of(record), is_final=True))
    elif file:
        notify(f"{quoted(file.path)} is not written, since nothing meets the target.")
    return Balance(record)
