"""The command line and the GTP engine. There is no Go logic here, and no API."""

__all__: list[str] = []
