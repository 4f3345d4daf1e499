"""Which games are fitted, and which are held out."""

import hashlib
from collections.abc import Iterable

from haengma.errors import HaengmaError
from haengma.policy.fitting.recipe import Recipe
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.records.game import fingerprint_of


def split(games: Iterable[Game], recipe: Recipe) -> tuple[Corpus, Corpus]:
    """The games to fit and those held out. A game's moves decide, so its copies go with it.

    The first game is always fitted, and a small archive holds out its last if no other was drawn.
    """
    training, held_out = (Corpus((), recipe.player, recipe.by_rank) for _ in range(2))
    first = last = None
    for game in games:
        fingerprint = fingerprint_of(game)
        first = fingerprint if first is None else first
        if fingerprint == first:
            training.add(game)
        elif _draw(fingerprint, recipe.seed) < recipe.held_out:
            held_out.add(game)
        else:
            if last:
                training.add(last)
            last = game
    training.flush()
    if last:
        is_needed = recipe.held_out > 0 and not held_out.games and training.stones
        (held_out if is_needed else training).add(last)
    training.flush()
    held_out.flush()
    return training, held_out


def split_as_given(
    games: Iterable[Game], held_out: Iterable[Game], recipe: Recipe
) -> tuple[Corpus, Corpus]:
    """The games to fit, less any that is also held out, and the held-out ones."""
    scoring, seen = Corpus((), recipe.player, recipe.by_rank), set()
    for game in held_out:
        scoring.add(game)
        seen.add(fingerprint_of(game))
    scoring.flush()
    others = (game for game in games if fingerprint_of(game) not in seen)
    training = Corpus(others, recipe.player, recipe.by_rank)
    if scoring.games and not training.games:
        raise HaengmaError("nothing to train on: every game is also among the held-out ones")
    return training, scoring


def _draw(fingerprint: int, seed: int) -> float:
    """A number from 0 to 1 that is random, but always the same for a game and a seed."""
    digest = hashlib.sha256(f"{seed} {fingerprint}".encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48
