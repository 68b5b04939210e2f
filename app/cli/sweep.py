"""`ludogen sweep`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ...common.commands import command
from ...flows.sweep.request import SweepRequest
from .flags import takes
from .options import Direct, Json
from .output import err, print_saved, print_table

Drawing = Annotated[
    Path | None,
    Parameter(
        help="Also save the report (.html), or its chart of value against trials (.png, .svg)."
    ),
]


@takes(SweepRequest)
def sweep(
    request: SweepRequest, *, out: Drawing = None, direct: Direct = False, json: Json = False
) -> None:
    from ...flows.sweep.flow import JOB
    from ...flows.sweep.results import by_variant
    from ...report.report import DRAWINGS, write_comparison
    from ...store.export import output_path
    from .jobs import how_to_resume, run_job

    if out:
        output_path(out, DRAWINGS)
    plan, runs = JOB.plan(request), request.runs
    title = plan.name
    results = run_job(
        JOB, plan, direct=direct, resume=how_to_resume(request, "sweep", "--name", title)
    )
    print_table(results if json else by_variant(results), json)
    if out and results["value"].count():
        print_saved(
            write_comparison(results.drop_nulls("value")["run"].to_list(), out, runs), False
        )
    if "out of time" in results["status"]:
        err.print("Out of time. Run the same command again to carry on.")
    elif not json:
        err.print(f"\nNext:\n  {command('report', title, runs=runs)}")
        err.print(f"  {command('query', 'compare-runs', '--run', title, runs=runs)}")
