"""Charts, each a function that draws on the `ax` that it is given, in whatever matplotlib style is in force.

`house_style` gives them the look of a report. Only it and `deck` import matplotlib before something is drawn.
"""
