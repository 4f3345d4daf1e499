"""Have one of KataGo's networks label at least so many positions of one size.

    python -m recipes.value_networks.label FOLDER SIZE TEACHER.bin.gz COUNT [--jobs N]

FOLDER has the openings, and gets the files of samples. Another run adds more.
"""

import argparse
import math
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from haengma import Workers
from haengma.learning.device import DEVICE, POINTS_AT_ONCE
from haengma.learning.network.dataset import ILLEGAL
from haengma.learning.network.pytorch_network import CHAINS_STEP
from haengma.learning.samples.katago_network import KataGoNetwork
from haengma.learning.samples.teacher import LEAST_SIDE_FOR_LEAD
from haengma.policy import MoveEvaluator
from recipes.value_networks import openings
from recipes.value_networks.lines import Lines

Samples = dict[str, Tensor]  # each by position first, and from the mover's side

INPUTS = ("kind", "detail", "tactics", "place", "safety", "chain")
FLATTENING = 0.55  # the power of the probabilities by which a move is drawn widely
BATCHES_IN_A_FILE = 32


def model_for(size: int) -> str:
    """The shipped model whose gammas the policy head corrects. On 9x9, `best` costs too much."""
    return "linear" if size <= 11 else "best"


def most_chains(size: int) -> int:
    """The rare position with more is dropped, so that all batches have one shape."""
    return (size * size * 2 // 5 // CHAINS_STEP + 1) * CHAINS_STEP


def label_and_advance(lines: Lines, teacher: KataGoNetwork) -> Samples:
    """Label the end of each line, and play a move there."""
    size, signs, (inputs, *arrays) = lines.size, lines.signs, lines.positions()
    log_priors, planes, globals_, legal = (torch.from_numpy(each).to(DEVICE) for each in arrays)
    win, margin, ownership, logits = teacher(planes.unflatten(1, (size, size)), globals_)
    komi = torch.tensor(signs * lines.komi, dtype=torch.float32, device=DEVICE)
    lead = komi + margin if size >= LEAST_SIDE_FOR_LEAD else ownership.sum(1)
    lead, logits = lead.clamp(-(size**2), size**2), logits.float().masked_fill(~legal, -torch.inf)
    by_gammas = log_priors.masked_fill(~legal | (log_priors == ILLEGAL), -torch.inf)
    wide = (FLATTENING * logits).softmax(1) + (FLATTENING * by_gammas).softmax(1)
    moves = (each.multinomial(1)[:, 0].cpu().numpy() for each in (logits.softmax(1), wide))

    leads = signs * lead.cpu().numpy()
    kept = np.flatnonzero(lines.is_fair(leads) & (inputs["chain"].max(1) < most_chains(size)))
    lines.advance(leads, *moves)
    by_point = {"ownership": ownership, "policy": logits.softmax(1), "log_priors": log_priors}
    labels = {name: each.half() for name, each in by_point.items()}
    labels |= {"komi": komi, "win": win, "lead": lead}
    fields = {name: inputs[name][kept].reshape(-1, size, size) for name in INPUTS}
    fields["chain"] = fields["chain"].astype(np.uint8)
    return {name: each[kept].cpu() for name, each in labels.items()} | {
        name: torch.from_numpy(each) for name, each in fields.items()
    }


def label(folder: Path, size: int, teacher_file: Path, count: int, jobs: int) -> int:
    """Write files of samples, and return how many samples they hold."""
    teacher, games = KataGoNetwork(teacher_file), openings.load(folder, size)
    model, run = MoveEvaluator.load(model_for(size), size).model, secrets.randbits(32)

    def work(job: int) -> int:
        at_once, total = POINTS_AT_ONCE // size**2, 0
        lines = Lines(size, at_once, games, model.new_rater(), [run, job])
        while (missing := count / jobs - total) > 0:
            batches = min(math.ceil(missing / at_once), BATCHES_IN_A_FILE)
            parts = [label_and_advance(lines, teacher) for _ in range(batches)]
            samples = {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
            file = folder / f"samples-{size}-{run}-{job}-{total}.safetensors"
            save_file(samples, file, {"teacher": teacher.name})
            total += len(samples["win"])
        return total

    with ThreadPoolExecutor(jobs) as threads:
        return sum(threads.map(work, range(jobs)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    for name, kind in {"folder": Path, "size": int, "teacher_file": Path, "count": int}.items():
        parser.add_argument(name, type=kind)
    parser.add_argument("--jobs", type=int, default=Workers().jobs)
    torch.set_num_threads(1)
    print(f"The teacher labelled {label(**vars(parser.parse_args())):,} positions.")
