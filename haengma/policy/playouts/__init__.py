"""Playouts: games that are finished by drawing each move from the gammas."""
