"""`ludogen playtest`."""

from pathlib import Path

from ...common.key_values import read_grid
from .options import Direct, GameName, GameRules, Grid, Json, MaybeWhole, RunName, Runs, Seed
from .output import err, print_json, print_table
from .output import out as stdout


def playtest(
    game: GameName,
    /,
    *,
    games: MaybeWhole = None,
    grid: Grid = None,
    player: str | None = None,
    seats: MaybeWhole = None,
    house: GameRules = GameRules(),  # noqa: B008
    seed: Seed = None,
    run: RunName = None,
    out: Path | None = None,
    direct: Direct = False,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Measure a game: each seat's edge, its length, ties, skill, early leads and unused moves.

    Parameters
    ----------
    games
        For each variant (default: 1,000).
    player
        Who plays, named as for match (default: the strongest that is quick enough).
    seats
        How many play (default: 2, or as near as the game allows). The grid may vary this too.
    out
        The .html page of charts (default: report.html in the run's folder).
    """
    from ...flows.playtest import run_playtest
    from ...runtime.playtest_plan import PlaytestRequest, plan_playtest
    from ...runtime.playtest_result import playtest_document
    from .jobs import run_job

    request = PlaytestRequest(
        game=game,
        games=games,
        grid=read_grid(grid),
        player=player,
        seats=seats,
        rules=house.rules,
        changes=house.changes(),
        seed=seed,
        run=run,
        out=out,
        runs=runs,
    )
    plan = plan_playtest(request)
    advice = "run the same command again" + ("." if run else f", with --run {plan.run.name}")
    result = run_job(
        "playtest",
        plan.run.name,
        lambda: run_playtest(plan),
        direct=direct,
        resume=lambda: advice if plan.run.exists() else None,
    )
    if json:
        print_json(playtest_document(result))
        return
    stdout.print(
        f"Playtest {result.run}: {result.games:,} games of {result.game}, with the player "
        f"{result.player} in every seat. Intervals are 95%.\n"
    )
    print_table(result.summary())
    stdout.print("\n".join(["", *result.notes]))
    if result.page:
        err.print(f"Page: {result.page.resolve().as_uri()}")
