"""What unosim writes: single files, and results folders in the format of docs/results-folders.md."""
