"""Finding which lines to have, one at a time, by what each saves. Evolution tunes their numbers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..encoding.encoding import SEAT
from .lessons import Lessons
from .lines import Line, Preference, Rule, Terms
from .sentences import as_sentences

MAX_CONDITION_TERMS, MAX_PREFERENCE_TERMS = 3, 4
MAX_ACTIONS, MAX_MOVE_NAMES, MAX_STATE_NAMES, SECOND_NAMES = 40, 120, 200, 24
"""Of each, only this many are tried: those that seem to matter most."""
MAX_COUNT = 8
"""A move's number can name a kind of move if it is a count, and not a measure."""
LEAST_GAIN = 0.03
"""A line or a term has to save this share of the loss that is left, to be worth reading."""
RATIOS = (-2, -1, -0.5, -0.2, -0.07, 0.07, 0.2, 0.5, 1, 2)
"""What a second term's spread may be, beside the first's."""
PAIRED_NAMES, PAIR_RATIOS = 4, (-1, -0.4, 0.4, 1)
REVISIONS = 2
NUDGES = (0.5, 0.7, 0.85, 1.2, 1.4, 2)


class _Split(NamedTuple):
    gain: float
    action: int
    way: int
    bound: float


def proposed_lines(lessons: Lessons, most: int) -> list[Line]:
    """Lines that make at most this many sentences."""
    proposer = _Proposer(lessons)
    starts = dict.fromkeys([*proposer.defaults([])[:2], proposer.best_preference([])])
    return min(
        (proposer.revised(proposer.grown([each], most)) for each in starts), key=lessons.loss
    )


