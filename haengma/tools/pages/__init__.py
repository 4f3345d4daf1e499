"""Web pages. Each is one file, which holds its own style, script and data, and fetches nothing."""

from typing import Any

import jinja2

from haengma import __version__
from haengma.explaining.explanation import gamma_text
from haengma.text import printable

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"gamma": gamma_text, "number": "{:,}".format, "percent": "{:.1%}".format}
_TEMPLATES.filters["printable"] = printable
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, **values: Any) -> bytes:
    """A page. Every value is escaped, and so shows as text."""
    page = _TEMPLATES.get_template(template).render(version=__version__, **values)
    return page.encode(errors="replace")


def rounded(number: float) -> float:
    """To three figures, which keeps a page small."""
    return float(f"{number:.3g}")
