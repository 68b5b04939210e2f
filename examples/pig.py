"""One turn of Pig: roll a die and add it up until you hold, but a 1 loses the lot.

ludogen evolve examples/pig.py:Pig
"""

import numpy as np

import ludogen

LIMIT = 32  # everyone holds from here


class Pig(ludogen.Problem):
    name = "pig"
    unit = "points a turn"
    genes = ludogen.Choices(
        [f"at {total}" for total in range(LIMIT)], 2, names=[["roll", "hold"]] * LIMIT
    )

    def score(self, genomes: np.ndarray, seed: int, trials: int) -> ludogen.Scores:
        # The dice are rolled once, so every player meets the same luck.
        dice = np.random.default_rng(seed).integers(1, 7, (LIMIT // 2, trials))
        alive = np.cumprod(dice > 1, axis=0) > 0
        totals = np.cumsum(dice, axis=0)
        holds = np.pad(genomes == 1, [(0, 0), (0, 6 * LIMIT)], constant_values=True).T
        banked = np.zeros((trials, len(genomes)), np.uint8)
        for total, lives in zip(totals, alive, strict=True):
            holding = holds[total[lives]] & (banked[lives] == 0)
            banked[lives] += holding * total[lives, None].astype(np.uint8)
        squares = np.square(banked, dtype=np.uint16).sum(axis=0)
        return ludogen.Scores.from_sums(banked.sum(axis=0), squares, trials)

    # The rest is optional. It grades and explains, and never steers the breeding.

    def exact(self, genome: np.ndarray) -> float:
        worth = np.arange(LIMIT + 6, dtype=float)
        for total in reversed(range(LIMIT)):
            if total == 0 or genome[total] == 0:
                worth[total] = worth[total + 2 : total + 7].sum() / 6
        return worth[0]

    def optimum(self) -> float:
        return max(self.exact(np.arange(LIMIT) >= goal) for goal in range(LIMIT))

    def describe(self, genome: np.ndarray) -> list[str]:
        first = next((total for total in range(2, LIMIT) if genome[total]), LIMIT)
        return [f"It rolls until it has {first}."]
