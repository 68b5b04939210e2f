"""Neural nets as plain arrays. Playing needs only NumPy; `fitting.py` trains the same nets."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from ...common.errors import InputError
from ..compiling import routine

Kind = Literal["feed-forward", "cascade-forward", "radial-basis", "probabilistic"]
Transfer = Literal["logistic", "linear", "relu"]
Weights = tuple[Any, ...]
"""For each layer, a matrix [input, unit] and then a bias [unit]."""

MAX_WIDTH = 1024
"""The most units in a layer of a net that plays inside a kernel."""
OUTPUT_SCALE = 0.1
"""Shrinks an untrained net's last matrix, so that its first outputs are all near 0."""


def forward(kind: Kind, transfer: Transfer, weights: Weights, inputs: Any, xp: Any = np) -> Any:
    """The outputs for rows of inputs. `xp` is NumPy, or JAX's copy of it."""
    *hidden, output_matrix, output_bias = weights
    signals = inputs
    for matrix, bias in zip(hidden[::2], hidden[1::2], strict=True):
        if kind in ("radial-basis", "probabilistic"):
            signals = _radial_units(kind, signals, centres=matrix, sharpness=bias, xp=xp)
        else:
            units = _activate(transfer, signals @ matrix + bias, xp)
            signals = xp.concatenate([signals, units], -1) if kind == "cascade-forward" else units
    return signals @ output_matrix + output_bias


def _activate(transfer: Transfer, sums: Any, xp: Any) -> Any:
    if transfer == "linear":
        return sums
    if transfer == "relu":
        return xp.maximum(sums, 0)
    return (1 + xp.tanh(sums / 2)) / 2  # the logistic function, in a form that cannot overflow


def _radial_units(kind: Kind, inputs: Any, centres: Any, sharpness: Any, xp: Any) -> Any:
    """Gaussians of the distance to each centre. In a probabilistic net, they add up to 1."""
    squares = (inputs**2).sum(-1, keepdims=True) - 2 * inputs @ centres + (centres**2).sum(0)
    exponents = -xp.maximum(squares, 0) * sharpness**2
    if kind == "radial-basis":
        return xp.exp(exponents)
    shares = xp.exp(exponents - exponents.max(-1, keepdims=True))
    return shares / shares.sum(-1, keepdims=True)


def shapes(kind: Kind, sizes: Sequence[int]) -> list[tuple[int, int]]:
    """The shape of each layer's matrix. In a cascade, a layer sees all that comes before it."""
    cascade = kind == "cascade-forward"
    return [(sum(sizes[:n]) if cascade else sizes[n - 1], sizes[n]) for n in range(1, len(sizes))]


