"""The Go Text Protocol: an engine with analysis commands, and a client for other engines."""

from haengma.gtp.client import Client, EngineError, RefusalError
from haengma.gtp.engine import Engine
from haengma.gtp.protocol import serve

__all__ = ["Client", "Engine", "EngineError", "RefusalError", "serve"]
