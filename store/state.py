"""A workflow's state as a table with a row for each name. It is data, and is never pickled."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ..common.errors import ProblemError, quoted
from .tables import STATES

MAX_STATE_BYTES = 64 * 2**20
"""The most bytes of a workflow's state in one generation."""


def state_table(state: Mapping[str, Any], generation: int) -> pl.DataFrame:
    rows = []
    for name, value in state.items():
        try:
            if not isinstance(name, str):
                raise TypeError("its name is not text")
            rows.append({"generation": generation, "name": name} | _encoded(value))
        except (TypeError, ValueError, RecursionError, pl.exceptions.PolarsError) as error:
            raise ProblemError(
                f"context.state[{quoted(name)}] cannot be stored: {error}. Each value is a NumPy "
                "array, a Polars table, or what JSON holds: numbers, text, lists and dicts."
            ) from None
    table = pl.DataFrame(rows, STATES)
    if table.estimated_size() > MAX_STATE_BYTES:
        raise ProblemError(f"context.state holds over {MAX_STATE_BYTES // 2**20} MB, the limit.")
    return table


def state_from(table: pl.DataFrame) -> dict[str, Any]:
    decoders = {
        "json": lambda row: json.loads(row["value"]),
        "array": lambda row: np.load(io.BytesIO(row["data"]), allow_pickle=False),
        "table": lambda row: pl.read_parquet(row["data"]),
    }
    return {row["name"]: decoders[row["kind"]](row) for row in table.iter_rows(named=True)}


def _encoded(value: Any) -> dict[str, Any]:
    buffer = io.BytesIO()
    if isinstance(value, np.ndarray):
        np.save(buffer, value, allow_pickle=False)
        return {"kind": "array", "data": buffer.getvalue()}
    if isinstance(value, pl.DataFrame):
        value.write_parquet(buffer)
        return {"kind": "table", "data": buffer.getvalue()}
    return {"kind": "json", "value": json.dumps(_plain(value))}


def _plain(value: Any) -> Any:
    """The value as JSON holds it. `json` alone would quietly turn the key 1 into "1"."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("a dict in it has a key that is not text")
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | pl.DataFrame):
        raise TypeError("an array or a table needs a name of its own, outside any list or dict")
    return value
