"""Prints the oldest version of each library that pyproject.toml admits, as a requirements file."""

import re
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).parent.parent / "pyproject.toml"


def floors() -> list[str]:
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    return [at_floor(library) for library in project["dependencies"] + extras["cluster"] + extras["rl"]]


def at_floor(requirement: str) -> str:
    """
    >>> at_floor("pydantic>=2.7,<3; os_name == 'nt'")
    "pydantic==2.7; os_name == 'nt'"
    """
    pinned, found = re.subn(r"^([^;>]+)>=([^,;]+)[^;]*", r"\1==\2", requirement)
    if not found:
        raise SystemExit(f"`{requirement}` in pyproject.toml needs a floor, as in `name>=1.2`.")
    return pinned


if __name__ == "__main__":
    print(*floors(), sep="\n")
