"""A move in a Go player's words, from its gammas. `MoveEvaluator.explain` is the way in."""
