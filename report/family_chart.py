"""The champion's family tree."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

import altair as alt
import polars as pl

from ..queries.family import Family, Relative, family_of
from ..queries.saved_questions import script
from ..store.run import Run
from ..store.tables import generation_of
from .drawing import COLOURS, FAINT, INK, Figure, Layout, plot, tooltip

DEPTH, NARROW_DEPTH = 3, 2
"""How many births back a family tree goes."""
PLAYER_HEIGHT = 52

_STOCK_ORIGINS = ["crossover", "mutation", "elite", "clone", "founder", "settler", "migrant"]
"""Each has the same colour in every chart that the palette is large enough for."""


def family(run: Run) -> Figure | None:
    """None if the search's players have no parents."""
    if not run.has_pedigree():
        return None
    found = family_of(run, run.player_id(), DEPTH)
    return Figure(ancestry_sql(run, found), lambda layout: family_tree(found, layout))


def ancestry_sql(run: Run, family: Family) -> str:
    """SQL for every ancestor as far back as the family goes, with no copies folded."""
    oldest = min(each.generation for each in family.relatives.values())
    depth = max(generation_of(family.player_id) - oldest, 1)
    return script("ancestry", run=run.name, player=family.player_id, depth=depth)


def lifetime(relative: Relative) -> str:
    """The generation of its birth, and that of its latest copy if it has any."""
    if relative.copied_until == relative.generation:
        return f"generation {relative.generation:,}"
    return f"copied {relative.generation:,}–{relative.copied_until:,}"


def family_tree(family: Family, layout: Layout) -> Any:
    """The oldest stand on the left."""
    depth = NARROW_DEPTH if layout.is_narrow else 2 * DEPTH
    shown = {key: each for key, each in family.relatives.items() if each.depth <= depth}
    links = [(parent, child) for parent, child in family.links if parent in shown]
    heights = _heights(shown.values(), links)
    players = pl.DataFrame(
        {"player": str(key), "x": -each.depth, "y": heights[key], "lifetime": lifetime(each)}
        | {"origin": each.origin, "rank": each.rank, "fitness": each.fitness}
        for key, each in shown.items()
    )
    ends = [(-shown[a].depth, heights[a], -shown[b].depth, heights[b]) for a, b in links]
    lines = pl.DataFrame(ends, ["x", "y", "x2", "y2"], orient="row")
    oldest = max(each.depth for each in shown.values())
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-oldest - 0.5, 0.5], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[1, 0]))
    points = plot(players).encode(x, y)
    chart = (
        plot(lines).mark_rule(color="#cbd2d9").encode(x, y, x2="x2:Q", y2="y2:Q")
        + points.mark_circle(size=130, opacity=1).encode(
            _origin_colours(players["origin"], layout),
            tooltip=tooltip("player:N", "origin:N", "rank:Q", "fitness:Q"),
        )
        + points.mark_text(dy=-13, fontSize=12, color=INK).encode(text="player:N")
        + points.mark_text(dy=15, fontSize=11, color=FAINT).encode(text="lifetime:N")
    )
    height = PLAYER_HEIGHT * players.group_by("x").len()["len"].to_numpy().max()
    return layout.framed(chart, "The champion's family", int(height), subtitle=family.birth())


def _heights(relatives: Iterable[Relative], links: list[tuple[int, int]]) -> dict[int, float]:
    """Each player's place in its column, from 0 at the top to 1.

    A column is sorted by the mean height of each player's children, so that few lines cross.
    """
    columns, heights = defaultdict[int, list[int]](list), dict[int, float]()
    for each in relatives:
        columns[each.depth].append(each.player_id)

    def among_children(player: int) -> float:
        return fmean([heights[child] for parent, child in links if parent == player] or [0])

    for _, column in sorted(columns.items()):
        for place, player in enumerate(sorted(column, key=among_children)):
            heights[player] = (place + 0.5) / len(column)
    return heights


def _origin_colours(origins: Iterable[str], layout: Layout) -> alt.Color:
    """A different colour for each origin, of which a user's workflow may name any number."""
    present = dict.fromkeys(origins)
    known = list(dict.fromkeys([*_STOCK_ORIGINS, *present]))
    domain = [origin for origin in known if origin in present]
    if len(known) <= len(COLOURS):
        scale = alt.Scale(domain=domain, range=[COLOURS[known.index(each)] for each in domain])
    else:
        scale = alt.Scale(domain=domain, scheme="sinebow")  # Vega takes evenly spaced hues from it
    legend = layout.legend(symbolLimit=len(domain))
    return alt.Color("origin:N", title=None, scale=scale, legend=legend)
