"""Rules, a line-up, a seed and a range of games in, a tally out."""