class _Proposer:
    def __init__(self, lessons: Lessons) -> None:
        self._lessons, legal = lessons, lessons.is_legal
        costs, relevance, partial = _centred(lessons.costs, legal), {}, {}
        seen = set[bytes]()
        for name in lessons.move_columns:
            values = lessons.of_moves(name, keep=False)
            relevance[name] = abs(_correlation(_centred(values, legal), costs))
            has = legal & (values > 0)
            is_count = name not in lessons.features and np.isin(values, range(MAX_COUNT + 1)).all()
            if is_count and has.tobytes() not in seen:
                seen.add(has.tobytes())
                partial[name] = (has.any(0) & (legal & ~has).any(0)).sum()
        self._move_names = _highest(relevance, MAX_MOVE_NAMES) or list(relevance)
        self._actions = _highest(partial, MAX_ACTIONS) or self._move_names[:1]
        spreads = {
            name: float(values.std())
            for name, values in lessons.states.items()
            if not np.array_equal(values, lessons.states[SEAT])
        }
        self._spreads = {name: spread for name, spread in spreads.items() if 0 < spread < np.inf}

    def grown(self, lines: list[Line], most: int) -> list[Line]:
        """With exceptions put before the lines, and tie-breaks after them, while those pay."""
        loss = self._lessons.loss
        while loss(lines):
            longer = [[*lines, self.defaults(lines)[0]], [*lines, self.best_preference(lines)]]
            longer += [[rule, *lines] for rule in self._best_rules(lines)]
            fitting = [each for each in longer if len(as_sentences(each)) <= most]
            best = min(fitting, key=loss, default=lines)
            if loss(best) > (1 - LEAST_GAIN) * loss(lines):
                break
            lines = best
            if len(as_sentences(lines)) == most and len(lines) > most:
                break
        return lines

    def revised(self, lines: list[Line]) -> list[Line]:
        """An early rule was chosen without the later ones, so each gives way to any better one."""
        for _ in range(REVISIONS):
            before = lines
            for old in [each for each in reversed(lines) if isinstance(each, Rule) and each.terms]:
                others = [each for each in lines if each is not old]
                tried = [[rule, *others] for rule in self._best_rules(others)]
                fitting = [it for it in tried if len(as_sentences(it)) <= len(as_sentences(lines))]
                lines = min([lines, *fitting], key=self._lessons.loss)
            if lines is before:
                break
        return lines

    def _best(self, before: Sequence[Line], lines: Iterable[Line]) -> Line:
        return min(lines, key=lambda line: self._lessons.loss([*before, line]))

    def defaults(self, before: Sequence[Line]) -> list[Line]:
        """The rules with no condition, best first."""
        return sorted(
            map(Rule, self._actions), key=lambda line: self._lessons.loss([*before, line])
        )

    def best_preference(self, before: Sequence[Line]) -> Line:
        """Of the regressions of the cost on ever more of a move's numbers, the one that pays."""
        lessons, best = self._lessons, self.defaults(before)[0]
        for terms in self._regressions(lessons.left_by(before)):
            line = self._nudged(before, Preference(terms))
            if lessons.loss([*before, line]) < (1 - LEAST_GAIN) * lessons.loss([*before, best]):
                best = line
        return best

    def _regressions(self, left: np.ndarray) -> Iterator[Terms]:
        lessons, names = self._lessons, self._move_names
        is_open = left & (left.sum(0) > 1)
        columns = [
            _centred(lessons.of_moves(name), left)[is_open].astype(np.float32) for name in names
        ]
        inputs, target = np.stack(columns), -_centred(lessons.costs, left)[is_open]
        gram, moments = (inputs @ inputs.T).astype(float), inputs @ target
        chosen: list[int] = []

        def fit(places: list[int]) -> np.ndarray:
            return np.linalg.lstsq(gram[np.ix_(places, places)], moments[places], rcond=1e-6)[0]

        for _ in range(min(MAX_PREFERENCE_TERMS, len(names))):
            others = [place for place in range(len(names)) if place not in chosen]
            chosen.append(max(others, key=lambda n: fit([*chosen, n]) @ moments[[*chosen, n]]))
            if not (factors := fit(chosen)).all():
                return
            yield tuple(
                (names[n], float(each / abs(factors[0])))
                for n, each in zip(chosen, factors, strict=True)
            )

    def _nudged(self, before: Sequence[Line], line: Line) -> Line:
        for place in range(1, len(line.terms)):
            tried = [line._replace(terms=_scaled(line.terms, place, by)) for by in NUDGES]
            line = self._best(before, [line, *tried])
        return line

    def _best_rules(self, lines: Sequence[Line]) -> Iterator[Rule]:
        """The best rule with a condition, to stand before the lines, if there can be one."""
        lessons, now = self._lessons, self._lessons.losses(lines)
        gains = np.stack([now - lessons.losses([Rule(each), *lines]) for each in self._actions], 1)
        matters = gains.any(1)
        gains, names = gains[matters], list(self._spreads)[:MAX_STATE_NAMES]

        def best_of(sums: Iterable[Terms]) -> list[tuple[_Split, Terms]]:
            splits = ((_best_split(lessons.total(terms)[matters], gains), terms) for terms in sums)
            return sorted(((split, terms) for split, terms in splits if split), reverse=True)

        singles = best_of(((name, 1.0),) for name in names)
        # Some exceptions, such as a race to the end, show only in two numbers together.
        likeliest = [terms[0][0] for _, terms in singles[:PAIRED_NAMES]]
        pairs = best_of(
            ((one, 1.0), (other, ratio * self._spreads[one] / self._spreads[other]))
            for one, other in permutations(likeliest, 2)
            for ratio in PAIR_RATIOS
        )
        for split, terms in (*singles[:2], *pairs[:2]):
            if split.gain > 0:
                turned = tuple((name, split.way * factor) for name, factor in terms)
                rule = Rule(self._actions[split.action], turned, split.bound)
                yield self._with_more_terms(
                    rule, now - lessons.losses([Rule(rule.action), *lines]), now.sum()
                )

    def _with_more_terms(self, rule: Rule, gains: np.ndarray, loss: float) -> Rule:
        lessons, matters = self._lessons, gains != 0
        gains = gains[matters]

        def best_of(candidates: Iterable[Terms]) -> tuple[float, Rule]:
            found = [(0.0, rule)]
            for terms in candidates:
                if split := _best_split(lessons.total(terms)[matters], gains[:, None], ways=(1,)):
                    found.append((split.gain, Rule(rule.action, terms, split.bound)))
            return max(found, key=lambda each: each[0])

        def tuned(gain: float, rule: Rule) -> tuple[float, Rule]:
            for place in 2 * list(range(1, len(rule.terms))):
                gain, rule = best_of(_scaled(rule.terms, place, by) for by in (1, *NUDGES))
            return gain, rule

        gain, rule = tuned(*best_of([rule.terms]))
        while len(rule.terms) < MAX_CONDITION_TERMS:
            unit = self._spreads[rule.terms[0][0]]
            more, longer = tuned(
                *best_of(
                    (*rule.terms, (name, ratio * unit / self._spreads[name]))
                    for name in self._second_names(rule, gains, matters)
                    for ratio in RATIOS
                )
            )
            if len(longer.terms) == len(rule.terms) or more - gain <= LEAST_GAIN * (loss - gain):
                break
            gain, rule = more, longer
        return rule

    def _second_names(self, rule: Rule, gains: np.ndarray, matters: np.ndarray) -> list[str]:
        """Those that go with the gain, where the rule is now wrong or nearly so."""
        total = self._lessons.total(rule.terms)[matters]
        nearness = np.exp(-np.abs(total - rule.bound) / (total.std() or 1))
        relevance = {
            name: abs(
                _correlation(
                    (values := self._lessons.states[name][matters]) - values.mean(),
                    gains * nearness,
                )
            )
            for name in self._spreads
            if name not in dict(rule.terms)
        }
        return _highest(relevance, SECOND_NAMES)


def _best_split(
    values: np.ndarray, gains: np.ndarray, ways: Sequence[int] = (1, -1)
) -> _Split | None:
    """Where `way * values >= bound` collects the most of one column of gains."""
    order = np.argsort(values)
    in_order = values[order]
    if not len(steps := np.flatnonzero(np.diff(in_order) > 0)):
        return None
    below = np.cumsum(np.add.reduceat(gains[order], np.append(0, steps + 1)), 0)
    found = []
    for way in ways:
        collected = below[-1] - below[:-1] if way > 0 else below[:-1]
        step, action = np.unravel_index(collected.argmax(), collected.shape)
        bound = way * in_order[steps[step] + (way > 0)]
        found.append(_Split(float(collected[step, action]), int(action), way, float(bound)))
    return max(found)


def _scaled(terms: Terms, place: int, by: float) -> Terms:
    return tuple(
        (name, factor * by if n == place else factor) for n, (name, factor) in enumerate(terms)
    )


def _centred(values: np.ndarray, left: np.ndarray) -> np.ndarray:
    """Less the mean of the moves that are left in each position, and 0 for the others."""
    values = np.nan_to_num(values) * left
    return (values - values.sum(0) / left.sum(0)) * left


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    size = np.linalg.norm(one) * np.linalg.norm(other)
    return float(np.vdot(one, other) / size) if size > 1e-9 else 0.0


def _highest(scores: dict[str, float], most: int) -> list[str]:
    return sorted(filter(scores.__getitem__, scores), key=lambda name: -scores[name])[:most]
