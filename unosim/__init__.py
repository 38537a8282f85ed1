"""Plays millions of games of UNO in seconds, and tells what a rule really does.

Only the names in `__all__` are public. Each is imported on first use, so that the command line starts at once.
"""

import importlib

from unosim.release import RELEASE

TYPE_CHECKING = False  # importing `typing` would lengthen the moment in which Ctrl-C gives a traceback
if TYPE_CHECKING:
    from unosim.advice import advise as advise
    from unosim.errors import InputError as InputError
    from unosim.experiments.balance import balance as balance
    from unosim.experiments.replay import replay as replay
    from unosim.experiments.report import report as report
    from unosim.experiments.runs import compare as compare
    from unosim.experiments.runs import load as load
    from unosim.experiments.runs import match as match
    from unosim.experiments.runs import resume as resume
    from unosim.experiments.runs import simulate as simulate
    from unosim.experiments.runs import sweep as sweep
    from unosim.experiments.runs import tournament as tournament
    from unosim.experiments.training import learn as learn
    from unosim.experiments.training import tune as tune
    from unosim.experiments.worth import worth as worth
    from unosim.results.description import describe as describe
    from unosim.results.plots import plot as plot
    from unosim.strategy.function import PASS as PASS
    from unosim.strategy.function import compiled as compiled
    from unosim.strategy.script import Strategy as Strategy

__version__ = RELEASE

_HOMES = {name: f"experiments.{name}" for name in ("balance", "replay", "report", "worth")}
_HOMES |= dict.fromkeys(("compare", "load", "match", "resume", "simulate", "sweep", "tournament"), "experiments.runs")
_HOMES |= dict.fromkeys(("learn", "tune"), "experiments.training")
_HOMES |= {
    "InputError": "errors",
    "PASS": "strategy.function",
    "Strategy": "strategy.script",
    "advise": "advice",
    "compiled": "strategy.function",
    "describe": "results.description",
    "plot": "results.plots",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'unosim' has no attribute {name!r}")
    globals()[name] = found = getattr(importlib.import_module(f"unosim.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
