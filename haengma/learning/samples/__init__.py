"""Making training samples: self-play, and the teachers that label its positions."""
