"""Text as people type and save it. Every file that a user writes is read through here."""

import os
import re
import unicodedata
from pathlib import Path

from .errors import InputError, quoted

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")

MAX_DURATION = 1e12
"""The longest length of time, in seconds. Python's `timedelta` ends not far beyond."""

_UNITS = {
    0.001: "ms|msecs?|milliseconds?",
    1: "s|secs?|seconds?",
    60: "m|mins?|minutes?",
    3600: "h|hrs?|hours?",
    86_400: "d|days?",
    604_800: "w|wks?|weeks?",
}
"""The spellings of each unit of time, by its seconds."""
_AMOUNT = r"(\d+\.?\d*|\.\d+)"
_SPAN = re.compile(rf"{_AMOUNT} ?({'|'.join(_UNITS.values())})(?![a-z])(?: and)? ?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,_'’ ]\d{3})+")


def as_path(typed: str | Path) -> Path:
    """`~` is the home folder. As in a shell, `~name` stays as it is if there is no such user."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path), limit)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with as_path(path).open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return _within(raw, str(path), limit)


def _within(raw: bytes, source: str, limit: int) -> bytes:
    if len(raw) > limit:
        raise InputError(f"{source} is too large: the limit is {limit // 1024:,} KB.")
    return raw


def decode(raw: bytes, source: str, limit: int) -> str:
    """Decode what Notepad, Excel or a Unix editor saved, with plain line ends."""
    import chardet  # only when needed, so that commands start quickly

    found = chardet.detect(
        _within(raw, source, limit), include_encodings=ENCODINGS, max_bytes=limit
    )
    text = raw.decode(found["encoding"] or "utf-8", errors="replace")
    if "\0" in text:
        raise InputError(f"{source} is not a text file. Save it as plain UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain(text: str) -> str:
    """Fold case, odd spaces and full-width characters."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def as_name(text: str) -> str:
    """`Kingdom Come` and `kingdom_come` both name `kingdom-come`."""
    return re.sub(r"[\s_-]+", "-", plain(text))


def as_key(text: str) -> str:
    """`Min Bank` and `min-bank` both name the key `min_bank`."""
    return as_name(text).replace("-", "_")


def ungrouped(text: str) -> str:
    """`10,000` is `10000`; anything else, such as `0,001` or `10.000`, is only tidied."""
    text = plain(text)
    return re.sub(r"[,_'’ ]", "", text) if _GROUPED.fullmatch(text) else text


def as_seconds(span: str | float) -> float:
    """Read `8h`, `1h 30m`, `90 min` or a bare number of seconds."""
    text, seconds = " ".join(plain(str(span)).split()), 0.0
    if re.fullmatch(_AMOUNT, text):
        text += "s"
    for amount, unit in _SPAN.findall(text):
        seconds += float(amount) * next(n for n in _UNITS if re.fullmatch(_UNITS[n], unit))
    if _SPAN.sub("", text) or not 0 < seconds < MAX_DURATION:
        raise InputError(
            f"{quoted(span)} is not a length of time. Write it like 8h, 1.5h, 1h30m or 45s."
        )
    return seconds


def duration(seconds: float) -> str:
    """A length of time in round words, such as `40 seconds` or `17 days`."""
    from humanize import naturaldelta

    return naturaldelta(min(max(seconds, 1), MAX_DURATION))


def counted(count: int, noun: str) -> str:
    """Such as `1 crown` or `2 crowns`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
