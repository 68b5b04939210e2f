"""The workflow as a diagram, drawn from the nodes that ran in a run's newest generation."""

from collections import Counter, defaultdict
from textwrap import wrap
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import polars as pl

from ..queries.names import literal
from ..store.run import Run
from .drawing import COLOURS, INK, Figure, Layout, plot, tooltip

# In pixels.
MIN_COLUMN, MAX_COLUMN, ROW, LANE, NODE_RADIUS = 68, 110, 92, 16, 12
LETTER, LINE = 5.8, 12
NARROW_STEP = 84
"""On a phone the workflow runs downwards, with this much for each column."""
LABEL_LINES = 5
MOST_SHRINKING = 1.5


class Edge(NamedTuple):
    source: str
    target: str
    rows: str
    """The rows in words, as two tables may pass between the same nodes."""


def _columns(names: list[str], edges: list[Edge]) -> dict[str, int]:
    """Each node stands to the right of its sources. The edges are in the order that they ran."""
    column = dict.fromkeys(names, 0)
    for edge in edges:
        column[edge.target] = max(column[edge.target], column[edge.source] + 1)
    for name in reversed(names):  # a node that is not needed for a long while waits until it is
        needed = min((column[edge.target] for edge in edges if edge.source == name), default=0)
        if needed > column[name] + 2:
            column[name] = needed - 1
    return column


def _rows(names: list[str], edges: list[Edge], column: dict[str, int]) -> dict[str, int]:
    """A branch keeps to its row until it joins another."""
    row: dict[str, int] = {}
    first_free: Counter[int] = Counter()
    for name in names:
        fed_from = min((row[edge.source] for edge in edges if edge.target == name), default=0)
        row[name] = max(first_free[column[name]], fed_from)
        first_free[column[name]] = row[name] + 1
    return row


def edges_of(nodes: pl.DataFrame) -> list[Edge]:
    """The diagram's edges, from rows of `nodes` in the order that they ran."""
    counts = defaultdict[tuple[str, str], list[str]](list)
    for node, inputs in nodes.select("node", "inputs").iter_rows():
        for edge in inputs:
            counts[edge["node"], node].append(f"{edge['rows']:,}")
    return [Edge(*ends, "+".join(rows)) for ends, rows in counts.items()]


def names_of(nodes: pl.DataFrame) -> list[str]:
    """In the order that they ran, with the loop's start before the first node that reads it."""
    steps = nodes.select("node", "inputs").iter_rows()
    ran = [[*(edge["node"] for edge in inputs), node] for node, inputs in steps]
    return list(dict.fromkeys(name for step in ran for name in step))


def nodes_sql(run: Run, generation: int) -> str:
    return (
        "SELECT step, node, seconds, inputs\nFROM nodes\n"
        f"WHERE run = {literal(run.name)} AND generation = {generation}\nORDER BY step\n"
    )


def workflow(run: Run) -> Figure:
    nodes = run.nodes(generation := run.generation())
    title = f"The workflow as it ran in generation {generation:,}, with rows on each edge"
    return Figure(
        nodes_sql(run, generation),
        lambda layout: _diagram(names_of(nodes), edges_of(nodes), title, layout),
        ("node", "seconds"),
    )


def _label(name: str, width: float) -> list[str]:
    # A step that has no node is named as Class.step, which reads best on two lines.
    words = name if " " in name else name.replace(".", ". ").replace("_", " ")
    return wrap(words, max(int(width / LETTER), 12), max_lines=LABEL_LINES, placeholder="…")


def _legible(texts: Any, **style: Any) -> Any:
    """Text with a white outline, against the edges that pass behind it."""
    outline = texts.mark_text(fontSize=11, stroke="white", strokeWidth=3, **style)
    return outline + texts.mark_text(fontSize=11, **style)


