"""A file a question, and the results that answer it."""
