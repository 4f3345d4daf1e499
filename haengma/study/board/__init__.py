"""One position on a board: what is thought of it, and a game or a problem played from it."""
