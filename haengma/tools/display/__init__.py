"""The terminal, and how results that several commands share are shown in it."""
