"""The figures of a report: a file for each kind of chart, all in one style. They know nothing of UNO."""
