"""Results folders. docs/results-folders.md gives the format, which every later release must open."""
