"""Compile every build of the engine, side by side."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product

from unosim.engine.compiler.records import Build
from unosim.engine.interviews.asking import answer_question
from unosim.engine.interviews.stepping import step_games
from unosim.engine.positions.inference import stir
from unosim.engine.series import play_series
from unosim.run.machine_code import engine

# Each is an entry point, a build and whether it is for plain games. The short ones come last, to fill the gaps.
PROGRAMS: list[tuple[Callable[..., int], Build, bool]] = [
    *product([play_series], Build, [False]),
    (play_series, Build.SMALL, True),
    (stir, Build.SMALL, False),
    *product([answer_question], Build, [False]),
    *product([step_games], Build, [False]),
]


def compile_program(number: int) -> None:
    entry, build, is_plain = PROGRAMS[number]
    engine(build, entry, is_plain=is_plain)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(compile_program, range(len(PROGRAMS))))
