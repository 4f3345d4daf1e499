"""What a record's headers mean, in the many ways that they are written."""
