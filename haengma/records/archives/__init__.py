"""Folders and archives of every kind, as a stream of the files in them."""
