"""Scoring: the sets that the rules allow, and the keeps that they make."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, permutations
from types import MappingProxyType

from .dice import ALL_DICE, FACES, Dice, show_dice
from .loaded_dice import WILD
from .rules import Rules, RulesLike, load_rules
from .sets import dice_matching
from .typed_rolls import read_symbols

# What four, five and six of a kind score: as multiples of the triple, or under `flat` in points.
_MULTIPLES = {"none": (0, 0, 0), "add": (2, 3, 4), "double": (2, 4, 8)}
_FLAT = (1000, 2000, 3000)

SMALLEST_WILD_SET = 3
_CACHED_RULES = 32
_DISTINCT_ROLLS = 923
"""How many different rolls there are of one to six dice."""


def _sets(rules: Rules) -> Iterator[tuple[Dice, int]]:
    """Each set of dice that can score, with its points. One that is turned off has 0."""
    yield (1,), rules.single_one
    yield (5,), rules.single_five
    yield (1, 2, 3, 4, 5), rules.low_run
    yield (2, 3, 4, 5, 6), rules.high_run
    yield (1, 2, 3, 4, 5, 6), rules.straight
    for face, triple in zip(FACES, rules.triples, strict=True):
        yield (face,) * 3, triple
        if not isinstance(rules.of_a_kind, str):
            larger_sets = rules.of_a_kind
        elif rules.of_a_kind == "flat":
            larger_sets = _FLAT
        else:
            larger_sets = [triple * multiple for multiple in _MULTIPLES[rules.of_a_kind]]
        for size, points in enumerate(larger_sets, start=4):
            yield (face,) * size, points
    for faces in combinations(FACES, 3):
        yield faces * 2, rules.three_pairs
    for faces in combinations(FACES, 2):
        yield faces * 3, rules.two_triples
    for four, pair in permutations(FACES, 2):
        yield (four,) * 4 + (pair,) * 2, rules.four_and_pair
    for pattern, points in rules.sets:
        yield from ((dice, points) for dice in dice_matching(pattern))


def _with_wilds(dice: Dice) -> set[Dice]:
    """The set, with wild faces in place of any of its dice."""
    if len(dice) < SMALLEST_WILD_SET:
        return {dice}
    sizes = range(len(dice) + 1)
    return {(WILD,) * (len(dice) - n) + rest for n in sizes for rest in combinations(dice, n)}


@lru_cache(maxsize=_CACHED_RULES)
def keep_points(rules: Rules) -> dict[Dice, int]:
    """Every group of dice that splits into sets with none left over, at its best split."""
    has_wilds, sets = any(each.wild for each in rules.loaded), dict[Dice, int]()
    for dice, points in _sets(rules):
        for each in _with_wilds(tuple(sorted(dice))) if has_wilds else [dice]:
            if points > sets.get(each, 0):
                sets[each] = points
    best: dict[Dice, int] = {(): 0}
    for size in range(rules.dice):
        for kept in [kept for kept in best if len(kept) == size]:
            for dice, points in sets.items():
                if size + len(dice) <= rules.dice:
                    joined = tuple(sorted(kept + dice))
                    best[joined] = max(best.get(joined, 0), best[kept] + points)
    del best[()]
    return best


@lru_cache(maxsize=_CACHED_RULES * _DISTINCT_ROLLS)
def keeps_of(roll: Dice, rules: Rules) -> Mapping[Dice, int]:
    """Each legal keep and its points, fewest dice first, then most points. A farkle has none."""
    points = keep_points(rules)
    legal: dict[Dice, int] = {
        keep: points[keep]
        for size in range(1, len(roll) + 1)
        for keep in combinations(roll, size)
        if keep in points
    }
    if not legal and len(roll) == rules.dice and rules.no_score:
        legal = {roll: rules.no_score}
    in_order = sorted(legal, key=lambda keep: (len(keep), -legal[keep], keep))
    return MappingProxyType({keep: legal[keep] for keep in in_order})


def why_not(keep: Dice, roll: Dice) -> str:
    """The reason that `keep` is not among the keeps of `roll`."""
    missing = Counter(keep) - Counter(roll)
    return "those dice are not all in the roll" if missing else "every kept die must score"


def keeps(dice: str | Iterable[int], rules: RulesLike = "standard") -> dict[Dice, int]:
    """Each legal keep from a roll, with its points. A wild face is typed as W, and given as 0."""
    rules = load_rules(rules)
    return dict(keeps_of(read_symbols(dice, rules), rules))


def score(dice: str | Iterable[int], rules: RulesLike = "standard") -> int:
    """The points of a roll's best keep; 0 is a farkle."""
    return max(keeps(dice, rules).values(), default=0)


def scoring_table(rules: Rules) -> list[tuple[str, tuple[str, ...], int]]:
    """Each set that scores: in words or by an example of its dice, and its points."""
    alike = [(face,) * size for face in FACES for size in range(3, rules.dice + 1)]
    examples = [(1,), (5,), *alike, (1, 2, 3, 4, 5), (2, 3, 4, 5, 6), tuple(FACES)]
    examples += [tuple(sorted(map(int, pattern))) for pattern, _ in rules.sets if pattern.isdigit()]
    points = dict(sorted(_sets(rules), key=lambda each: each[1]))  # the highest comes last
    rows = {("", dice): points.get(dice, 0) for dice in examples if len(dice) <= rules.dice}
    if rules.dice == ALL_DICE:
        rows["Three pairs", ()] = rules.three_pairs
        rows["Two triples", ()] = rules.two_triples
        rows["Four alike and a pair", ()] = rules.four_and_pair
    for pattern, score in rules.sets:
        if not pattern.isdigit():
            rows["Any like", next(dice_matching(pattern))] = score
    rows["All the dice, with nothing else", ()] = rules.no_score
    return [(text, tuple(show_dice(dice)), score) for (text, dice), score in rows.items() if score]
