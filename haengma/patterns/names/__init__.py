"""The names of moves. Tactics are read out, and every other name is drawn as a small diagram."""
