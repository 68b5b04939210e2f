"""The words for a move or a state, from its `str`."""

import re
from enum import Enum, StrEnum
from typing import Any

_ENUM_INSIDE = re.compile(r"<[\w.]+\.(\w+): [^<>]*>")
"""How Python writes an Enum's member inside a tuple or a dataclass."""


def _words(name: str) -> str:
    return name.lower().replace("_", " ")


def with_enums_named(value: Any, text: str) -> str:
    """The value's `text`, with `roll` for `Move.ROLL`, unless the Enum has words of its own."""
    if isinstance(value, Enum) and value.name and not isinstance(value, StrEnum):
        is_stock = text in (f"{type(value).__name__}.{value.name}", repr(value.value))
        return _words(value.name) if is_stock else text
    return text if isinstance(value, str) else _ENUM_INSIDE.sub(lambda it: _words(it[1]), text)
