"""Learning from self-play by proximal policy optimisation (Schulman and others, 2017), with JAX."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ...learning.fitting import Design, descend
from ...learning.nets import Weights, forward
from ...learning.trainer import Checkpoint
from .policy import move_logits
from .practice import Examples, stacked

STEP_EXAMPLES, EPOCHS = 2048, 3
VALUE_WEIGHT = 3
"""How much the values count in the loss, beside the moves."""
CLIP = 0.2
"""A batch gains nothing by changing a move's chance by more than this share."""


def _loss(design: Design, weights: Weights, batch: Examples, table: Any, entropy_bonus: Any) -> Any:
    outputs, seats = forward(*design, weights, batch.states, jnp), batch.returns.shape[1]
    log_chances = jax.nn.log_softmax(
        move_logits(outputs[:, seats:], table, batch.ids, batch.features, jnp)
    )
    is_chosen = jnp.arange(log_chances.shape[1]) == batch.chosen[:, None]
    ratios = jnp.exp(jnp.where(is_chosen, log_chances, 0).sum(1) - batch.log_chances)
    clipped = jnp.clip(ratios, 1 - CLIP, 1 + CLIP)
    gain = jnp.minimum(ratios * batch.advantages, clipped * batch.advantages).mean()
    entropy = -(jnp.exp(log_chances) * log_chances).sum(1).mean()
    value_error = jnp.square(outputs[:, :seats] - batch.returns).mean()
    return VALUE_WEIGHT * value_error - gain - entropy_bonus * entropy


def improved(
    checkpoint: Checkpoint,
    examples: Examples,
    rng: np.random.Generator,
    *,
    choices: int,
    rate: float,
    entropy_bonus: float,
) -> tuple[Checkpoint, float]:
    """The checkpoint after some steps on these examples, of which there are about `choices`."""
    count, steps = len(examples.states), max(EPOCHS * choices // STEP_EXAMPLES, 1)
    # JAX compiles anew for each shape, so the numbers of steps, moves and ids are kept to a few.
    order = np.concatenate([rng.permutation(count) for _ in range(EPOCHS)])
    order = np.resize(order, (steps, STEP_EXAMPLES))
    moves, ids = map(_rounded_up, (examples.ids.shape[1], len(examples.table)))
    advantages = examples.advantages - examples.advantages.mean()
    padded = examples._replace(
        ids=stacked([examples.ids], moves),
        features=stacked([examples.features], moves),
        advantages=advantages / (advantages.std() or 1),
    )
    batches = Examples(*(each[order] for each in padded[:-1]), table=None)  # pyright: ignore[reportCallIssue]
    table = np.pad(examples.table, ((0, ids - len(examples.table)), (0, 0)))
    return descend(checkpoint, batches, rate, "muon", loss_of=_loss, shared=(table, entropy_bonus))


def _rounded_up(size: int) -> int:
    return 1 << (size - 1).bit_length()
