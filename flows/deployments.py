"""The flows that `ludogen serve` deploys. Their docstrings describe the forms in Prefect's UI.

Deployments store entry points such as `ludogen.flows.deployments.evolve`, so these never move.
"""

from typing import Any

from ..runtime.launch_form import entrants_from, grid_from, number, run_name, settings_from
from ..runtime.launched_run import deployed, this_flow_run
from ..runtime.plan import Request, named
from ..runtime.players import names_a_file
from ..runtime.prefect_flow import run_with_prefect
from ..runtime.serving import Serving
from ..runtime.sweep_plan import requests_of
from .evolve import run_evolution
from .playtest import PlaytestRequest, plan_playtest, run_playtest
from .sweep import run_sweep
from .tournament import TournamentRequest, plan_tournament, run_tournament


def _name(given: str | int | None) -> str | None:
    """The name that was given, or else the flow run's.

    A flow run takes its run's name when it starts, so Retry finds the same run here.
    """
    return run_name(this_flow_run().name) if given is None else str(given)


@deployed
def evolve(
    problem: str | None = None,
    recipe: str | None = None,
    rules: str | None = None,
    generations: int | str | None = None,
    more: int | str | None = None,
    seed: int | str | None = None,
    run: str | int | None = None,
    time_limit: str | float | None = None,
    settings: str | dict[str, Any] | None = None,
    workflow: str | None = None,
    budget: str | None = None,
    branch: str | None = None,
) -> str:
    """Breed players, store every generation, and grade the champion.

    Args:
        problem: What to evolve: farkle-turn if empty, another built-in, or an allowed FILE.py:Name.
        recipe: How to breed: refined if empty, knime, cma, eda, or an allowed TOML file.
        rules: The house rules: standard if empty, another preset, or an allowed TOML file.
        generations: How many generations the run should hold in all.
        more: How many generations to add to the run, in place of generations.
        seed: The same seed gives the same run (0 if empty).
        run: The run's name (Run Name if empty). A stored run resumes, and fills in what is empty.
        time_limit: Stop cleanly after this long, such as 8h, 30m or a number of seconds.
        settings: Changes to the recipe, such as trials=5000 top=10, or as JSON.
        workflow: Your own steps, as an allowed FILE.py:Name. If empty, the genetic algorithm.
        budget: Choose a new run's sizes so that it takes this long, such as 5m.
        branch: RUN@GENERATION, to copy that run's earlier generations and go on with changes.
    """
    serving = Serving.of(this_flow_run())
    serving.admit(problem, recipe, rules, workflow)
    request = Request(
        problem=problem,
        recipe=recipe,
        workflow=workflow,
        rules=rules,
        generations=number(int, "generations", generations),
        more=number(int, "more", more),
        seed=number(int, "seed", seed),
        run=_name(run),
        budget=budget,
        branch=branch,
        launch=str(this_flow_run().id),
        settings=settings_from(settings),
        time_limit=time_limit,
        threads=serving.threads,
        dask=serving.dask,
        runs=serving.runs,
    )
    request = named(request)
    outcome = run_with_prefect(request.run or "", lambda: run_evolution(request))
    return "\n".join(outcome.summary())


@deployed
def sweep(
    problem: str | None = None,
    plan: str | None = None,
    grid: str | dict[str, list[Any]] | None = None,
    seeds: str | int | list[int | str] | None = None,
    name: str | None = None,
    recipe: str | None = None,
    rules: str | None = None,
    generations: int | str | None = None,
    time_limit: str | float | None = None,
    settings: str | dict[str, Any] | None = None,
    workflow: str | None = None,
) -> str:
    """Evolve every point of a grid with every seed. Launch it again by name to resume it.

    Args:
        problem: What to evolve: farkle-turn if empty, another built-in, or an allowed FILE.py:Name.
        plan: A shipped plan, such as knime-gap, or an allowed TOML file.
        grid: The values to try, such as top=10,40 trials=200,400, or as JSON.
        seeds: The seeds for each point, such as 1-5 (0 if empty).
        name: The start of each run's name (Run Name if empty).
        recipe: How to breed: refined if empty, knime, cma, eda, or an allowed TOML file.
        rules: The house rules: standard if empty, another preset, or an allowed TOML file.
        generations: How many generations each run should hold.
        time_limit: Stop the whole sweep cleanly after this long, such as 8h.
        settings: Changes to every run's recipe, such as trials=5000 top=10, or as JSON.
        workflow: Your own steps, as an allowed FILE.py:Name. If empty, the genetic algorithm.
    """
    serving = Serving.of(this_flow_run())
    serving.admit(plan, workflow)
    base = Request(
        problem=problem,
        recipe=recipe,
        workflow=workflow,
        rules=rules,
        generations=number(int, "generations", generations),
        settings=settings_from(settings),
        time_limit=time_limit,
        threads=serving.threads,
        dask=serving.dask,
        runs=serving.runs,
    )
    if isinstance(seeds, list):
        seeds = ",".join(map(str, seeds))
    requests = requests_of(base, plan, grid_from(grid), seeds, _name(name))
    for request in requests:
        serving.admit(request.problem, request.recipe, request.rules)
    results = run_with_prefect(title := requests[0].sweep or "", lambda: run_sweep(requests))
    return f"Sweep {title}: {results['value'].count()} of {len(results)} runs stored."


