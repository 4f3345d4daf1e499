"""The two fits, by gradient descent: the gammas of the groups that read, and the head."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from haengma.features.catalogue import READING
from haengma.features.extractor import Extractor
from haengma.kernels import Array
from haengma.network import outputs
from haengma.network.encoding import HINTS
from haengma.policy.model.correction import FIRST_PRIOR, HINTS_PER_NAT
from haengma.policy.model.head import SUMMARY_ROWS, Head, row_counts
from recipes.deep.choices import PLAIN_GROUPS, Choices

EPOCHS, BATCH, WARM_UP = 3, 256, 30
GAMMA_RATE, HEAD_RATE, HEAD_DECAY = 0.02, 0.012, 0.3
SUMMARY_SCALE = 0.4  # it has many numbers, and would learn too fast

Logits = Callable[[Tensor], Tensor]  # for the positions that have these numbers


def descend(
    parameters: list[Tensor],
    logits: Logits,
    choices: Choices,
    chosen: Tensor,
    rate: float,
    decay: float,
) -> None:
    """Make the moves that were played in the `chosen` positions likelier."""
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=decay, fused=True)
    batches = [
        batch for _ in range(EPOCHS) for batch in chosen[torch.randperm(len(chosen))].split(BATCH)
    ]
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = (
            rate * min(1, (step + 1) / WARM_UP) * (1 - step / len(batches))
        )
        optimiser.zero_grad()
        functional.cross_entropy(
            logits(batch) + choices.log_shares[batch], choices.played[batch]
        ).backward()
        optimiser.step()


@torch.no_grad()
def report(name: str, logits: Logits, choices: Choices, chosen: Tensor) -> None:
    """Print the scores. The log-evidence is that of the sampled moves, so a little too high."""
    values, played = torch.cat(list(map(logits, chosen.split(BATCH)))), choices.played[chosen]
    evidence = -functional.cross_entropy(values + choices.log_shares[chosen], played)
    top = (values.argmax(1) == played).float().mean()
    print(f"{name}: top 1 {top:.2%}, log-evidence {evidence:.4f}", flush=True)


def fit_gammas(choices: Choices, chosen: Tensor) -> tuple[Array, Logits]:
    """The gammas of the groups that read, and what they make of the moves.

    A move of which a group has nothing to say keeps a gamma of 1, as the pass does.
    """
    names = [["none", *group.levels] for group in READING]
    is_free = torch.tensor([not name.startswith("none") for each in names for name in each])
    log_gammas = torch.zeros(len(is_free), requires_grad=True)
    starts = torch.tensor(np.cumsum([0, *map(len, names[:-1])]))

    def logits(batch: Tensor) -> Tensor:
        features = choices.levels[batch][..., len(PLAIN_GROUPS) :] + starts
        return choices.log_priors[batch] + (is_free * log_gammas)[features].sum(-1)

    descend([log_gammas], logits, choices, chosen, GAMMA_RATE, 0)
    return log_gammas.detach().exp().numpy(), logits


def corrected(choices: Choices, batch: Tensor, shifts: Tensor | float = 0.0) -> Tensor:
    """What the network makes of the moves, with any `shifts` to its two outputs."""
    policy, trust = (choices.outputs[batch].float() + shifts).unbind(-1)
    weight = outputs.USUAL_PRIOR_WEIGHT + outputs.PRIOR_WEIGHT_SCALE * trust
    return policy + weight * choices.log_priors[batch]


def fit_head(
    choices: Choices, chosen: Tensor, groups: Sequence[str], extractor: Extractor
) -> tuple[Head, Logits]:
    """A head for the first of the HEAD_GROUPS, and what it makes of the moves."""
    channels, some = choices.rows.shape[-1], choices.rows[::50].float()
    mean, scale = some.mean((0, 1)), 1 / (some.std((0, 1)) + 1e-3)
    counts = row_counts(groups, extractor, channels)
    by_point = torch.randn(counts[0], channels) / (3 * counts[0]) ** 0.5
    by_summary = 0.3 * torch.randn(counts[1], channels) / (3 * counts[1]) ** 0.5
    last, by_level, bias = (
        torch.zeros(2, channels),
        torch.zeros(sum(counts[3:]), channels),
        torch.zeros(channels),
    )
    parameters = [each.requires_grad_() for each in (by_point, by_summary, last, by_level, bias)]
    starts = torch.tensor(np.cumsum(counts[3:-1]))

    def logits(batch: Tensor) -> Tensor:
        hints = FIRST_PRIOR + (-HINTS_PER_NAT * choices.log_priors[batch, :, None]).long()
        levels = choices.levels[batch][..., : len(groups)] + starts
        inputs = torch.cat([hints.clamp(max=HINTS - 1), levels], -1)
        summary = ((choices.summary[batch] - mean) * scale * SUMMARY_SCALE).flatten(1)
        hidden = (choices.rows[batch] - mean) * scale @ by_point + (summary @ by_summary + bias)[
            :, None
        ]
        hidden += functional.embedding_bag(inputs.flatten(0, 1), by_level, mode="sum").view_as(
            hidden
        )
        return corrected(choices, batch, hidden.relu() @ last.T)

    descend(parameters, logits, choices, chosen, HEAD_RATE, HEAD_DECAY)
    # The scales go into the matrices, and the means and the bias into the hints: a move has one.
    scales = torch.cat([scale, SUMMARY_SCALE * scale.repeat(SUMMARY_ROWS)])
    first, by_hint = scales[:, None] * torch.cat([by_point, by_summary]), by_level[:HINTS] + bias
    by_hint = by_hint - mean.repeat(1 + SUMMARY_ROWS) @ first
    weights = torch.cat([first, last, by_hint, by_level[HINTS:]])
    return Head(tuple(groups), weights.detach().numpy()), logits
