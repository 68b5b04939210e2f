"""Loading a user's workflow, and putting checks around the steps that it overrides."""

import copy
import hashlib
import inspect
import random
from typing import Any, TypeVar

import numpy as np

from ..common import user_code
from ..common.errors import ProblemError
from ..common.stray_chance import refuse_stray_chance
from ..evolution.genes import Genes
from ..evolution.problem import Problem
from .checked_steps import CHECKS, checked_step

Workflow = TypeVar("Workflow")


def load_workflow(source: Any, stock: type[Workflow], name: str | None = None) -> Workflow:
    """A workflow from `file.py:Name`, its class or itself. `stock` is the base class.

    Errors call it by `name`, or else by its class's.
    """
    found = user_code.load(source) if isinstance(source, str) else source
    if isinstance(found, type) and issubclass(found, stock):
        found = user_code.construct(found)
    if not isinstance(found, stock):
        raise ProblemError(f"{source} must be a subclass of ludogen.Workflow.")
    if not isinstance(version := getattr(found, "version", None), int):
        raise ProblemError(f"{type(found).__name__}'s version is {version!r}, not a whole number.")
    refuse_stray_chance(found, "Draw all luck from context.stream.")
    return _with_checks(found, stock, name or type(found).__name__)


def _with_checks(workflow: Workflow, stock: type[Workflow], name: str) -> Workflow:
    """A copy in which every call of an overridden step, even through `self`, is checked."""
    checked = copy.copy(workflow)
    overridden = [s for s in CHECKS if inspect.getattr_static(workflow, s) is not getattr(stock, s)]
    _refuse_misspelt_steps(type(workflow), overridden)
    for step in overridden:
        method, signature = getattr(checked, step), inspect.signature(getattr(stock(), step))
        try:
            inspect.signature(method).bind(*signature.parameters)
        except TypeError:
            wanted = ", ".join(["self", *signature.parameters])
            raise ProblemError(f"{name} needs {step}({wanted}).") from None
        # A `breed` of the user's decides for itself whether parents are copied as elites.
        settings = {"elites": 0} if step == "select" and "breed" in overridden else {}
        setattr(checked, step, checked_step(step, method, signature, f"{name}.{step}", settings))
    return checked


_MISSPELT = {
    "initialize": "initialise",
    "evaluation": "evaluate",
    "selection": "select",
    "cross": "crossover",
    "mutation": "mutate",
}


def _refuse_misspelt_steps(kind: type, overridden: list[str]) -> None:
    """Such a method would never be called, and the run would look like the user's own."""
    for name, step in _MISSPELT.items():
        if callable(getattr(kind, name, None)) and step not in overridden:
            raise ProblemError(
                f"{kind.__name__} has a method {name}, but the step is named {step}. Rename it."
            )


def breeding_genes(problem: Problem, workflow: object) -> Genes:
    """The problem's genes, in 64 bits if any code of the user's may do arithmetic on them."""
    is_compact = (vars(type(workflow)) | vars(workflow)).get("compact_genomes")
    return problem.genes if is_compact and problem.genes.is_stock() else problem.genes.widened()


def attributes_of(workflow: object) -> dict[str, str]:
    """A snapshot of the data on a workflow and its classes, to see whether any of it changes."""
    owners = [*reversed(type(workflow).__mro__), workflow]
    return {
        name: _snapshot(value)
        for owner in owners
        for name, value in vars(owner).items()
        if not (name.startswith("__") or callable(value))
    }


def _snapshot(value: object) -> str:
    match value:
        case np.random.Generator():
            return repr(value.bit_generator.state)
        case random.Random():
            return repr(value.getstate())
        case np.ndarray():
            return hashlib.sha256(value.tobytes()).hexdigest()
        case _:
            return repr(value)


def settings_fingerprint(workflow: object) -> str:
    """A hash of the numbers and text that an object was built with, in place of a file's."""
    plain = {k: v for k, v in vars(workflow).items() if isinstance(v, int | float | str)}
    return hashlib.sha256(repr(sorted(plain.items())).encode()).hexdigest()
