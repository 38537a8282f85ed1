"""The release of unosim."""

RELEASE = "1.0.0"

ENGINE = "bafa8b0deb1a7335"
"""Stands for the games that this engine deals. A results folder, or a worker, with another is not mixed with them."""
