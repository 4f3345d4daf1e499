"""Fitting a model: the gammas by any of three methods, and then the interactions."""
