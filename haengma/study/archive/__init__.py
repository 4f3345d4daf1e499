"""What is in an archive: its summary, its index, and where a shape occurs."""
