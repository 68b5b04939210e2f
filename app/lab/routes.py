"""The lab's routes. `POST /api/sql` is public, and the rest serve the page and may change.

Those that are not `async` run in threads, so that one slow answer does not hold up the others.
"""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict

from ...queries.database import list_views
from ...queries.saved_questions import questions
from ...report.drawing import CONFIG
from ...store.export import as_csv
from ..arena.routes import reply
from . import sql_process
from .ancestry_pages import drift_page, player_page
from .canvas import canvas, stored_node
from .lab import TheLab, TheRun
from .node_tables import OpenNode
from .run_pages import heading, overview, run_list
from .sql_process import Csv

api = APIRouter(prefix="/api", include_in_schema=False)


Width = Annotated[int, Query(ge=200, le=4000)]
Count = Annotated[int, Query(ge=0, lt=2**31)]


class Sql(BaseModel):
    model_config = ConfigDict(extra="forbid")
    sql: str


class PageSql(Sql):
    whole: bool = False
    """Whether the download is to hold more rows than the page shows."""


@api.get("/runs")
def runs(lab: TheLab) -> Response:
    return reply(run_list(lab))


@api.get("/overview")
def runs_overview(lab: TheLab, run: Annotated[list[str], Query()], width: Width) -> Response:
    return reply(overview(lab, run, width))


@api.get("/runs/{name}/workflow")
def workflow(lab: TheLab, run: TheRun, generation: int | None = None) -> Response:
    return reply({"run": heading(run)} | canvas(lab, run, run.generation(generation)))


def _stored_node(lab: TheLab, run: TheRun, generation: int, node: str) -> OpenNode:
    return stored_node(lab, run, run.generation(generation), node)


def _previewed_node(lab: TheLab, preview: str, node: str) -> OpenNode:
    return lab.previews.node(preview, node)


def _add_node_routes(path: str, find: Callable[..., OpenNode]) -> None:
    found = Depends(find)

    @api.get(path)
    def page(port: str | None = None, offset: Count = 0, opened: OpenNode = found) -> Response:
        return reply(opened.page(port, offset))

    @api.get(f"{path}.csv")
    def csv(port: str, opened: OpenNode = found) -> Response:
        return Response(as_csv(opened.table(port)), media_type="text/csv")

    @api.get(f"{path}/genes")
    def genes(port: str, row: Count, opened: OpenNode = found) -> Response:
        return reply(opened.row_genes(port, row))


_add_node_routes("/runs/{name}/node", _stored_node)
_add_node_routes("/previews/{preview}/node", _previewed_node)


@api.get("/runs/{name}/heading")
def run_heading(run: TheRun) -> Response:
    return reply(heading(run))


@api.get("/runs/{name}/player")
def player(
    lab: TheLab,
    run: TheRun,
    player: int | None = None,
    births: Annotated[int, Query(ge=1, le=5)] = 3,
    to_founders: bool = False,
) -> Response:
    page = player_page(lab, run, run.player_id(player), births=births, to_founders=to_founders)
    return reply({"run": heading(run)} | page)


@api.get("/runs/{name}/drift")
def drift(
    lab: TheLab, run: TheRun, width: Width, gene: str | None = None, since: Count = 0
) -> Response:
    return reply({"run": heading(run)} | drift_page(run, gene, since, width))


@api.get("/sql/help")
def sql_help() -> Response:
    saved = [{"name": q.name, "about": q.summary, "sql": q.text} for q in questions().values()]
    limits = {
        "seconds": sql_process.MAX_SECONDS,
        "megabytes": sql_process.MAX_MEGABYTES,
        "rows": sql_process.MAX_ROWS,
        "csv_rows": sql_process.MAX_CSV_ROWS,
    }
    views = list_views().to_dicts()
    return reply({"views": views, "questions": saved, "limits": limits, "style": CONFIG})


@api.post("/sql")
async def sql(lab: TheLab, query: Sql, request: Request) -> Response:
    result = await lab.sql.answer(query.sql, Csv.NONE, request.is_disconnected)
    return Response(result, media_type="application/json")


@api.post("/sql/page")
async def sql_for_page(lab: TheLab, query: PageSql, request: Request) -> Response:
    """One result as a table and as a download, so that the two cannot differ."""
    csv = Csv.WHOLE if query.whole else Csv.SHOWN
    result = await lab.sql.answer(query.sql, csv, request.is_disconnected)
    return Response(result, media_type="application/json")
