"""The release of unosim."""

RELEASE = "1.0.0"
