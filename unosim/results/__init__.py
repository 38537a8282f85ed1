"""What the public functions return: the pandas layer."""
