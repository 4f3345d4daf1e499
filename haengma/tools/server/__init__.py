"""The board in the browser. The server keeps the games, and the page shows one of them."""

HOST = "127.0.0.1"  # so that no other machine can reach it
