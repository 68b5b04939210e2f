"""`ludogen playtest`."""

from ...flows.playtest.request import PlaytestRequest
from .flags import takes
from .options import Direct, Json
from .output import err, out, print_json, print_table


@takes(PlaytestRequest)
def playtest(request: PlaytestRequest, *, direct: Direct = False, json: Json = False) -> None:
    from ...flows.playtest.flow import JOB
    from ...report.playtest import playtest_document
    from .jobs import how_to_resume, run_job
    from .progress import progress_bar

    with progress_bar():  # choosing the player takes some games
        plan = JOB.plan(request)
    resume = how_to_resume(request, "playtest", "--run", plan.name)
    result = run_job(JOB, plan, direct=direct, resume=resume)
    if json:
        print_json(playtest_document(result))
        return
    out.print(
        f"Playtest {result.run}: {result.games:,} games of {result.game}, with the player "
        f"{result.player} in every seat. Intervals are 95%.\n"
    )
    print_table(result.summary())
    out.print("\n".join(["", *result.notes]))
    if result.page:
        err.print(f"Page: {result.page.resolve().as_uri()}")