def _diagram(names: list[str], edges: list[Edge], title: str, layout: Layout) -> Any:
    """Places are worked out along the flow and across it, and become x and y at the end."""
    column = _columns(names, edges)
    row = _rows(names, edges, column)
    occupied = {(column[name], row[name]) for name in names}
    columns, rows = max(column.values()) + 1, max(row.values()) + 1

    def is_blocked(edge: Edge) -> bool:
        skipped = range(column[edge.source] + 1, column[edge.target])
        return any((each, row[edge.source]) in occupied for each in skipped)

    # An edge with nodes in its way runs in a lane beside them, one lane for each source.
    blocked = dict.fromkeys(edge.source for edge in reversed(edges) if is_blocked(edge))
    lanes = sorted(blocked, key=lambda source: -column[source])
    edge_of_rows = LANE * len(lanes) + NODE_RADIUS + LANE
    # A page shrinks a wide picture to fit, which its text bears only so far.
    runs_down = layout.is_narrow or columns * MIN_COLUMN > MOST_SHRINKING * layout.width
    if runs_down:
        step, gap = NARROW_STEP, (layout.width - edge_of_rows) / rows
    else:
        step, gap = min(max(layout.width / columns, MIN_COLUMN), MAX_COLUMN), ROW
    place = {n: (step * (column[n] + 0.5), edge_of_rows + gap * row[n]) for n in names}

    def path(edge: Edge) -> list[tuple[float, float]]:
        start, end = place[edge.source], place[edge.target]
        across = start[1]
        if is_blocked(edge):
            across = edge_of_rows - NODE_RADIUS - LANE * (lanes.index(edge.source) + 1)
        skipped = range(1, column[edge.target] - column[edge.source])
        return [start, *((start[0] + step * n, across) for n in skipped), end]

    def points(records: list[dict[str, Any]]) -> Any:
        along, across = ("y", "x") if runs_down else ("x", "y")
        frame = pl.DataFrame(records).rename({"along": along, "across": across})
        return plot(frame).encode(alt.X("x:Q", scale=None), alt.Y("y:Q", scale=None))

    paths = [path(edge) for edge in edges]
    orient = "horizontal" if runs_down else "vertical"  # as Vega-Lite names a line's run
    bends = [
        {"edge": number, "along": along + nudge * step, "across": across}
        for number, each in enumerate(paths)
        for stop, (along, across) in enumerate(each)
        for nudge in (-0.2 * (stop > 0), 0.2 * (stop < len(each) - 1))
    ]
    # A count stands halfway along a short edge, and at the last stop of a long one.
    middles = [each[-2] if len(each) > 2 else np.mean(each, axis=0) for each in paths]
    counts = [
        {"along": along, "across": across, "rows": edge.rows}
        for edge, (along, across) in zip(edges, middles, strict=True)
    ]
    room = gap - 2 * NODE_RADIUS - 8 if runs_down else step
    boxes = points(
        [
            {"along": along, "across": across, "node": name, "label": _label(name, room)}
            for name, (along, across) in place.items()
        ]
    )
    if runs_down:
        beside: Any = {"align": "left", "dx": NODE_RADIUS + 4, "dy": -4}
        of_edge: Any = {"align": "right", "dx": -3}
    else:
        beside, of_edge = {"dy": NODE_RADIUS + LINE}, {"dy": -7}
    chart = (
        points(bends)
        .mark_line(color="#9aa5b1", strokeWidth=1.4, interpolate="monotone", orient=orient)
        .encode(detail="edge:N", order="y:Q" if runs_down else "x:Q")
        + _legible(points(counts).encode(text="rows:N"), color=COLOURS[0], **of_edge)
        + boxes.mark_square(
            size=(2 * NODE_RADIUS) ** 2, color="#f7c948", stroke="#b08400", opacity=1
        ).encode(tooltip=tooltip("node:N"))
        + _legible(boxes.encode(text="label:N"), lineHeight=LINE, color=INK, **beside)
    )
    length, breadth = round(step * columns), round(edge_of_rows + gap * rows - LANE)
    width, height = (breadth, length) if runs_down else (length, breadth)
    return chart.properties(title=layout.title(title), width=width, height=height)
