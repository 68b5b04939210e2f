"""Fitting any of our nets to targets, with JAX. Only training imports this."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.flatten_util import ravel_pytree
from scipy.optimize import least_squares, minimize

from .nets import Kind, Transfer, Weights, forward, in_order, numbered
from .trainer import Checkpoint

Design = tuple[Kind, Transfer]
Loss = Callable[..., Any]
"""Takes a design, weights, a batch, and whatever all batches share."""

RPROP_FIRST_STEP = 0.01
RPROP_MAX_STEP = 1.0
MUON_STEP = 0.2
"""The size of a step, as a share of the rate. This is about what Adam's steps come to."""


class Examples(NamedTuple):
    inputs: Any
    targets: Any
    known: Any
    """1 where a target counts, and 0 where it does not. It may be any shape that broadcasts."""


def _errors(design: Design, weights: Weights, examples: Examples) -> Any:
    inputs = examples.inputs.astype(jnp.float32)
    return (forward(*design, weights, inputs, jnp) - examples.targets) * examples.known


def _loss(design: Design, weights: Weights, examples: Examples) -> Any:
    return jnp.square(_errors(design, weights, examples)).sum(-1).mean()


def _optimiser(trainer: str, rate: Any) -> optax.GradientTransformation:
    if trainer == "adam":
        return optax.adam(rate)
    if trainer == "muon":
        return optax.contrib.muon(rate, consistent_rms=MUON_STEP)
    return optax.rprop(RPROP_FIRST_STEP, max_step_size=RPROP_MAX_STEP)


@partial(jax.jit, static_argnames=("loss_of", "design", "trainer", "repeats"))
def _descend(
    loss_of: Loss,
    design: Design,
    trainer: str,
    repeats: int,
    state: Any,
    batches: Any,
    rate: float,
    shared: tuple[Any, ...],
) -> tuple[Any, Any]:
    def step(state: Any, batch: Any) -> tuple[Any, Any]:
        weights, moments = state
        loss, gradient = jax.value_and_grad(partial(loss_of, design))(weights, batch, *shared)
        change, moments = _optimiser(trainer, rate).update(gradient, moments, weights)
        return (optax.apply_updates(weights, change), moments), loss

    def epoch(state: Any, _: None) -> tuple[Any, Any]:
        return jax.lax.scan(step, state, batches)

    state, losses = jax.lax.scan(epoch, state, length=repeats)
    return state, losses[-1].mean()


def descend(
    checkpoint: Checkpoint,
    batches: tuple[Any, ...],
    rate: float,
    trainer: Literal["adam", "muon", "rprop"] = "adam",
    repeats: int = 1,
    *,
    loss_of: Loss = _loss,
    shared: tuple[Any, ...] = (),
) -> tuple[Checkpoint, float]:
    """The checkpoint after `repeats` epochs of gradient descent, and the last one's mean loss.

    An epoch takes one step on each batch. Batches lie along the first axis. They are `Examples`,
    unless the loss is another than the squared error.
    """
    net = checkpoint.net
    fresh, layout = jax.tree.flatten(_optimiser(trainer, rate).init(net.weights))
    kept = in_order("moment", checkpoint.memory) or fresh
    # Checkpoints hold only floats, and the optimiser's count of steps is an integer.
    typed = [jnp.asarray(value, like.dtype) for value, like in zip(kept, fresh, strict=True)]
    moments = layout.unflatten(typed)
    (weights, moments), loss = _descend(
        loss_of,
        (net.kind, net.transfer),
        trainer,
        repeats,
        (net.weights, moments),
        batches,
        rate,
        shared,
    )
    memory = numbered("moment", jax.tree.leaves(moments))
    return Checkpoint(net.with_weights(weights), memory), float(loss)


def solve(
    checkpoint: Checkpoint,
    examples: Examples,
    trainer: Literal["levenberg-marquardt", "bfgs"],
    iterations: int,
) -> tuple[Checkpoint, float]:
    """SciPy's second-order methods, on all examples at once. They keep no state between calls."""
    net = checkpoint.net
    design: Design = net.kind, net.transfer
    start, unflatten = ravel_pytree(net.weights)

    def in_doubles(function: Callable[..., Any]) -> Callable[[np.ndarray], Any]:
        """The loss and its gradient in 64 bits for SciPy, while the net works in 32."""
        compiled = jax.jit(function)
        return lambda x: jax.tree.map(np.float64, compiled(x.astype(np.float32), examples))

    def errors(x: Any, some: Examples) -> Any:
        return _errors(design, unflatten(x), some).ravel()

    def jacobian(x: Any, every: Examples) -> Any:
        return jax.vmap(jax.jacrev(errors), (None, 0))(x, every).reshape(-1, len(x))

    def loss(x: Any, some: Examples) -> Any:
        return _loss(design, unflatten(x), some)

    loss_and_gradient = in_doubles(jax.value_and_grad(loss))
    if trainer == "bfgs":
        found = minimize(
            loss_and_gradient, np.float64(start), jac=True, options={"maxiter": iterations}
        )
    else:
        slopes: Any = in_doubles(jacobian)
        found = least_squares(
            in_doubles(errors),
            np.float64(start),
            jac=slopes,
            method="lm",
            x_scale=1.0,
            max_nfev=iterations + 1,
        )
    weights = unflatten(found.x.astype(np.float32))
    final_loss, _ = loss_and_gradient(found.x)
    return Checkpoint(net.with_weights(weights)), float(final_loss)
