"""The record of a run, and the rows and findings that follow from it."""
