"""Testing a problem or a game for what Ludogen relies on, and saying how to mend what fails."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..common.errors import LudogenError, ProblemError
from ..common.stray_chance import refuse_stray_chance
from ..common.user_code import blaming_user_code
from ..engine.added_columns import adds_columns, problem_columns
from ..evolution.problem import Contest, Problem, Scores
from ..evolution.problem_calls import (
    FORBIDDEN,
    USABLE,
    USE_THE_SEED,
    baselines_of,
    card_tables,
    checked_scores,
    description_of,
    exact_value,
    mistakes_table,
    optimum_of,
    random_genomes,
    strategy_table,
    unusable,
)
from ..evolution.recipe import DEFAULT_RECIPE, load_recipe
from ..games.abilities import Refereeing
from ..games.catalog import ProblemLike, is_own_game, load_problem, unvetted_game
from ..games.game import AnyGame, usual_seats
from ..scoring.cost import FEW_TRIALS
from ..scoring.pickling import pickled_by_value
from ..scoring.timer import ScoreTimer

PLAYERS, TRIALS, SEED = 12, 200, 2**62 + 12345
"""The seed is as large as a run's, which some generators refuse."""
FEWEST_PLAYERS, CALL_SECONDS, EXACT_SECONDS = 3, 0.25, 2
"""A slow problem gets fewer trials and then fewer players, so that a call takes about this long."""
EXACT_TRIALS, STANDARD_ERRORS, ROUNDING = 5000, 6, 1e-6
"""How a score is held against its exact value."""
REFEREED_GAMES = 20

Passes = Callable[[Callable[[], None]], bool]
"""Runs a test, records what it found, and says whether it passed."""


@dataclass(frozen=True)
class Finding:
    """One of the checks, and whether it passed."""

    name: str
    ok: bool
    detail: str | None = None


