"""Prints the tests that `make quick` runs for what differs from a commit: `python -m tools.nearby_tests HEAD`."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).parent.parent

# These pass through every layer, so they run for any change.
ALWAYS = ["tests/test_every_command.py", "tests/test_signature.py", "tests/test_public_surface.py"]

# For a changed file, the innermost of these that holds it counts.
NEAR = {
    "unosim": ["tests/rules", "tests/commands"],
    "unosim/cards": ["tests/rules", "tests/engine"],
    "unosim/rules": ["tests/rules", "tests/engine/test_keys_take_effect.py"],
    "unosim/strategy": ["tests/strategy"],
    "unosim/engine": ["tests/engine"],
    "unosim/engine/compiler": ["tests/engine/test_cache.py", "tests/engine/test_same_games.py"],
    "unosim/engine/scripts": ["tests/strategy/test_words.py", "tests/referee/test_choices.py"],
    "unosim/engine/positions": ["tests/advice"],
    "unosim/engine/interviews": ["tests/bots"],
    "unosim/envs.py": ["tests/bots"],
    "unosim/run/askers.py": ["tests/bots"],
    "unosim/run/view.py": ["tests/bots"],
    "unosim/run": ["tests/batch", "tests/engine/test_same_games.py"],
    "unosim/stats": ["tests/stats", "tests/compare"],
    "unosim/wording": ["tests/report", "tests/compare/test_tables.py", "tests/commands"],
    "unosim/request": ["tests/commands", "tests/compare", "tests/rules/test_numbers.py"],
    "unosim/summaries": ["tests/commands", "tests/compare", "tests/batch/test_kept_folders.py"],
    "unosim/store": ["tests/batch"],
    "unosim/charts": ["tests/report", "tests/test_studies.py"],
    "unosim/reporting": ["tests/report", "tests/compare/test_tables.py", "tests/commands"],
    "unosim/reporting/rulebook": ["tests/rules"],
    "unosim/results": ["tests/commands", "tests/compare"],
    "unosim/experiments": ["tests/compare", "tests/commands", "tests/strategy/test_tournament.py"],
    "unosim/experiments/balance.py": ["tests/balance"],
    "unosim/experiments/balancing": ["tests/balance"],
    "unosim/experiments/playing.py": ["tests/batch"],
    "unosim/experiments/report.py": ["tests/report"],
    "unosim/experiments/report_games.py": ["tests/report"],
    "unosim/advice": ["tests/advice"],
    "unosim/cli": ["tests/commands", "tests/batch/test_interruptions.py"],
    "configs": ["tests/rules"],
    "configs/strategies": ["tests/strategy"],
    "analysis": ["tests/test_studies.py"],
    "docs": ["tests/test_docs.py", "tests/rules/test_rules_page.py"],
    "README.md": ["tests/test_docs.py"],
    "tests/referee": ["tests/referee", "tests/engine/test_properties.py"],
    "tools": ["tests/test_tools.py"],
    "Makefile": ["tests/test_tools.py"],
    "pyproject.toml": ["tests/test_tools.py", "tests/test_wheel.py"],
}


def nearby_tests(changed: Iterable[str]) -> list[str]:
    paths = {*ALWAYS, *(path for file in changed for path in _near(PurePosixPath(file)))}
    return sorted(path for path in paths if (ROOT / path).exists() and str(PurePosixPath(path).parent) not in paths)


def _near(file: PurePosixPath) -> list[str]:
    if file.match("test_*.py"):
        return [str(file)]
    listed = next((NEAR[str(place)] for place in (file, *file.parents) if str(place) in NEAR), [])
    if file.parts[0] == "tests" and len(file.parts) > 2:  # a helper or a fixture of that folder's tests
        return [*listed, f"tests/{file.parts[1]}"]
    if file.parts[0] in ("unosim", "tools") and file.suffix == ".py" and file.name != "__main__.py":
        return [*listed, str(file)]  # for its doctests
    return listed


def changed_since(commit: str) -> list[str]:
    questions = (["diff", "--name-only", commit, "--"], ["ls-files", "--others", "--exclude-standard"])
    answers = (subprocess.check_output(["git", *question], cwd=ROOT, text=True) for question in questions)
    return [file for answer in answers for file in answer.splitlines()]


if __name__ == "__main__":
    print(*nearby_tests(changed_since(sys.argv[1])))
