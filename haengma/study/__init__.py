"""Studying games and models: finding shapes, reviewing a game, comparing and exporting models."""
