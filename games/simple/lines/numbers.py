"""The numbers in some lines: as genes to evolve, and then made round."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, log10

import numpy as np

from ....evolution.genes import Reals
from ....evolution.problem import Problem, Scores
from .lessons import Lessons
from .lines import Line, Rule

COEFFICIENT_REACH, BOUND_REACH = 1.5, 0.75
"""A gene moves a coefficient by this many times its size, or a bound by this many spreads."""
ROUNDING_LOSS = 0.05
"""A rounder number may add this share to the loss."""
NEAR_SHARE = 0.1


def _with_coefficient(lessons: Lessons, line: Line, place: int, factor: float) -> Line:
    """A rule's bound follows, so that it still divides the positions in about the same place."""
    name, old = line.terms[place]
    changed = line._replace(terms=(*line.terms[:place], (name, factor), *line.terms[place + 1 :]))
    if not isinstance(line, Rule) or not isinstance(changed, Rule):
        return changed
    distances = np.abs(lessons.total(line.terms) - line.bound)
    typical = lessons.states[name][distances <= np.quantile(distances, NEAR_SHARE)].mean()
    return changed._replace(bound=line.bound + (factor - old) * float(typical))


class LinesProblem(Problem):
    """A gene of 0 leaves its number as it was proposed. Fitness is less the mean cost of a move."""

    name, unit = "lines", "a move"

    def __init__(self, lessons: Lessons, lines: Sequence[Line]) -> None:
        self._lessons, self._lines = lessons, list(lines)
        self._reaches: list[tuple[int, Line]] = []
        """For each gene: the number of its line, and that line with the gene at 1."""
        labels = []
        for number, line in enumerate(lines):
            for place, (name, factor) in list(enumerate(line.terms))[1:]:
                further = factor * (1 + COEFFICIENT_REACH)
                self._reaches.append((number, _with_coefficient(lessons, line, place, further)))
                labels.append(f"line {number + 1}: {name}")
            if isinstance(line, Rule) and line.terms:
                reach = BOUND_REACH * float(lessons.total(line.terms).std())
                self._reaches.append((number, line._replace(bound=line.bound + reach)))
                labels.append(f"the bound of line {number + 1}")
        self.has_genes = bool(labels)
        self.genes = Reals(labels or ["none"], -1, 1)

    def lines(self, genome: Sequence[float] | np.ndarray) -> list[Line]:
        lines = list(self._lines)
        for gene, (number, far) in zip(genome, self._reaches, strict=False):
            near, line = self._lines[number], lines[number]
            terms = tuple(
                (name, factor + gene * (end - start))
                for (name, factor), (_, start), (_, end) in zip(
                    line.terms, near.terms, far.terms, strict=True
                )
            )
            lines[number] = line = line._replace(terms=terms)
            if isinstance(line, Rule) and isinstance(near, Rule) and isinstance(far, Rule):
                lines[number] = line._replace(bound=line.bound + gene * (far.bound - near.bound))
        return lines

    def score(self, genomes: np.ndarray, seed: int, trials: int) -> Scores:
        losses = [self._lessons.loss(self.lines(genome)) for genome in genomes]
        return Scores(np.negative(losses), np.zeros(len(losses)))


def rounded(lessons: Lessons, exact: Sequence[Line]) -> list[Line]:
    """Each number as round as costs next to nothing. A term or a line that does nothing goes."""
    lines: list[Line] = list(exact)

    def take_roundest(number: int, ever_finer: Iterator[list[Line]]) -> None:
        allowed = (1 + ROUNDING_LOSS) * lessons.loss(lines)

        def loss(line: Line) -> float:
            return lessons.loss([*lines[:number], line, *lines[number + 1 :]])

        for candidates in ever_finer:
            if loss(best := min(candidates, key=loss)) <= allowed:
                break
        lines[number] = best  # pyright: ignore[reportPossiblyUnboundVariable]

    for number in range(len(lines)):
        for place in range(1, len((line := lines[number]).terms)):
            line, factor = lines[number], lines[number].terms[place][1]
            values = [[0.0], [np.sign(factor).item()], *_roundings(factor)]
            take_roundest(
                number,
                (
                    [_with_coefficient(lessons, line, place, each) for each in some]
                    for some in values
                ),
            )
        lines[number] = line = lines[number]._replace(
            terms=tuple(each for each in lines[number].terms if each[1])
        )
        if isinstance(line, Rule) and line.terms:
            take_roundest(
                number,
                (
                    [line._replace(bound=each) for each in some]
                    for some in [[0.0], *_roundings(line.bound)]
                ),
            )
    for line in list(lines):
        others = [each for each in lines if each is not line]
        lines = others if others and lessons.loss(others) <= lessons.loss(lines) else lines
    return lines


def _roundings(value: float) -> list[list[float]]:
    """The numbers on either side of it with one digit, then with two, and then with three."""
    if not value:
        return [[0.0]]
    powers = [floor(log10(abs(value))) - digits for digits in range(3)]
    return [
        [float(f"{side(value / 10.0**power)}e{power}") for side in (floor, ceil)]
        for power in powers
    ]
