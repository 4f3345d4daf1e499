"""The loss of `learning/network/loss.py` on tensors, so that a batch never leaves the GPU."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from haengma.learning.device import FAST_FLOAT
from haengma.learning.network.dataset import ILLEGAL
from haengma.learning.network.loss import SMALL_ERROR
from haengma.learning.network.pytorch_network import outputs_of
from haengma.network import outputs as columns
from haengma.value.output import LEAST_SPREAD


def losses_of(matrices: Sequence[Tensor], batch: dict[str, Tensor], chains: int) -> Tensor:
    """The batch's mean of each of the LOSSES, without their weights."""
    outputs = outputs_of([each.to(FAST_FLOAT) for each in matrices], batch, chains)
    return torch.stack([*_value_losses(outputs, batch), _policy_loss(outputs, batch)]).mean(1)


def _value_losses(outputs: Tensor, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    safety = batch["safety"].flatten(1)
    is_open = safety == 0
    owned, doubt = outputs[..., columns.OWNERSHIP], outputs[..., columns.VARIANCE]
    cubic = owned * (1 + owned**2 / 3)
    ownership = cubic / (1 + cubic**2).sqrt()
    points = ownership + columns.CORRECTION_SCALE * outputs[..., columns.CORRECTION]
    lead = torch.where(is_open, points, safety).sum(1)
    variances = columns.VARIANCE_SCALE * ((doubt + (1 + doubt**2).sqrt()) / 2) ** 2
    odds = (lead - batch["komi"]) / (LEAST_SPREAD**2 + (is_open * variances).sum(1)).sqrt()
    return (
        functional.binary_cross_entropy_with_logits(odds, batch["win"], reduction="none"),
        ((lead - batch["lead"]) ** 2 + SMALL_ERROR**2).sqrt() - SMALL_ERROR,
        (is_open * (ownership - batch["ownership"]) ** 2).sum(1),
    )


def _policy_loss(outputs: Tensor, batch: dict[str, Tensor]) -> Tensor:
    log_priors, trust = batch["log_priors"], outputs[..., columns.PRIOR_WEIGHT]
    prior_weights = columns.USUAL_PRIOR_WEIGHT + columns.PRIOR_WEIGHT_SCALE * trust
    stones = outputs[..., columns.POLICY] + prior_weights * log_priors[:, :-1]
    logits = torch.cat([stones, outputs[..., columns.PASS_POLICY].mean(1, keepdim=True)], 1)
    is_illegal = log_priors == ILLEGAL
    logs = logits.masked_fill(is_illegal, -torch.inf).log_softmax(1).masked_fill(is_illegal, 0)
    return -(batch["policy"] * logs).sum(1)
