"""What is played: the keys, their checks, rule files and expressions."""
