"""Compile every build of the engine, side by side."""

from concurrent.futures import ProcessPoolExecutor

from unosim.engine.compiler.records import Build
from unosim.engine.positions.inference import stir
from unosim.run.chunk import engine


def compile_build(build: Build) -> None:
    engine(build)
    if build == Build.SMALL:  # `advise` has an entry point of its own, which most of its tests need.
        engine(build, stir)


if __name__ == "__main__":
    with ProcessPoolExecutor(len(Build)) as pool:
        list(pool.map(compile_build, Build))