@deployed
def tournament(
    game: str | None = None,
    entrants: str | list[str] | None = None,
    games: int | str | None = None,
    seed: int | str | None = None,
    rules: str | None = None,
    run: str | int | None = None,
    move_seconds: float | str = 10,
) -> str:
    """A round robin with rotated seats and shared luck, rated by Bradley–Terry.

    Args:
        game: farkle, cribbage, kingdomino, an installed game, or an allowed FILE.py:Name.
        entrants: As a,b: built-ins, run:NAME, run:NAME@GENERATION, remote:NAME, or allowed files.
        games: For each pair (1,000 if empty, or 20 if anyone is remote).
        seed: The same seed gives the same deals (0 if empty).
        rules: A preset, or an allowed TOML file.
        run: The run's name (Run Name if empty). A stored run resumes, and fills in what is empty.
        move_seconds: A remote entrant that takes longer over a move forfeits that game.
    """
    serving = Serving.of(this_flow_run())
    listed = entrants_from(entrants)
    serving.admit(game, rules, *filter(names_a_file, listed))
    plan = plan_tournament(
        TournamentRequest(
            game=game,
            entrants=listed,
            games=number(int, "games", games),
            seed=number(int, "seed", seed),
            run=_name(run),
            rules=rules,
            arena=serving.arena,
            move_seconds=number(float, "move_seconds", move_seconds),
            threads=serving.threads,
            runs=serving.runs,
        )
    )
    ratings = run_with_prefect(plan.run.name, lambda: run_tournament(plan)).ratings
    rows = ratings.select("player", "rating").rows()
    return "\n".join(f"{rating:6.0f}  {player}" for player, rating in rows)


@deployed
def playtest(
    game: str = "farkle",
    games: int | str | None = None,
    grid: str | dict[str, list[Any]] | None = None,
    player: str | None = None,
    seats: int | str | None = None,
    rules: str | None = None,
    seed: int | str | None = None,
    run: str | int | None = None,
) -> str:
    """Measure a game: each seat's edge, its length, ties, skill, early leads and unused moves.

    Args:
        game: farkle, cribbage, kingdomino, an installed game, or an allowed FILE.py:Name.
        games: For each variant (1,000 if empty).
        grid: Rules or seats to vary, such as target=50,100 seats=2,3, or as JSON.
        player: A built-in, run:NAME or an allowed file. If empty, the strongest that is quick.
        seats: How many play (2 if empty, or as near as the game allows).
        rules: A preset, or an allowed TOML file.
        seed: The same seed gives the same games (0 if empty).
        run: The run's name (Run Name if empty). The same parameters again resume it.
    """
    serving = Serving.of(this_flow_run())
    serving.admit(game, rules, player if player and names_a_file(player) else None)
    request = PlaytestRequest(
        game=game,
        games=number(int, "games", games),
        grid=grid_from(grid),
        player=player,
        seats=number(int, "seats", seats),
        rules=rules,
        seed=number(int, "seed", seed),
        run=_name(run),
        runs=serving.runs,
    )
    plan = plan_playtest(request)
    result = run_with_prefect(plan.run.name, lambda: run_playtest(plan))
    return "\n".join([f"Playtest {result.run}, by {result.player}: {result.page}", *result.notes])


FLOWS = (evolve, sweep, tournament, playtest)