@dataclass(frozen=True, eq=False)
class Net:
    purpose: str
    """What its inputs and outputs mean, such as `farkle-dqn`."""
    weights: Weights = field(repr=False)
    kind: Kind = "feed-forward"
    transfer: Transfer = "relu"
    encoding: str | None = field(default=None, repr=False)
    """For a simple game: how its inputs are read from a position, as JSON."""

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return forward(self.kind, self.transfer, self.weights, inputs.astype(np.float32))

    @classmethod
    def untrained(
        cls, purpose: str, sizes: Sequence[int], rng: np.random.Generator, **design: Any
    ) -> "Net":
        """A net with He's random weights. `sizes` runs from the inputs to the outputs."""
        net = cls(purpose, (), **design)
        weights = []
        for shape in shapes(net.kind, sizes):
            weights += [rng.normal(0, np.sqrt(2 / shape[0]), shape), np.zeros(shape[1])]
        weights[-2] *= OUTPUT_SCALE
        return net.with_weights(weights)

    def with_weights(self, weights: Sequence[Any]) -> "Net":
        return replace(self, weights=tuple(np.array(each, np.float32) for each in weights))

    @property
    def sizes(self) -> list[int]:
        return [len(self.weights[0]), *map(len, self.weights[1::2])]

    @cached_property
    def packed(self) -> np.ndarray:
        """The net for `run_packed`: the number of layers, their sizes, then the weights."""
        header = [len(self.weights) // 2, *self.sizes]
        return np.concatenate([header, *map(np.ravel, self.weights)], dtype=np.float32)

    def is_finite(self) -> bool:
        return all(np.isfinite(each).all() for each in self.weights)

    def checked_for(self, purpose: str, inputs: int, outputs: int, source: str) -> "Net":
        """This net, if a kernel can run it. Kernels check no bounds, so a misfit is refused."""
        plain = (self.kind, self.transfer) == ("feed-forward", "relu")
        fits = (self.sizes[0], self.sizes[-1]) == (inputs, outputs) and max(self.sizes) <= MAX_WIDTH
        if self.purpose != purpose or not plain or not fits:
            raise InputError(f"{source} holds a net for {self.purpose}, not a usable {purpose}.")
        return self

    def table(self) -> pl.DataFrame:
        design = {"purpose": self.purpose, "kind": self.kind, "transfer": self.transfer}
        design |= {"encoding": self.encoding} if self.encoding else {}
        table = as_table(numbered("net", self.weights))
        return table.with_columns(design=pl.lit(json.dumps(design)))

    @classmethod
    def from_table(cls, table: pl.DataFrame, source: str) -> "Net":
        try:
            design = json.loads(table["design"].drop_nulls()[0])
            net = cls(weights=in_order("net", from_table(table)), **design)
            expected = []
            for inputs, units in shapes(net.kind, net.sizes):
                expected += [(inputs, units), (units,)]
            if [each.shape for each in net.weights] == expected and net.is_finite():
                return net
        except (pl.exceptions.PolarsError, ValueError, TypeError, IndexError, AttributeError):
            pass
        raise InputError(f"{source} does not hold a whole net. Export one to a .parquet file.")


def numbered(name: str, arrays: Sequence[Any]) -> dict[str, np.ndarray]:
    """The arrays under the keys `NAME 0`, `NAME 1` and so on."""
    return {f"{name} {place}": np.asarray(array) for place, array in enumerate(arrays)}


def in_order(name: str, arrays: Mapping[str, np.ndarray]) -> Weights:
    """The arrays that `numbered` gave this name, in their order."""
    count = sum(key.rpartition(" ")[0] == name for key in arrays)
    return tuple(arrays.get(f"{name} {place}") for place in range(count))


def as_table(arrays: Mapping[str, np.ndarray]) -> pl.DataFrame:
    """One row for each array: its name, its shape and its flattened values."""
    values = [pl.Series(np.ravel(each), dtype=pl.Float32) for each in arrays.values()]
    shape = pl.Series([list(each.shape) for each in arrays.values()], dtype=pl.List(pl.Int32))
    return pl.DataFrame({"name": list(arrays), "shape": shape, "values": values})


def from_table(table: pl.DataFrame) -> dict[str, np.ndarray]:
    """The arrays that `as_table` was given."""
    rows = zip(table["name"], table["shape"], table["values"], strict=True)
    return {
        name: np.array(values.to_numpy(), np.float32).reshape(shape.to_list())
        for name, shape, values in rows
    }


@routine
def run_packed(packed: np.ndarray, units: np.ndarray) -> int:
    """Run a ReLU net on the inputs in `units[0]`, and return the row that holds its outputs.

    `packed` is a `Net.packed`. Each layer reads one of the two rows and writes the other.
    """
    layers = int(packed[0])
    # Unsigned indices spare Numba its test for negative ones, which would stop vectorisation.
    matrix, row = np.uint64(layers + 2), 0  # the header is one count and `layers + 1` sizes
    for layer in range(layers):
        inputs, outputs = np.uint64(packed[layer + 1]), np.uint64(packed[layer + 2])
        bias = matrix + inputs * outputs
        sums = units[1 - row]
        for unit in range(outputs):
            sums[unit] = packed[bias + unit]
        for source in range(inputs):
            signal = units[row, source]
            # Skipping a negative signal from a hidden layer is the ReLU. Most inputs are 0.
            if signal > 0 or (signal < 0 and layer == 0):
                for unit in range(outputs):
                    sums[unit] += signal * packed[matrix + source * outputs + unit]
        matrix, row = bias + outputs, 1 - row
    return row
