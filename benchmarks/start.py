"""What the command costs before it plays, the first time and later, and whether its memory grows with the games."""

import statistics
import tempfile

from benchmarks.processes import command, python

SMALL = "run", "--players", "4", "--games", "1000"
ROUNDS = 3


def compiling_seconds(rules: str = "tang") -> float:
    with tempfile.TemporaryDirectory() as empty:
        first, second = (command(*SMALL, rules, NUMBA_CACHE_DIR=empty).seconds for _ in range(2))
        return first - second


def report(what: str, pairs: list[tuple[float, float]], unit: str) -> None:
    one, other = map(statistics.median, zip(*pairs, strict=True))
    print(f"{what:<48}{statistics.median(a / b for a, b in pairs):5.2f}  ({one:.1f} and {other:.1f} {unit})")


def main() -> None:
    command(*SMALL)
    starts = [(command(*SMALL).seconds, python("-c", "import numba, pandas").seconds) for _ in range(3 * ROUNDS)]
    report("a small warm run, over importing numba and pandas", starts, "s")
    for rules in ("tang", "tang+jump-in"):  # the plain engine, and the full one
        pairs = [(compiling_seconds(rules), command("run").seconds) for _ in range(ROUNDS)]
        report(f"compiling for {rules}, over a default run", pairs, "s")
    many, few = (command("run", "--players", "4", "--games", games).megabytes for games in ("1e8", "1e7"))
    report("peak memory at 100 million games, over 10", [(many, few)], "MB")


if __name__ == "__main__":
    main()
