"""Other GTP engines: talking to them, refereeing their games, and rating the results."""
