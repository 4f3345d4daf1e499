"""The exception for bad input, and the range check that raises it."""

import math


class HaengmaError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user as it is."""


def require_range(name: str, value: float, lowest: float, highest: float = math.inf) -> None:
    """Refuse a value that is not a finite number from `lowest` to `highest`."""
    if not lowest <= value <= highest or value == math.inf:
        allowed = f"at least {lowest:,}" if highest == math.inf else f"{lowest:,} to {highest:,}"
        raise HaengmaError(f"{name} must be {allowed}, not {value}")
