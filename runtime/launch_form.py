"""The parameters of a launched run, as Prefect's form, its command line and automations send them.

The form has no input for a mapping, and automations send only text, so everything may be text.
"""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

from pydantic import TypeAdapter, ValidationError
from slugify import slugify

from ..common.errors import InputError, quoted
from ..common.key_values import read_grid, read_settings
from ..common.numbers import read_real, read_whole

Number = TypeVar("Number", int, float)

_BEFORE_A_KEY = re.compile(r"[\s,;]+(?=[\w-]+\s*=)")
_BETWEEN_ENTRANTS = re.compile(r",(?!\s*[\w-]+\s*=|\d[\d.]*(?:,|$))")
"""Not the commas in `threshold:points=1,000,dice=2`."""
_REMOTE_WITH_SECRET = re.compile(r"remote:[^,:]*:", re.IGNORECASE)


@overload
def number(kind: type[Number], name: str, value: Number | str) -> Number: ...
@overload
def number(kind: type[Number], name: str, value: None) -> None: ...
def number(kind: type[Number], name: str, value: Number | str | None) -> Number | None:
    """A parameter as an int or a float. None stays None."""
    if not isinstance(value, str):
        return None if value is None else kind(value)
    try:
        return kind(read_whole(value) if kind is int else read_real(value))
    except InputError as error:
        raise InputError(f"{name} cannot be {quoted(value)}: {error}.") from None


def settings_from(value: str | dict[str, Any] | None) -> dict[str, Any] | None:
    """Settings from a mapping, from JSON, or from text such as `trials=5000 top=10`."""
    return _mapping("settings", value, read_settings)


def grid_from(value: str | dict[str, Any] | None) -> dict[str, Any] | None:
    """A grid from a mapping, from JSON, or from text such as `top=10,40 trials=200,400`."""
    return _mapping("grid", value, read_grid)


def _mapping(
    name: str, value: str | dict[str, Any] | None, read: Callable[[list[str]], dict[str, Any]]
) -> dict[str, Any] | None:
    if not isinstance(value, str):
        return value
    if not value.lstrip().startswith("{"):
        return read(_BEFORE_A_KEY.split(value.strip(" \t\r\n,;")))
    try:
        return TypeAdapter(dict[str, Any]).validate_json(value)
    except ValidationError as error:
        raise InputError(f"Cannot read {name}. {error.errors()[0]['msg']}.") from None


def entrants_from(value: str | Sequence[str] | None) -> list[str]:
    """Entrants from a list, or from text in which commas or spaces part them."""
    words = value.replace(", ", " ").split() if isinstance(value, str) else value or []
    entrants = []
    for word in words:
        # A secret or a file's name may hold a comma.
        whole = _REMOTE_WITH_SECRET.match(word) or os.path.isfile(word.partition(":")[0])  # noqa: PTH113
        entrants += [word] if whole else _BETWEEN_ENTRANTS.split(word)
    return [entrant.strip() for entrant in entrants if entrant.strip()]


def run_name(flow_run_name: str) -> str | None:
    """A flow run's name as a run's name. None if it has no letter or digit."""
    if re.fullmatch(r"[A-Za-z0-9_-]+", flow_run_name):
        return flow_run_name
    return slugify(flow_run_name, lowercase=False) or None
