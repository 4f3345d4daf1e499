"""What a model has learnt: its patterns listed, compared and exported."""
