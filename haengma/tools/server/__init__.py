"""The board in the browser. The page keeps the game tree, and the server only answers questions."""

HOST = "127.0.0.1"  # so that no other machine can reach it
