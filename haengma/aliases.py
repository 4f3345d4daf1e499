"""Released names that now have a better one, or a new home. They keep working."""

import copy
import functools
import importlib
import inspect
from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type[Any])


def lazy_exports(package: str, **homes: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its home when it is asked for."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(homes[name]), name)

    return find


def released_as(**aliases: str) -> Callable[[Class], Class]:
    """Let fields of a keyword-only dataclass be given and read by their released names too.

    `dataclasses.asdict` and `fields` keep giving the released names. `dataclasses.replace`
    therefore passes those, which is why the present name wins if both are given.
    """

    def decorate(cls: Class) -> Class:
        construct, signature = cls.__init__, inspect.signature(cls.__init__)

        @functools.wraps(construct)
        def construct_with_aliases(self: object, **settings: Any) -> None:
            given = [name for name, alias in aliases.items() if alias in settings]
            construct(self, **{name: settings.pop(aliases[name]) for name in given} | settings)

        more = [signature.parameters[name].replace(name=alias) for name, alias in aliases.items()]
        listed = signature.replace(parameters=[*signature.parameters.values(), *more])
        vars(construct_with_aliases)["__signature__"] = listed
        fields = list(map(copy.copy, cls.__dataclass_fields__.values()))
        for field in (each for each in fields if each.name in aliases):
            setattr(cls, aliases[field.name], property(attrgetter(field.name)))
            field.name = aliases[field.name]
        cls.__init__ = construct_with_aliases
        cls.__dataclass_fields__ = {field.name: field for field in fields}
        return cls

    return decorate
