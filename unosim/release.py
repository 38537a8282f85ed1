"""The release of unosim."""

RELEASE = "2.0.0"

ENGINE = "fea2c85c59dc2e34"
"""Stands for the games that this engine deals. A results folder, or a worker, with another is not mixed with them."""
