"""The best kingdom that can be built, with a proof.

A hand is the set of dominoes in a kingdom, and a frame is the size × size squares that it lies in.
The bound starts at the best that any hand could score if each terrain were one region. For each
target from there down, every hand that might reach it is tried in every frame: simulated annealing
finds good layouts quickly, and a complete search proves when there is none. The first target that
is met is the best score.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...common.errors import unknown
from ...common.text import as_name, as_seconds
from ...common.threads import thread_count
from ..fast_paths import FastPath
from .board import Board
from .files import read_numbers
from .kernels.annealing import anneal
from .kernels.backtracking import (
    EXHAUSTED,
    FOUND,
    Search,
    continue_search,
    found_layout,
    new_search,
)
from .kernels.bitboards import encode_placement, frame_of
from .kernels.hands import MAX_HANDS, list_hands, stock_of
from .kernels.kingdom import decode_board
from .kernels.plain_search import continue_plain_search, new_plain_search
from .kernels.rules import kernel_rules
from .pieces import CASTLE, DOMINOES, Square, beside
from .rules import DUEL_SIZE, HARMONY_BONUS, MIDDLE_BONUS, Rules, dominoes_per_kingdom

SOLVER = FastPath("The kingdom solver", frozenset({"size", "harmony", "middle"}))

SOLVER_VERSION = 1
"""Part of the key of a cached optimum. Raise it when the dominoes or the scores change."""
DEFAULT_SECONDS = {"proof": 600, "dfs": 60}
"""Each method's time limit, unless one is given."""
NODES_PER_BURST = 500_000
"""How far a search goes between looks at the clock."""
ANNEALING_STEPS = 400
"""The length of one annealing run, for each ordered pair of dominoes in the hand."""
SMALL_GAP = 3
"""A gap between score and bound that one search closes for about the cost of a single point."""


@dataclass(frozen=True)
class Solution:
    """The best kingdom that was found. No kingdom scores more than `bound`."""

    board: Board
    score: int
    bound: int
    seconds: float

    @property
    def proved(self) -> bool:
        return self.score >= self.bound

    @property
    def placements(self) -> list[list[int]]:
        """The build order, as in a kingdom file."""
        return [list(move.placement) for move in self.board.moves]


class _Task(NamedTuple):
    """One hand to lay out in one frame."""

    hand: list[int]
    size: int
    castle: Square
    """The castle's row and column in the frame."""
    search: Search
    bursts: int = 0
    """How many bursts of work it has had."""


def solve(
    size: int = 5,
    *,
    harmony: bool = False,
    middle: bool = False,
    without: str | Iterable[int] = (),
    method: str = "proof",
    time_limit: str | float | None = None,
    threads: int | None = None,
    progress: Callable[[Solution], None] = lambda _: None,
) -> Solution:
    """The best kingdom found, which is the best there is unless the time ran out.

    `method="dfs"` is the plain depth-first search, kept as a baseline.
    """
    rules, left_out = Rules(size=size, harmony=harmony, middle=middle), read_numbers(without)
    if (method := as_name(method)) not in DEFAULT_SECONDS:
        raise unknown("method", method, DEFAULT_SECONDS)
    limit = DEFAULT_SECONDS[method] if time_limit is None else as_seconds(time_limit)
    solver = _Solver(rules, [each.number - 1 for each in DOMINOES if each.number not in left_out])
    threads = thread_count(threads)
    with ThreadPoolExecutor(threads) as pool:
        bursts = solver.prove(pool, threads) if method == "proof" else solver.search_plainly()
        for _ in bursts:
            progress(solver.solution())
            if solver.score >= solver.bound or solver.solution().seconds > limit:
                break
    return solver.solution()


