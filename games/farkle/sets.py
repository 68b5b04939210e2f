"""The rule `sets`: more combinations that score, written as patterns such as `aaabb`."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import permutations
from string import ascii_lowercase
from typing import Any

from ...common.errors import InputError, quoted
from ...common.numbers import DottedFloat, read_whole
from ...common.text import plain
from .dice import ALL_DICE, FACES, Dice

MAX_SETS, MAX_POINTS = 50, 100_000
Sets = tuple[tuple[str, int], ...]


def read_sets(given: Any) -> Sets:
    """Scoring sets from a table, from JSON, or from text such as `aaabb=750 1234=400`."""
    if isinstance(given, str):
        given = _pairs_in(given)
    try:
        pairs = list(given.items() if isinstance(given, Mapping) else map(tuple, given))
        sets = [(_pattern(str(pattern)), _points(pattern, points)) for pattern, points in pairs]
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError('Write each of the sets under [sets], as in "aaabb" = 750.') from None
    if len(sets) > MAX_SETS:
        raise InputError(f"There can be up to {MAX_SETS} sets, not {len(sets)}.")
    patterns = [pattern for pattern, _ in sets]
    if twice := [pattern for pattern in patterns if patterns.count(pattern) > 1]:
        raise InputError(f"The set {twice[0]} is given twice. Remove one of them.")
    return tuple(sorted(sets))


def _pairs_in(text: str) -> Any:
    if text.lstrip().startswith("{"):
        try:
            return json.loads(text)
        except ValueError as error:
            raise InputError(f"sets is not valid JSON: {error}.") from None
    pieces = re.split(r"[\s,;]+(?=\w+\s*[=:])", text.strip(" ,;"))
    pairs = [re.split(r"[=:]", piece) for piece in pieces if plain(piece) not in ("", "none")]
    if words := [pair[0].strip() for pair in pairs if is_a_word(pair[0])]:
        raise InputError(f"{quoted(words[0])} is no set of dice. Give each rule on its own.")
    return pairs


def is_a_word(pattern: str) -> bool:
    """Whether its letters spell something, such as `target`, and do not stand for faces."""
    letters = re.findall("[a-z]", plain(pattern))
    kinds = sorted(set(letters))
    are_scattered = len(kinds) > 2 and "".join(kinds) not in ascii_lowercase
    return are_scattered and min(map(letters.count, kinds)) == 1


def _pattern(text: str) -> str:
    pattern = re.sub(r"[\s,\-\"']", "", plain(text))
    if not re.fullmatch(rf"[1-6a-z]{{1,{ALL_DICE}}}", pattern):
        raise InputError(
            f"The set {quoted(text)} cannot be rolled. Write one to six dice: digits from 1 to 6 "
            "for faces, and letters for any different faces, as in aaabb or 1234."
        )
    return pattern


def _points(pattern: str, given: Any) -> int:
    try:
        points = read_whole(given.written if isinstance(given, DottedFloat) else str(given))
    except InputError as error:
        raise InputError(f"The set {pattern} cannot score {quoted(given)}: {error}.") from None
    if not 0 <= points <= MAX_POINTS:
        raise InputError(f"The set {pattern} must score from 0 to {MAX_POINTS:,}, not {points:,}.")
    return points


def dice_matching(pattern: str) -> Iterator[Dice]:
    """Each letter stands for a face that differs from all the others in the pattern."""
    letters = sorted({mark for mark in pattern if mark.isalpha()})
    free = [face for face in FACES if str(face) not in pattern]
    for faces in permutations(free, len(letters)):
        meaning = dict(zip(letters, faces, strict=True))
        yield tuple(sorted(meaning.get(mark) or int(mark) for mark in pattern))
