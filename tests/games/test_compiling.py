import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from ludogen.games.compiling import SHARED_SOURCES

INLINED = """
from ludogen.games.compiling import inline

@inline
def bonus():
    return {}
"""
KERNEL = """
from game.rules import bonus
from ludogen.games.compiling import kernel

@kernel
def score():
    return bonus()
"""
CALL = "from game.kernels.scoring import score; print(score(), len(score.stats.cache_hits))"


@pytest.mark.slow
def test_a_cached_kernel_is_compiled_again_when_another_file_of_its_game_changes():
    """If this fails after upgrading Numba, the private attribute that `kernel` sets has moved."""

    def score_and_cache_hits():
        return subprocess.check_output([sys.executable, "-c", CALL], text=True).split()

    Path("game/kernels").mkdir(parents=True)
    Path("game/kernels/scoring.py").write_text(KERNEL)
    Path("game/rules.py").write_text(INLINED.format(1))
    assert score_and_cache_hits() == ["1", "0"]
    assert score_and_cache_hits() == ["1", "1"]
    Path("game/rules.py").write_text(INLINED.format(20))
    assert score_and_cache_hits() == ["20", "0"]


def test_all_shared_compiled_code_is_watched_for_changes():
    games = ROOT / "games"
    shared = [*games.glob("*.py"), *games.glob("learning/*.py")]
    compiled = {
        path.relative_to(games).as_posix()
        for path in shared
        if any(f"\n@{mark}" in path.read_text("utf-8") for mark in ("kernel", "inline", "routine"))
    }
    assert compiled == set(SHARED_SOURCES)
