"""The options that several commands share, and what they load or claim."""
