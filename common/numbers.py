"""Numbers as people type them, with either decimal mark and any grouping of thousands.

Only one form is in doubt: `1,250` or `1.250`, where a single mark stands before three digits.
It is read if the caller knows what that mark means, and refused otherwise.
"""

import re
from collections.abc import Iterable
from decimal import Decimal

from .errors import InputError
from .text import plain

MAX_DIGITS = 100

_IN_DOUBT = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_NUMBER = re.compile(
    r"""(?P<sign>[+-]?)
    (?=[.,]?\d)
    (?P<units>
        [1-9]\d{0,2} (?P<group>[.,'\ ]) (?:\d{2,3}(?P=group))* \d{3} (?!(?P=group)|e)
        | \d+ (?:_\d+)*
    )?
    (?: (?P<mark>[.,]) (?P<fraction>\d*) )?
    (?P<exponent>e[+-]?\d{1,3})?""",
    re.VERBOSE | re.ASCII,
)
_LOOKALIKES = str.maketrans("−’", "-'")


class NotANumberError(InputError):
    """The text is no number of the wanted kind, as opposed to one that could be read two ways."""


class DottedFloat(float):
    """A TOML float written like `10.000`, which a whole-number setting must not take for 10."""

    @property
    def written(self) -> str:
        return f"{self:.3f}"


def toml_float(text: str) -> float:
    """Read a float in a TOML file, as tomllib's `parse_float`."""
    return DottedFloat(text) if _IN_DOUBT.fullmatch(text) else float(text)


def read_whole(text: str, *, grouping: str = ",", decimal: str = "") -> int:
    """`10,000`, `10 000`, `1.000.000`, `1e4` or `10.0`. By default, `10.000` is refused."""
    number = _read(text, grouping, decimal)
    if number is None or number != int(number):
        raise NotANumberError("it must be a whole number")
    return int(number)


def read_real(text: str, *, grouping: str = "", decimal: str = ".") -> float:
    """`0.125`, `0,001`, `1,802.5` or `1.802,5`. By default, `1,250` is refused."""
    number = _read(text, grouping, decimal)
    if number is None:
        raise NotANumberError("it must be a number")
    return float(number)


def _tidy(text: str) -> str:
    return plain(text).translate(_LOOKALIKES)


def _read(text: str, grouping: str, decimal: str) -> Decimal | None:
    """`grouping` and `decimal` are the marks that are known to have those meanings."""
    text = _tidy(text)
    if doubt := _IN_DOUBT.fullmatch(text):
        mark = doubt["mark"]
        as_grouped, as_decimal = Decimal(text.replace(mark, "")), Decimal(text.replace(mark, "."))
        if mark in decimal:
            return as_decimal
        if mark in grouping:
            return as_grouped
        # A fourth decimal place takes the number out of doubt.
        small = f"{as_decimal.normalize():f}" if text.endswith("0") else f"{as_decimal}0"
        raise InputError(
            f"the {'dot' if mark == '.' else 'comma'} in {text} is ambiguous, as it may group "
            f"thousands or mark decimals. Write {as_grouped} or {small}"
        )
    if len(text) > MAX_DIGITS or not (parts := _NUMBER.fullmatch(text)):
        return None
    units = re.sub(r"\D", "", parts["units"] or "0")
    return Decimal(f"{parts['sign']}{units}.{parts['fraction'] or 0}{parts['exponent'] or ''}")


def decimal_marks(column: Iterable[str]) -> str:
    """The decimal marks that a column's numbers show beyond doubt: none, one or both."""
    certain = (text for text in map(_tidy, column) if not _IN_DOUBT.fullmatch(text))
    marks = {parts["mark"] for text in certain if (parts := _NUMBER.fullmatch(text))}
    return "".join(mark for mark in ".," if mark in marks)


def check_list(text: str) -> None:
    """Refuse a list of whole numbers in which `1,000` or `1 000` would fall into 1 and 0."""
    if split := re.search(r"(?<![\d.])[1-9]\d{0,2}[, ]0\d\d(?!\d)", plain(text)):
        joined = re.sub(r"\D", "", split[0])
        raise InputError(f"commas and spaces part this list, so write {joined}, not {split[0]}")
    for dotted in re.findall(r"\d+(?:\.\d+)+", text):
        _read(dotted, grouping="", decimal="")
