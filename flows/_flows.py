"""The Prefect flows behind the commands."""

from prefect import flow

from ._evolve import carry_out
from ._outcome import Outcome
from ._plan import Request
from ._prefect_view import shown_in_prefect


def evolve_in_prefect(request: Request) -> Outcome:
    @flow(name="evolve", flow_run_name=request.run, persist_result=False)
    def evolve() -> Outcome:
        with shown_in_prefect():
            return carry_out(request)

    return evolve()
