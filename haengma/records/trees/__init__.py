"""The game tree: reading it whole, adding to it, and writing it as SGF."""
