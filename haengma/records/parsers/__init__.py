"""A parser for each format of record. Each gives a `Draft`."""
