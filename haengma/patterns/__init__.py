"""Shapes around a point: their hashes and symmetries, harvesting, and the database."""

from haengma.patterns.database import Pattern, PatternDatabase

__all__ = ["Pattern", "PatternDatabase"]
