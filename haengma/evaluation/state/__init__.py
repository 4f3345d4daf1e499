"""State evaluators, which say who is ahead in a position; and how they are fitted."""
