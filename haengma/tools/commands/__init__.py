"""What each command takes, and which module does its work.

Those modules are imported late, because `--help` must not wait for Numba.
"""
