"""The layers of two small networks and their inference: one for moves, and one for positions."""
