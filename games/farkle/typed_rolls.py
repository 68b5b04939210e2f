"""Rolls as people type them, which may say which die showed what: `1 1 5:odd 3:lucky W`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ...common.errors import InputError, quoted, unknown
from .dice import Dice, count_dice, digits_of, read_dice, show_dice
from .loaded_dice import FAIR, WILD, Hand, Kind, key_of
from .rules import Rules

Kinds = tuple[str, ...]
"""The name of each die, in the order of its roll's faces."""

_FACES = r"[1-6w*]+"
_WORDS = [
    re.compile(rf"(?P<faces>{_FACES})(?P<name>)"),
    re.compile(rf"(?P<faces>{_FACES})[:=(](?P<name>.+)"),
    re.compile(rf"(?P<name>.+)[:=](?P<faces>{_FACES})"),
    re.compile(r"(?P<faces>[1-6]+)(?P<name>[^\W\d].*)"),
]


def tagged_faces(text: str, kinds: Iterable[Kind]) -> list[tuple[int, Kind | None]]:
    """Each face with its kind of die, if that is named or follows from a wild face."""
    kinds, found = set(kinds), []
    tidy = re.sub(r"\s*([:=(])\s*", r"\1", digits_of(text)).replace("wild", "w")
    for word in filter(None, re.split(r"[\s,;/|+\[\])]+", tidy.lstrip("("))):
        if not (parts := next(filter(None, (each.fullmatch(word) for each in _WORDS)), None)):
            found += [(face, None) for face in read_dice(word)]
            continue
        kind = _kind_named(parts["name"], kinds) if parts["name"] else None
        for mark in parts["faces"]:
            found.append((int(mark), kind) if mark.isdigit() else _wild(kind, kinds))
    return found


def _kind_named(name: str, kinds: set[Kind]) -> Kind:
    """The kind of die with this name, or with a start that no other kind has."""
    key = key_of(name)
    exact = [kind for kind in kinds if key_of(kind.name) == key]
    found = exact or [kind for kind in kinds if key_of(kind.name).startswith(key)]
    if len(found) != 1:
        raise unknown("die", name, sorted(kind.name for kind in kinds))
    return found[0]


def _wild(named: Kind | None, kinds: set[Kind]) -> tuple[int, Kind]:
    wild = sorted(kind for kind in ([named] if named else kinds) if kind.wild)
    if not wild:
        raise InputError(f"There is no wild face on {named.name if named else 'these dice'}.")
    if len(wild) > 1:
        raise InputError(f"Say which die showed the wild face, as in W:{key_of(wild[0].name)}.")
    return wild[0].wild or WILD, wild[0]


def read_symbols(dice: str | Iterable[int], rules: Rules) -> Dice:
    """A roll for scoring, where all that matters about a die is whether it shows a wild face."""
    if isinstance(dice, str) and rules.loaded:
        tagged = tagged_faces(dice, [FAIR, *(each.kind() for each in rules.loaded)])
        symbols = tuple(sorted((kind or FAIR).symbol(face) for face, kind in tagged))
    else:
        symbols = read_dice(dice)
    check_size(symbols, rules)
    return symbols


def check_size(roll: Sequence[object], rules: Rules) -> None:
    if not 1 <= len(roll) <= rules.dice:
        raise InputError(f"Under these rules a roll has 1 to {rules.dice} dice, not {len(roll)}.")


def read_roll(dice: str | Iterable[int], rules: Rules, seat: int) -> tuple[Dice, Kinds]:
    """A seat's roll. Dice with no name are its fair ones, or of the one kind that is left."""
    if not rules.loaded:
        return read_symbols(dice, rules), ()
    hand = rules.hand_of(seat)
    tagged = tagged_faces(dice if isinstance(dice, str) else " ".join(map(str, dice)), hand)
    check_size(tagged, rules)
    left = Counter(hand) - Counter(kind for _, kind in tagged if kind)
    unnamed, usual = sum(kind is None for _, kind in tagged), FAIR
    if unnamed > left[FAIR]:
        if len(left) != 1:
            example = key_of(next((kind for kind in left if kind != FAIR), hand[0]).name)
            raise InputError(
                f"Say which die showed what in {quoted(dice)}, as in 5:{example}. "
                f"This seat's dice are {show_hand(hand)}."
            )
        (usual,) = left
    faces, kinds = zip(*sorted((face, (kind or usual).name) for face, kind in tagged), strict=True)
    check_roll(faces, kinds, hand)
    return faces, kinds


def check_roll(faces: Dice, kinds: Kinds, hand: Hand) -> None:
    """Raise InputError unless these dice of the hand could show these faces."""
    by_name, owned = {kind.name: kind for kind in hand}, Counter(kind.name for kind in hand)
    for name, count in Counter(kinds).items():
        if count > owned[name]:
            raise InputError(
                f"That roll has {count_dice(count)} named {name}, but this seat's dice are "
                f"{show_hand(hand)}."
            )
    for face, name in zip(faces, kinds, strict=True):
        if not by_name[name].weights[face - 1]:
            raise InputError(f"The die {name} never shows a {face}: that face's weight is 0.")


def show_hand(hand: Iterable[Kind]) -> str:
    """Such as `4 fair, 2 odd`."""
    return ", ".join(f"{count} {kind.name}" for kind, count in Counter(hand).items())


def show_tagged(faces: Dice, kinds: Kinds) -> str:
    """The dice as they may be typed, such as `1 5:odd`."""
    names = kinds or [FAIR.name] * len(faces)
    return " ".join(
        show_dice((face,)) + ("" if name == FAIR.name else f":{'-'.join(name.split())}")
        for face, name in zip(faces, names, strict=True)
    )
