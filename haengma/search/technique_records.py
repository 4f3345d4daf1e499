"""Kernels cannot read a dataclass, so they get the techniques as a record with the same fields."""

from typing import Any

from haengma.kernels import Record, field


def record_like(defaults: Any) -> type[Record]:
    """A kind of record with a field for each technique, of the type of its default.

    A default of `"auto"` gets a switch too, as it is settled before a kernel reads it.
    """
    kinds = {name: bool if each == "auto" else type(each) for name, each in vars(defaults).items()}
    fields = {name: field(kind) for name, kind in kinds.items()}
    return type(f"{type(defaults).__name__}Record", (Record,), fields)


def copy_techniques(techniques: Any, record: Any, **changes: Any) -> None:
    """Fill in such a record."""
    for name, setting in (vars(techniques) | changes).items():
        setattr(record, name, setting)
