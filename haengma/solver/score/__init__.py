"""Proofs of the score of a small board."""