class _Solver:
    """The best kingdom so far, and the bound. Dominoes count from 0, as in the kernels.

    `prove` and `search_plainly` yield after each short burst, so that the caller can stop them.
    """

    def __init__(self, rules: Rules, dominoes: list[int]) -> None:
        self._began = time.monotonic()
        self._rules, self._kernel_rules = rules, kernel_rules(rules, SOLVER)
        self._dominoes = dominoes
        self._stock, self._dominoes_by_kind = stock_of(dominoes)
        self._room = dominoes_per_kingdom(rules.size)
        harmony = rules.harmony and len(dominoes) >= self._room
        self._max_bonus = HARMONY_BONUS * harmony + MIDDLE_BONUS * rules.middle
        self._board, self.bound = Board(rules.size), 0
        if dominoes:
            hands, bounds = list_hands(self._stock, self._room, target=0, improving=True)
            self.bound = int(bounds[-1]) + self._max_bonus
            self._board = self._build_greedily(self._hand(hands[-1]))
        self.score = self._score(self._board)

    def solution(self) -> Solution:
        return Solution(
            board=self._board,
            score=self.score,
            bound=max(self.bound, self.score),
            seconds=time.monotonic() - self._began,
        )

    def prove(self, pool: ThreadPoolExecutor, threads: int) -> Iterator[None]:
        """Work on a target's tasks in turn. When all are exhausted, the bound drops below it."""
        while True:
            target = self._target()
            if (tasks := self._tasks(target)) is None:
                return
            waiting = deque(tasks)
            while waiting and target == self._target():
                batch = [waiting.popleft() for _ in range(min(threads, len(waiting)))]
                for task, (status, layout) in zip(batch, pool.map(_work_on, batch), strict=True):
                    if status != EXHAUSTED:
                        waiting.append(task._replace(bursts=task.bursts + 1))
                    if layout is not None:
                        self._keep_if_better(layout)
                yield
            if not waiting:
                self.bound = target - 1
            yield

    def search_plainly(self) -> Iterator[None]:
        """Run the baseline, which gets no head start from the greedy kingdom."""
        self._board, self.score = Board(self._rules.size), 0
        # High numbers have the crowns, and the search never gets back to its first few choices.
        search = new_plain_search(self._dominoes[::-1], self._kernel_rules)
        done = False
        while not done:
            done = continue_plain_search(search, self._kernel_rules, NODES_PER_BURST)
            self._keep_if_better(search.best_layout)
            if done:
                self.bound = self.score
            yield

    def _score(self, board: Board) -> int:
        return board.score(harmony=self._rules.harmony, middle=self._rules.middle)

    def _hand(self, copies: np.ndarray) -> list[int]:
        """The dominoes of the hand that has `copies[kind]` of each kind."""
        kinds = zip(self._dominoes_by_kind, copies, strict=True)
        return [domino for dominoes, count in kinds for domino in dominoes[:count]]

    def _build_greedily(self, hand: list[int]) -> Board:
        """A kingdom to show at once. A domino that does not fit at first gets a second chance."""
        board = Board(self._rules.size)
        for domino in hand + hand:
            boards = map(board.place, board.legal_moves(DOMINOES[domino]))
            board = max(boards, key=self._score, default=board)
        return board

    def _keep_if_better(self, layout: np.ndarray) -> None:
        """The layout is rebuilt and scored by `Board`, so no kernel's score is taken on trust."""
        board = decode_board(self._rules.size, layout)
        if (score := self._score(board)) > self.score:
            self._board, self.score = board, score

    def _target(self) -> int:
        """The score to look for next."""
        return self.score + 1 if self.bound - self.score <= SMALL_GAP else self.bound

    def _tasks(self, target: int) -> list[_Task] | None:
        """Every hand and frame that might reach the target, or None if there are too many."""
        hands, bounds = list_hands(
            self._stock, self._room, target=target - self._max_bonus, improving=False
        )
        if len(hands) == MAX_HANDS:
            return None
        size, tasks = self._rules.size, []
        examples = np.array([dominoes[0] for dominoes in self._dominoes_by_kind])
        for copies, bound in zip(hands, bounds, strict=True):
            hand = self._hand(copies)
            for castle, points, min_extent in self._ways_to(target, full=len(hand) == self._room):
                if hand and bound >= points:
                    search = new_search(
                        examples=examples[copies > 0],
                        copies=copies[copies > 0],
                        frame=frame_of(size, castle),
                        target=points,
                        min_extent=min_extent,
                    )
                    tasks.append(_Task(hand, size, castle, search))
        return tasks

    def _ways_to(self, target: int, *, full: bool) -> Iterator[tuple[Square, int, int]]:
        """Each way for a hand to make the target, given whether it fills the kingdom.

        A way is the castle's place in the frame, the points needed apart from bonuses, and the
        least that the kingdom's height and width may add up to.
        """
        rules, centre = self._rules, self._rules.size // 2
        points = target - HARMONY_BONUS * (rules.harmony and full)
        # By symmetry, the castle need only be tried in an eighth of the frame.
        for column in range(centre, -1, -1):
            for row in range(column, -1, -1):
                # On a chessboard, dominoes cover both colours equally. So in a full kingdom the
                # castle is on the corners' colour, which has one square more.
                if not full or (row + column) % 2 == 0:
                    yield (row, column), points, 0
        if rules.middle:
            yield (centre, centre), points - MIDDLE_BONUS, 2 * rules.size


def _work_on(task: _Task) -> tuple[int, np.ndarray | None]:
    """Run a burst of the complete search, and perhaps anneal. Return its status, and any layout."""
    status = continue_search(task.search, NODES_PER_BURST)
    if status == FOUND:
        return status, found_layout(task.search, task.hand)
    full = len(task.hand) == dominoes_per_kingdom(task.size)
    # A 5×5 search will finish, so it anneals ever less often: after bursts 0, 1, 2, 4, 8 and so on.
    due = task.size == DUEL_SIZE or task.bursts.bit_count() <= 1
    return status, _annealed_layout(task) if status != EXHAUSTED and full and due else None


def _annealed_layout(task: _Task) -> np.ndarray | None:
    """The best layout from one annealing run, or None if it met none that can be built."""
    rng = np.random.default_rng([task.bursts, *task.castle])
    hand, start = np.array(task.hand), _random_tiling(task.size, task.castle, rng)
    seed = np.uint64(rng.integers(2**63))
    points, placements = anneal(hand, start, steps=ANNEALING_STEPS * len(hand) ** 2, seed=seed)
    return np.column_stack([hand, placements]) if points >= 0 else None


def _random_tiling(size: int, castle: Square, rng: np.random.Generator) -> np.ndarray:
    """Placements that cover the whole frame but the castle. It starts again if it gets stuck."""
    squares = {(row - castle[0], column - castle[1]) for row, column in np.ndindex(size, size)}
    while True:
        free, placements = squares - {CASTLE}, []
        while free:
            first = min(free)
            partners = [other for other in beside(first) if other in free]
            if not partners:
                break
            partner = partners[rng.integers(len(partners))]
            free -= {first, partner}
            placements.append(encode_placement(first, partner))
        if not free:
            return np.array(placements)
