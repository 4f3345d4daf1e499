"""What to fit, and how."""

import dataclasses
from collections.abc import Sequence

from haengma.errors import HaengmaError, require_range
from haengma.features.catalogue import PRESETS, Preset, group_called
from haengma.patterns.harvest import check_harvest
from haengma.policy.fitting.methods import method_called

MAX_EPOCHS = 10_000


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe:
    """Settings for `train`. Whatever is None follows the preset and the number of moves.

    The `preset` is by default `coulom`, or that of the model which the fit starts from. Its groups
    change by `added` and `without`, which hold names. `radius` and `min_count` are for the harvest.

    A share `held_out` of the games, drawn by `seed`, is kept back. They score the model, and choose
    the strength of the `prior`. With `player`, only that player's moves are learnt from.

    The `method` is `mm`, `lbfgs` or `sgd`. The last goes through the games `epochs` times, and the
    fit of interactions `interaction_epochs` times. With `worth`, each group is left out in turn to
    see what it adds. A fit `by_rank` gives each gamma a slope in the mover's rank, and is by `sgd`.
    """

    preset: str | None = None
    added: Sequence[str] = ()
    without: Sequence[str] = ()
    radius: int | None = None
    min_count: int | None = None
    held_out: float = 0.05
    seed: int = 0
    player: str | None = None
    method: str | None = None
    prior: float | None = None
    epochs: int | None = None
    interaction_epochs: int | None = None
    worth: bool = False
    by_rank: bool = False

    def __post_init__(self) -> None:
        if self.preset is not None and self.preset not in PRESETS:
            raise HaengmaError(f"the preset is one of {', '.join(PRESETS)}, not {self.preset!r}")
        for field in ("added", "without"):
            names = getattr(self, field)
            object.__setattr__(self, field, (names,) if isinstance(names, str) else tuple(names))
        for name in (*self.added, *self.without):
            group_called(name)
        if both := set(self.added) & set(self.without):
            raise HaengmaError(f"the group {min(both)!r} is both added and left out")
        check_harvest(radius_of(self), self.min_count)
        if radius_of(self) > (largest := preset_of(self).max_radius):
            raise HaengmaError(f"the preset {self.preset} uses patterns up to radius {largest}")
        require_range("the held-out share", self.held_out, 0, 0.9)
        method_called(method_of(self))
        if self.by_rank and method_of(self) != "sgd":
            raise HaengmaError(f"a fit by rank uses the method sgd, not {self.method}")
        if self.prior is not None:
            require_range("the prior's strength", self.prior, 0.01, 1_000_000)
        for epochs in (self.epochs, self.interaction_epochs):
            require_range("the number of epochs", 1 if epochs is None else epochs, 1, MAX_EPOCHS)


def preset_of(recipe: Recipe) -> Preset:
    """The preset that a recipe names, or else the default one."""
    return PRESETS[recipe.preset or "coulom"]


def radius_of(recipe: Recipe) -> int:
    """The largest pattern to harvest."""
    return preset_of(recipe).radius if recipe.radius is None else recipe.radius


def method_of(recipe: Recipe) -> str:
    """How the gammas are fitted."""
    usual = "sgd" if recipe.by_rank else preset_of(recipe).method
    return usual if recipe.method is None else recipe.method


def groups_of(recipe: Recipe, inherited: Sequence[str] | None) -> list[str]:
    """The model's groups, from the preset's or from those of the model that it starts from."""
    usual = inherited or [group.name for group in preset_of(recipe).groups]
    names = list(dict.fromkeys([*usual, *recipe.added]))
    for name in recipe.without:
        if name not in names:
            raise HaengmaError(f"cannot leave out {name!r}: the groups are {', '.join(names)}")
    if not set(names) - set(recipe.without):
        raise HaengmaError("a model needs at least one group")
    return [name for name in names if name not in recipe.without]
