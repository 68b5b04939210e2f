"""Writing a report, or one of its charts. The drawing libraries load only when one is asked for."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from polars.exceptions import PanicException

from ..common.commands import command
from ..common.errors import LudogenError
from ..common.files import replace
from ..common.text import as_name
from ..common.user_code import blaming_user_code
from ..evolution.problem import Problem
from ..queries.runner import RunNames, connect, in_scope, started_runs
from ..store.export import output_path
from ..store.run import Run
from ..store.run_problem import builtin_problem
from .next_commands import OwnCode
from .playtest import read_playtest
from .renderer import warm_up

REPORT = "report.html"
DRAWINGS = (".html", ".png", ".svg")


def write_report(
    run: RunNames = None,
    out: str | Path | None = None,
    *,
    chart: str | None = None,
    runs: str | Path | None = None,
    gene: str | None = None,
) -> Path:
    """Write one offline page about runs or sweeps (default: the newest run), and return its path.

    If `out` ends in .png or .svg, write only `chart`, which defaults to `fitness`. A `gene`'s label
    asks for the drift of that gene alone.
    """
    chart = chart or (gene and "drift")
    default = f"{as_name(chart)}.png" if chart else "report.html"
    path = output_path(out or default, (".png", ".svg") if chart else DRAWINGS)
    if path.suffix.lower() == ".html" and (playtest := _named_playtest(run, runs)):
        write_playtest_page(playtest, path)
    elif path.suffix.lower() == ".html":
        _write_page(started_runs(run, runs, "evolution"), path, builtin_problem)
    else:
        from .charts import named_figure
        from .drawing import save_picture

        save_picture(named_figure(chart or "fitness", run, gene, runs).svg(), path)
    return path


def _named_playtest(run: RunNames, runs: str | Path | None) -> Run | None:
    named = in_scope(run, runs) if run else []
    if len(named) == 1 and named[0].manifest.kind == "playtest":
        return started_runs(run, runs, "playtest")[0]
    return None


def write_comparison(run: RunNames, out: Path, runs: str | Path | None) -> Path:
    """The runs' report, or as a picture their value against trials. None is all the runs."""
    names = [each.name for each in in_scope(run, runs, "evolution")]
    chart = None if out.suffix.lower() == ".html" else "trials"
    return write_report(names, out, chart=chart, runs=runs)


def prepare_to_draw() -> None:
    """Start the slow parts of drawing beside other work."""
    warm_up()
    threading.Thread(target=import_module, args=["altair"], name="ludogen-import").start()


def remove_report(run: Run) -> None:
    """For a run that is about to change, whose old report would pass for a new one."""
    with suppress(OSError):
        (run.folder / REPORT).unlink()


def write_run_report(run: Run, problem: Problem, code: OwnCode) -> None:
    """Write report.html in the run's own folder. If that fails, warn, and leave no report."""
    remove_report(run)
    with warning_if_undrawn(path := run.folder / REPORT):
        _write_page([run], path, lambda _: problem, code)


@contextmanager
def warning_if_undrawn(path: Path) -> Iterator[None]:
    """Turn a failure to draw `path` into a warning, so that it cannot cost the work before it."""
    try:
        with blaming_user_code():
            yield
    except (Exception, SystemExit, PanicException) as error:
        cause = error if isinstance(error, LudogenError) else f"{type(error).__name__}: {error}"
        warnings.warn(f"{path} was not written. {cause}", stacklevel=3)


def _write_page(
    runs: Sequence[Run],
    path: Path,
    problem: Callable[[Run], Problem | None],
    code: OwnCode | None = None,
) -> None:
    from .page import page

    with connect(runs) as connection:
        html = page(connection, runs, problem, code)
    replace(path, html.encode())


def write_playtest_page(run: Run, path: Path) -> None:
    from .drawing import NARROW, render
    from .playtest_charts import playtest_charts

    with connect([run]) as connection:
        playtest = read_playtest(connection, run)
        figures = playtest_charts(connection, playtest)
    html = render(
        "playtest.html",
        playtest=playtest,
        manifest=run.manifest,
        charts=[{"wide": figure.svg(), "narrow": figure.svg(NARROW)} for figure in figures],
        commands=[
            command("query", "playtest-moves", "--run", run.name),
            command("sql", "FROM playtest_games LIMIT 10", "--run", run.name),
        ],
    )
    replace(path, html.encode())
