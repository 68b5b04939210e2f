"""A job: a request, the planning that checks it, and the work that carries out the plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from ..common.errors import InputError
from ..common.threads import limited_to
from ..common.user_code import file_named
from ..games.game import AnyGame
from ..players.loading import game_for, names_a_file
from ..store.run import Run
from .parameters import GameRequest
from .request import Request, as_argument, with_help, with_signature


class Plan(Protocol):
    """A checked request, with all that it names loaded."""

    @property
    def name(self) -> str:
        """The name by which the job resumes."""
        ...

    @property
    def stored_in(self) -> Sequence[Run]:
        """The runs that the job writes."""
        ...


Asked = TypeVar("Asked", bound=Request)
Planned = TypeVar("Planned", bound=Plan)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Asked, Planned, Result]):
    name: str
    """The name of its Prefect flow."""
    request: type[Asked]
    plan: Callable[[Asked], Planned]
    """Writes nothing. Raises InputError if the request is bad, or does not fit its stored run."""
    run: Callable[[Planned], Result]

    def plan_and_run(self, request: Asked) -> Result:
        with limited_to(getattr(request, "threads", None)):
            return self.run(self.plan(request))

    def function(self) -> Callable[..., Result]:
        """The Python function that takes the request's parameters, and does the job at once."""
        declared = self.request.parameters()

        def do_job(*args: Any, **kwargs: Any) -> Result:
            given = vars(do_job)["__signature__"].bind(*args, **kwargs).arguments
            return self.plan_and_run(self.request(**given))

        return with_signature(
            do_job,
            [as_argument(each, each.annotation) for each in declared],
            name=self.name.replace("-", "_"),
            module=self.run.__module__,
            doc=with_help(self.request.__doc__, {each.name: each.about.help for each in declared}),
        )


def requested_game(request: GameRequest, players: Sequence[object]) -> AnyGame:
    """The game under the request's rules, or else under those of its first stored player."""
    if request.game is None:
        raise InputError("Name a game, such as farkle or FILE.py:Name. Add --help for the options.")
    return game_for(request.game, request.rules, players, request.runs, request.rule_changes())


def named_files(request: Request) -> dict[str, Path]:
    """The user's files that a request would load, by the words that name them."""
    found = {}
    for each in request.parameters():
        value = getattr(request, each.name)
        names = value if isinstance(value, list | tuple) else [value]
        if each.about.loads == "player":  # `threshold:points=1.5` only looks like a file
            names = [name for name in names if isinstance(name, str) and names_a_file(name)]
        if each.about.loads:
            found |= {str(name): file for name in names if (file := file_named(name))}
    return found


def all_jobs() -> list[Job[Any, Any, Any]]:
    """Every job. Each has a folder here, whose `flow.py` defines it as `JOB`."""
    folders = sorted(file.parent.name for file in Path(__file__).parent.glob("*/flow.py"))
    return [import_module(f".{folder}.flow", __package__).JOB for folder in folders]
