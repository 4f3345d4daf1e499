"""The coach: a game's mistakes, and a player's rank and habits."""
