"""A file a topic: what its figures mean, and the blocks that the terminal and the page show of them."""
