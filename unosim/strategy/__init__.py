"""How it is played: scripts, and the numbers that the engine reads them as."""
