"""Reading and checking what was asked for, up to a plan."""
