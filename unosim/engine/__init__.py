"""The compiled game: Numba kernels, a file a topic, on one record that holds the table."""
