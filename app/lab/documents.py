"""Tables and figures as the page takes them."""

import json
from typing import TYPE_CHECKING, Any, get_args

import polars as pl
from pydantic.fields import FieldInfo

from ...store.export import as_json

if TYPE_CHECKING:
    from ...report.drawing import Figure

Document = dict[str, Any]


def table_document(table: pl.DataFrame) -> Document:
    rows = [list(row.values()) for row in json.loads(as_json(table))]
    for place, column in enumerate(table):
        for row in (~column.is_finite()).arg_true() if column.dtype.is_float() else ():
            rows[row][place] = str(column[row]).replace("nan", "NaN")  # JSON has no such numbers
    return {
        "columns": table.columns,
        "numeric": [kind.is_numeric() for kind in table.dtypes],
        "rows": rows,
    }


def setting_document(name: str, field: FieldInfo, value: Any) -> Document:
    """A setting as one input of a form."""
    kind = field.annotation
    words = get_args(kind) if all(isinstance(word, str) for word in get_args(kind)) else ()
    return {
        "name": name,
        "value": str(value).lower() if value is None or kind is bool else str(value),
        "help": " ".join((field.description or "").split()),
        "choices": ["true", "false"] if kind is bool else words,
    }


def figure_document(figure: "Figure", width: int) -> Document:
    from ...report.drawing import Layout, spec_of  # not in the SQL process, which draws nothing

    spec = spec_of(figure.draw(Layout(width, hover=True)))
    return {"spec": spec, "sql": figure.sql, "axes": figure.axes}
