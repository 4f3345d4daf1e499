"""Fitting a network: its examples, its loss, its gradient and its optimiser."""
