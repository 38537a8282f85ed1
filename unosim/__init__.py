"""Plays millions of games of UNO in seconds, and tells what a rule really does."""
