"""Measuring a model on games: its scores, its effects, and the moves that it favours."""
