"""From tallies to estimates, differences and balance, each with its 95% interval."""
