"""`ludogen GAME train`, which each game's commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._output import command, out

if TYPE_CHECKING:
    from ...flows._training import Trained


def run_training(
    game: str, rules: Any, settings: Mapping[str, Any], rounds: int | None, seed: int | None,
    run: str | None, time_limit: str | None, direct: bool, runs: Path | None,
) -> "Trained":  # fmt: skip
    from ...flows._training import carry_out_training, syllabus_of
    from ...report._drawing import save_picture
    from ...report._play_charts import lines_chart
    from ._jobs import run_job

    settings = {**settings, **({} if rounds is None else {"rounds": rounds})}
    syllabus = syllabus_of(game, rules, settings, seed, run, time_limit, runs)
    stored = syllabus.run
    again = command(game, "train", "--run", stored.name, runs=runs)
    trained = run_job(
        "train", stored.name, lambda: carry_out_training(syllabus), direct=direct,
        resume=lambda: again if stored.length() else None,
    )  # fmt: skip
    curves = stored.history("training").rename({"value": "net"})
    curves = curves.unpivot(["net", "baseline"], index="round").select("variable", "round", "value")
    save_picture(lines_chart(curves, "Learning", trained.unit), stored.folder / "learning.png")
    return trained


def print_trained(trained: "Trained") -> None:
    out.print(f"Run {trained.run}: {trained.status} after {trained.rounds:,} rounds")
    out.print(
        f"  Best round  {trained.best_round}, with {trained.value:.4g} {trained.unit} in its exam"
    )
    out.print(f"  Plays as    run:{trained.run}\n  Stored in   {trained.folder}")
