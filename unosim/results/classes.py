from unosim.results.base import Summarised, frame, record_of
from unosim.results.recommendations import Advice, Tuning
from unosim.results.runs import IN_FOLDERS, CardWorth, Comparison, Results, Sweep, Tournament

__all__ = [
    "IN_FOLDERS",
    "Advice",
    "CardWorth",
    "Comparison",
    "Results",
    "Summarised",
    "Sweep",
    "Tournament",
    "Tuning",
    "frame",
    "record_of",
]
