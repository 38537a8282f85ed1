"""Compile every build of the engine, side by side."""

from concurrent.futures import ProcessPoolExecutor

from unosim.engine.compiler.records import Build
from unosim.engine.interviews.asking import answer_question
from unosim.engine.interviews.stepping import step_games
from unosim.engine.positions.inference import stir
from unosim.engine.series import play_series
from unosim.run.machine_code import engine


def compile_build(build: Build) -> None:
    for entry in (play_series, answer_question, step_games):
        engine(build, entry)
    if build == Build.SMALL:
        engine(build, play_series, is_plain=True)
        engine(build, stir)


if __name__ == "__main__":
    with ProcessPoolExecutor(len(Build)) as pool:
        list(pool.map(compile_build, Build))
