"""Fit a value network on the samples in a folder. They are all kept on the GPU.

    python -m recipes.value_networks.fit FOLDER SIZE OUTPUT.hgm STEPS [--start FILE]
        [--channels N] [--layers N] [--rate R]

SIZE is 9 or 19. Without --start, which may be `network`, the fit begins with random weights.
"""

import argparse
import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from haengma.kernels import Array
from haengma.learning import TrainingSettings
from haengma.learning.device import DEVICE, POINTS_AT_ONCE
from haengma.learning.network.dataset import turned_places
from haengma.learning.network.descent import Optimiser
from haengma.learning.network.loss import (
    LEAD_WEIGHT,
    LOSSES,
    POINT_WEIGHT,
    POLICY_WEIGHT,
    WIN_WEIGHT,
)
from haengma.learning.network.value_training import first_matrices
from haengma.network.encoding import PointInput
from haengma.network.quantisation import CALIBRATION_BOARDS, calibrate
from haengma.network.value_net import weights_of
from haengma.policy import MoveEvaluator
from haengma.value import StateEvaluator
from recipes.value_networks.label import INPUTS, model_for, most_chains
from recipes.value_networks.loss import losses_of

# By network: the boards that it serves, each with its share of the steps.
SHARES = {9: {9: 0.9, 7: 0.04, 11: 0.06}, 19: {19: 0.92, 13: 0.08}}
HELD_OUT_BATCHES = 20
STEPS_BETWEEN_TURNS = 100  # of the optimiser's axes, for which the GPU must wait
STEPS_BETWEEN_REPORTS = 3000


class SampleSet:
    """The samples of one size of board. The last ones are held out."""

    def __init__(self, folder: Path, size: int, is_compiled: bool) -> None:
        files = sorted(folder.glob(f"samples-{size}-*.safetensors"))
        if not files:
            raise SystemExit(f"{folder} has no samples of size {size}: label some first")
        self.teachers = {safe_open(file, "pt").metadata()["teacher"] for file in files}
        parts = [load_file(file, str(DEVICE)) for file in files]
        self._all = {name: torch.cat([part.pop(name) for part in parts]) for name in list(parts[0])}
        torch.cuda.empty_cache()  # the parts' memory, which another fit may need
        self._batch, self._size = POINTS_AT_ONCE // size**2, size
        self.count = len(self._all["win"])
        self._fitted = self.count - min(HELD_OUT_BATCHES * self._batch, self.count // 2)
        self._turns = torch.tensor(turned_places(size, size), device=DEVICE)
        self._losses = torch.compile(losses_of, dynamic=False) if is_compiled else losses_of

    def losses_of_a_batch(self, matrices: list[Tensor]) -> Tensor:
        """Those of samples that are drawn at random, each turned at random."""
        chosen = torch.randint(self._fitted, (self._batch,), device=DEVICE)
        places = self._turns[torch.randint(len(self._turns), (self._batch,), device=DEVICE)]
        batch = {name: _turned(each[chosen], places) for name, each in self._all.items()}
        return self._losses(matrices, batch, most_chains(self._size))

    @torch.no_grad()
    def held_out_losses(self, matrices: list[Tensor]) -> dict[str, float]:
        """The mean of each part of the loss."""
        held_out, total = torch.arange(self._fitted, self.count, device=DEVICE), 0
        for chosen in held_out.split(self._batch):
            batch = {name: each[chosen] for name, each in self._all.items()}
            total += len(chosen) * losses_of(matrices, batch, most_chains(self._size))
        return dict(zip(LOSSES, (total / len(held_out)).tolist(), strict=True))

    def boards(self, count: int) -> Array:
        """The inputs of some samples, as the kernels take them."""
        chosen = torch.randint(self._fitted, (count,), device=DEVICE)
        boards = np.zeros((count, self._size, self._size), PointInput.dtype)
        for name in INPUTS:
            boards[name] = self._all[name][chosen].cpu().numpy()
        return boards


def _turned(values: Tensor, places: Tensor) -> Tensor:
    if values.dim() == 1:
        return values
    by_point = values.flatten(1)
    return by_point.gather(1, places[:, : by_point.shape[1]]).view_as(values)


def fit(
    folder: Path, size: int, output: Path, steps: int, start: str | None, **options: Any
) -> None:
    """Write the network at each report, so that an interruption loses little."""
    shares, settings = SHARES[size], TrainingSettings(steps=steps, **options)
    compiled = size if DEVICE.type == "cuda" else None  # it pays only for most of a GPU's steps
    sets = {each: SampleSet(folder, each, each == compiled) for each in shares}
    earlier = StateEvaluator.load(start, size) if start else None
    arrays = first_matrices(settings, earlier and earlier.weights, np.random.default_rng(0))
    matrices = [torch.tensor(each, device=DEVICE, requires_grad=True) for each in arrays]
    weights = torch.tensor([WIN_WEIGHT, LEAD_WEIGHT, POINT_WEIGHT, POLICY_WEIGHT], device=DEVICE)
    detached = [each.detach() for each in matrices]
    optimiser = Optimiser(detached, settings.rate, torch, STEPS_BETWEEN_TURNS)
    teachers = {f"KataGo's network {name}" for name in sets[size].teachers}
    about = {
        "model": model_for(size),
        "model_checksums": [MoveEvaluator.load(model_for(size), size).checksum],
        "channels": arrays[0].shape[1],
        "layers": len(arrays) - 2,
        "rate": settings.rate,
        "batch": POINTS_AT_ONCE // size**2,
        "lessons": sum(each.count for each in sets.values()),
        "teachers": sorted(teachers.union(earlier.metadata["teachers"] if earlier else ())),
        "start": earlier and earlier.metadata,
    }
    boards = sets[size].boards(CALIBRATION_BOARDS)

    _report(0, sets, matrices)
    board_sizes = random.Random(0).choices(list(shares), list(shares.values()), k=steps)
    for done, board_size in enumerate(board_sizes, 1):
        loss = sets[board_size].losses_of_a_batch(matrices) @ weights
        optimiser.step(torch.autograd.grad(loss, matrices), (done - 1) / steps)
        if done % STEPS_BETWEEN_REPORTS == 0 or done == steps:
            fitted = weights_of([each.cpu().numpy() for each in detached])
            calibration = calibrate(fitted, boards) if done == steps else None
            so_far = about | {"steps": done, "losses": _report(done, sets, matrices)[size]}
            StateEvaluator("network", fitted, so_far, calibration=calibration).save(output)


def _report(
    steps: int, sets: dict[int, SampleSet], matrices: list[Tensor]
) -> dict[int, dict[str, float]]:
    losses = {size: samples.held_out_losses(matrices) for size, samples in sets.items()}
    for size, parts in losses.items():
        told = ", ".join(f"{name} {loss:.4f}" for name, loss in parts.items())
        print(f"After {steps:,} steps, the losses on {size}x{size} are: {told}.", flush=True)
    return losses


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    for name, kind in {"folder": Path, "size": int, "output": Path, "steps": int}.items():
        parser.add_argument(name, type=kind)
    for name, kind in {"--start": str, "--channels": int, "--layers": int}.items():
        parser.add_argument(name, type=kind)
    parser.add_argument("--rate", type=float, default=TrainingSettings.rate)
    torch.backends.cudnn.benchmark = True
    fit(**vars(parser.parse_args()))
