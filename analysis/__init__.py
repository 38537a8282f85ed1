"""Studies: short pandas programs on the public API, which write reports/."""
