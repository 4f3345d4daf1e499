"""What a model's file keeps of a user's group: enough to read its weights, and to know its code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from haengma.errors import HaengmaError
from haengma.features.catalogue import GROUPS
from haengma.features.code_digest import have_other_code
from haengma.features.group import FeatureGroup, Levels

_REMEDY = "give the file that declares it to --features, or in Python to load_groups"


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredGroup(FeatureGroup):
    """A user's group without its code, as the file `source` describes it. It rates no move."""

    source: str

    @classmethod
    def of(
        cls, name: str, description: str, levels: Mapping[str, str], source: str, digest: str | None
    ) -> "StoredGroup":
        """`levels` maps each level's name to its sentence. An older file has no `digest`."""

        def refuse() -> NoReturn:
            raise HaengmaError(f"{source} was loaded only for its weights, and so rates no move")

        listed = Levels.listed(levels)
        return cls(name, description, listed, compile=refuse, code=lambda: digest, source=source)

    def objection_to(self, group: FeatureGroup) -> str | None:
        """Why a group of this name is not the one that the model was fitted with, if it is not."""
        if group.levels.signature != self.levels.signature:
            return f"{self.source} was fitted when {self.name!r} had other levels"
        if have_other_code(self.code(), group.code()):
            return (
                f"{self.source} was fitted when the feature group {self.name!r} had other code:"
                " go back to that code, or train the model again"
            )
        return None

    def declared(self) -> FeatureGroup:
        """The same group with its code, which the user must have declared."""
        if self.name not in GROUPS:
            raise HaengmaError(f"{self.source} needs the features {self.name!r}: {_REMEDY}")
        if objection := self.objection_to(GROUPS[self.name]):
            raise HaengmaError(objection)
        return GROUPS[self.name]

    def __reduce__(self) -> tuple[Any, ...]:
        facts = self.name, self.description, dict(self.levels), self.source, self.code()
        return StoredGroup.of, facts
