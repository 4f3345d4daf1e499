"""Studying games and models, by functions that return data and print nothing."""
