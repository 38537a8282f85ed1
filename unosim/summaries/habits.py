"""The names by which reporting/ knows habits."""

from unosim.summaries.practised import GAPS as GAPS
from unosim.summaries.practised import Habit as Habit
from unosim.summaries.practised import Split as Split
