"""Settings and grids that are typed as KEY=VALUE."""

import re
from collections.abc import Sequence

from .errors import InputError, quoted
from .text import as_key

MAX_STEP = 10
"""In a grid, `50,100` is two values. `1,500` is in doubt, as its second would be over this many
times its first."""


def pairs_in(text: str) -> list[str]:
    """Each KEY=VALUE in one line of a form, such as `trials=5000 top=10`."""
    return list(filter(None, re.split(r"[\s,;]+(?=[\w.-]+\s*=)", text.strip(" \t\r\n,;"))))


def read_settings(pairs: Sequence[str] | None) -> dict[str, str]:
    """A later value wins, so that a command can be recalled and added to."""
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise InputError(f"Expected KEY=VALUE, as in trials=5000, but found {quoted(pair)}.")
        settings[as_key(key)] = value.strip().strip("\"'")
    return settings


def read_grid(pairs: Sequence[str] | None) -> dict[str, list[str]]:
    """Where a value holds a comma, as in 10,000, semicolons can part the values instead."""
    grid = {}
    for key, text in read_settings(pairs).items():
        if ";" not in text:
            _refuse_commas_in_numbers(key, text)
        words = text.strip("[]").split(";" if ";" in text else ",")
        grid[key] = [value for word in words if (value := word.strip().strip("\"'"))]
    return grid


def _refuse_commas_in_numbers(key: str, text: str) -> None:
    for units, rest in re.findall(r"(?<![\d.])(?=(0|[1-9]\d*),(\d+)(?![\d.]))", text):
        could_be_thousands = units != "0" and len(units) <= len(rest) == len("000")
        if len(rest) > 1 and rest.startswith("0"):  # no value is written as 000 or 05
            whole = units + ("" if could_be_thousands else ".") + rest
            raise InputError(
                f"Commas part the values of {key}, so write {whole}, not {units},{rest}."
            )
        if could_be_thousands and int(rest) > MAX_STEP * int(units):
            raise InputError(
                f"In {key}, {units},{rest} could be one value or two. Write {units}{rest} for one, "
                f'or "{units}, {rest}" with a space for two.'
            )