class _Tests:
    """Each test raises a ProblemError that says what is wrong."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.genomes = random_genomes(problem, PLAYERS)
        self._rivals = self.genomes[:2].copy()
        self._trials, self._exact_trials = TRIALS, EXACT_TRIALS

    def _score(self, rows: Any = slice(None), seed: int = SEED) -> np.ndarray:
        genomes = self.genomes[rows].copy()
        return np.array(checked_scores(self._problem, genomes, seed, self._trials, self._rivals))

    @cached_property
    def _first(self) -> np.ndarray:
        return self._score()

    def _fit_to_speed(self) -> None:
        sizes = {"population": PLAYERS, "trials": TRIALS}
        recipe = load_recipe(DEFAULT_RECIPE, "", sizes)
        cost = ScoreTimer(self._problem, recipe, cores=1).cost
        self._trials = cost.most_trials(PLAYERS, CALL_SECONDS, TRIALS)
        self._exact_trials = cost.most_trials(1, EXACT_SECONDS, EXACT_TRIALS)
        if cost.seconds(PLAYERS, self._trials) > 2 * CALL_SECONDS:
            self.genomes = self.genomes[:FEWEST_PLAYERS]

    def _compare(self, other: np.ndarray, advice: str) -> None:
        first = self._first
        if not np.all(alike := np.isclose(first, other, rtol=1e-12, atol=1e-12, equal_nan=True)):
            row, player = np.argwhere(~alike)[0]
            what = "standard error" if row else "score"
            raise ProblemError(
                f"One genome's {what} was {first[row, player]:.9g}, "
                f"then {other[row, player]:.9g}. {advice}"
            )

    def shapes(self) -> None:
        self._fit_to_speed()
        self._score()
        self._score([0])
        checked_scores(
            self._problem, self.genomes[:1].copy(), SEED, self._trials
        )  # as when held out

    def finite_scores(self) -> None:
        scores = Scores(*self._score())
        if len(bad := unusable(scores)):
            found = f"{scores.mean[bad[0]]} ± {scores.se[bad[0]]}"
            raise ProblemError(f"A random genome scored {found}. {USABLE}")

    def determinism(self) -> None:
        self._compare(self._score(), f"The same seed must give the same scores. {USE_THE_SEED}")
        refuse_stray_chance(self._problem, USE_THE_SEED)

    def chunk_independence(self) -> None:
        advice = (
            "A score must not depend on the others in its batch, or threads would change the "
            "result. Roll the dice once for all genomes, or restart the generator for each."
        )
        batches = np.split(np.arange(len(self.genomes)), [1, len(self.genomes) // 2 + 1])
        self._compare(np.hstack([self._score(rows) for rows in batches]), advice)
        self._compare(self._score(slice(None, None, -1))[:, ::-1], advice)

    def threads(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda n: self._score(seed=SEED + n % 2), range(8)))
        for scores in together[::2]:
            self._compare(
                scores,
                "Threads call score() at once. Keep its working data in local variables, "
                "and avoid random.seed() and np.random.seed(), which they share.",
            )

    def fresh_luck(self) -> None:
        first = self._first
        if (
            self._trials > FEW_TRIALS
            and first[1].any()
            and np.array_equal(first, self._score(seed=SEED + 1), equal_nan=True)
        ):
            raise ProblemError(
                "Two seeds gave the same scores, though the standard errors say that luck plays a "
                "part. Use the seed, or players will be bred to fit one set of dice."
            )

    def genomes_left_alone(self) -> None:
        given = self.genomes.copy()
        checked_scores(self._problem, given, SEED, self._trials, self._rivals)
        if not np.array_equal(given, self.genomes):
            raise ProblemError("score() changed the genomes that it was given. Work on a copy.")

    def exact_values(self) -> None:
        problem, optimum = self._problem, optimum_of(self._problem)
        for genome in self.genomes[: 3 if problem.exact_every == 1 else 1]:
            if (exact := exact_value(problem, genome)) is None:
                return
            (mean,), (se,) = checked_scores(problem, genome[None], SEED, self._exact_trials)
            if mean == FORBIDDEN:
                continue
            slack = ROUNDING * (1 + abs(exact))
            # With no spread, or in a small sample, rare results may simply not have come up.
            is_telling = se > 0 and self._exact_trials >= TRIALS
            if not math.isfinite(exact) or (
                is_telling and abs(mean - exact) > STANDARD_ERRORS * se + slack
            ):
                raise ProblemError(
                    f"exact() gave {exact:.6g} for a genome that scores {mean:.6g} ± {se:.2g}. "
                    "One of the two is wrong."
                )
            if optimum is not None and exact > optimum + slack:
                raise ProblemError(f"exact() gave {exact:.6g}, above optimum(), {optimum:.6g}.")

    def baselines(self) -> None:
        baselines_of(self._problem)

    def compact_genomes(self) -> None:
        wide, opponents = self.genomes.astype(np.int64), self._rivals.astype(np.int64)
        rest = [opponents] if isinstance(self._problem, Contest) else []
        self._compare(
            np.array(self._problem.score(wide, SEED, self._trials, *rest), float),
            "The second was on 64-bit genomes, so arithmetic wraps on the compact ones. Convert "
            "them with astype, or remove compact_genomes.",
        )

    def own_operators(self) -> None:
        genes, rng = self._problem.genes.widened(), np.random.default_rng(0)
        genomes, labels = self.genomes.astype(genes.dtype), rng.random(self.genomes.shape) < 0.5
        genes.operate("cross", len(genomes), genomes, genomes[::-1], labels)
        genes.operate("mutate", len(genomes), rng, genomes, labels, 0.0)

    def descriptions(self) -> None:
        for explain in (description_of, strategy_table, card_tables, mistakes_table):
            explain(self._problem, self.genomes[0])

    def player_columns(self) -> None:
        problem_columns(self._problem, self.genomes.copy(), SEED, self._trials)

    def travel_to_dask(self) -> None:
        pickled_by_value(self._problem)


def check(
    problem: ProblemLike, *, rules: Any = None, rule: Mapping[str, Any] | None = None
) -> list[Finding]:
    """Test a problem on a few random genomes, or a game in random play.

    `rule` changes single rules. A test whose premise has failed is left out.
    """
    findings = []

    def passes(test: Callable[[], None]) -> bool:
        detail = None
        try:
            with blaming_user_code():
                test()
        except LudogenError as error:
            detail = str(error)
        findings.append(Finding(test.__name__.replace("_", " "), detail is None, detail))
        return detail is None

    if is_own_game(problem):
        _check_game(unvetted_game(problem, rules, rule or {}), passes)
    else:
        _check_problem(load_problem(problem, rules, rule or {}), passes)
    return findings


def _check_game(game: AnyGame, passes: Passes) -> None:
    from ..games.playing import AnyMove, referee
    from ..games.simple.checks import GameTests
    from ..games.simple.game import SimpleGame
    from ..games.simple.model import model_of

    def random_games() -> None:
        Refereeing.of(game).vet()
        for seed in range(REFEREED_GAMES):
            referee(game, [AnyMove()] * usual_seats(game), seed)

    if not isinstance(game, SimpleGame):
        passes(random_games)
        return
    for stage in GameTests(model_of(game)).stages():
        results = [passes(test) for test in stage]
        if not all(results):
            return


def _check_problem(loaded: Problem, passes: Passes) -> None:
    with blaming_user_code():
        tests = _Tests(loaded)
    if passes(tests.shapes):
        passes(tests.finite_scores)
        if passes(tests.determinism):
            for test in (tests.chunk_independence, tests.threads, tests.fresh_luck):
                passes(test)
            if loaded.genes.wide_dtype != tests.genomes.dtype:
                passes(tests.compact_genomes)
        for test in (
            tests.genomes_left_alone,
            tests.exact_values,
            tests.baselines,
            tests.descriptions,
            tests.travel_to_dask,
        ):
            passes(test)
        if adds_columns(loaded):
            passes(tests.player_columns)
    if not loaded.genes.is_stock():
        passes(tests.own_operators)
