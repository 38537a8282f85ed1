"""These names are in `lineup`."""

from unosim.strategy.lineup import HandicapLike, handicapped, read_handicap, why_not_dealt

__all__ = ["HandicapLike", "handicapped", "read_handicap", "why_not_dealt"]
