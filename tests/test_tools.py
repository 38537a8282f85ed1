"""What the Makefile runs: making a virtual environment, and picking tests."""

import subprocess
from pathlib import Path

import pytest

from tools.floors import floors
from tools.nearby_tests import ALWAYS, NEAR, nearby_tests

ROOT = Path(__file__).parent.parent

# Stands in for a Python of any version: it tells its version, and makes a venv that holds a copy of itself.
PYTHON = """#!/bin/sh
if [ "$1" = -c ]; then echo {version}; exit; fi
rm -rf "$4" && mkdir -p "$4/bin" && cp "$0" "$4/bin/python" && touch "$4/bin/pip"
"""


def make_python(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PYTHON.format(version=version))
    path.chmod(0o755)
    return path


@pytest.fixture
def make_venv(tmp_path):
    """Returns the message, the version that the venv then has, and whether it is the one from before."""

    def make(present, default, asked, newest=""):
        venv = tmp_path / "venv"
        if present:
            make_python(venv / "bin/python", present)
            (venv / "bin/pip").touch()
            (venv / "old").touch()
        make_python(tmp_path / "path/python3", default)
        named = make_python(tmp_path / "asked", asked) if asked else ""
        command = ["sh", ROOT / "tools/venv.sh", venv, "3.11", newest, named]
        done = subprocess.run(command, env={"PATH": f"{tmp_path}/path:/usr/bin:/bin"}, capture_output=True, text=True)
        assert (done.returncode != 0) == ("This needs" in done.stderr)
        version = subprocess.check_output([venv / "bin/python", "-c"], text=True).strip() if venv.exists() else None
        return done.stderr, version, (venv / "old").exists()

    return make


@pytest.mark.parametrize(
    ("present", "default", "asked", "version", "is_kept"),
    [
        (None, "3.11", None, "3.11", False),
        (None, "3.9", "3.12", "3.12", False),
        ("3.9", "3.9", "3.12", "3.12", False),
        ("3.9", "3.13", None, "3.13", False),
        ("3.11", "3.11", "3.12", "3.12", False),
        ("3.12", "3.9", None, "3.12", True),
        ("3.12", "3.11", "3.12", "3.12", True),
    ],
)
def test_a_venv_is_kept_only_if_its_python_is_fit_and_wanted(make_venv, present, default, asked, version, is_kept):
    assert make_venv(present, default, asked)[1:] == (version, is_kept)


@pytest.mark.parametrize(("default", "newest"), [("2.7", ""), ("3.9", ""), ("3.10", ""), ("3.13", "3.12")])
def test_an_unfit_python_is_named_and_makes_no_venv(make_venv, default, newest):
    message, version, _ = make_venv(None, default, None, newest)
    assert f"`python3` is {default}" in message
    assert "PYTHON=" in message
    assert version is None


def test_asking_for_an_unfit_python_leaves_a_good_venv_alone(make_venv):
    assert make_venv("3.12", "3.12", "3.9")[1:] == ("3.12", True)


def test_the_floors_replace_nothing_in_a_colab_notebook():
    colab = {"numba": (0, 61, 2), "numpy": (2, 1), "pandas": (2, 2), "matplotlib": (3, 10), "pyarrow": (18,)}
    colab |= {"scipy": (1, 16), "rich": (13, 9), "click": (8, 4), "pydantic": (2, 13)}
    oldest = dict(floor.partition(";")[0].split("==") for floor in floors())
    assert [name for name, version in colab.items() if tuple(map(int, oldest[name].split("."))) > version] == []


def test_the_map_of_nearby_tests_names_only_what_exists():
    paths = {*ALWAYS, *NEAR, *(path for tests in NEAR.values() for path in tests)}
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize(
    ("changed", "added"),
    [
        ([], []),
        (["unosim/stats/gone.py"], ["tests/stats", "tests/compare"]),
        (["unosim/store/folder.py", "tests/batch/test_resuming.py"], ["tests/batch", "unosim/store/folder.py"]),
        (["tests/stats/pools.py", "tests/test_gone.py", "notes.txt"], ["tests/stats"]),
        (["configs/strategies/expert.toml"], ["tests/strategy"]),
    ],
)
def test_a_change_brings_the_tests_near_it(changed, added):
    assert set(nearby_tests(changed)) == {*ALWAYS, *added}
