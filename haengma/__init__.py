"""Knowledge and patterns for evaluating Go moves, and an alpha-beta player that uses them.

The API is what each package's `__all__` names. Nothing heavy is imported here, so that the command
line starts at once.
"""

from haengma.errors import HaengmaError
from haengma.parallel import Workers

__version__ = "0.1.0"
__all__ = ["HaengmaError", "Workers"]
