"""What every picture and page shares: the look, and saving."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

import altair as alt
import jinja2
import polars as pl
import polars.selectors as cs

from ..common.files import replace
from .renderer import spec_to_svg, svg_to_png

PICTURES = (".png", ".svg")
WIDE, NARROW, MAX_NARROW = 820, 340, 560
"""In pixels: a chart for a desk, one for a phone, and the width below which legends go beneath."""
TITLE_LETTER, SUBTITLE_LETTER = 9, 7
"""A generous width of one letter."""
INK, FAINT = "#1f2933", "#7b8794"
# Okabe and Ito's palette, which stays distinct for colour-blind readers, and three more.
COLOURS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
    "#000000",
    "#999933",
    "#882255",
    "#888888",
]
FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

CONFIG = {
    "font": FONT,
    "view": {"stroke": None},
    "range": {"category": COLOURS},
    "mark": {"aria": False},  # a description on each of thousands of marks would double the page
    "axis": {
        "labelColor": INK,
        "titleColor": INK,
        "titleFontWeight": "normal",
        "labelFontSize": 11,
        "titleFontSize": 12,
        "gridColor": "#eceff2",
        "domainColor": FAINT,
        "labelLimit": 320,
    },
    "legend": {
        "labelFontSize": 12,
        "titleFontWeight": "normal",
        "labelLimit": 280,
        "symbolOpacity": 1,
    },
    "title": {"anchor": "start", "fontSize": 15, "color": INK, "offset": 10, "frame": "bounds"},
}


def plot(rows: pl.DataFrame) -> Any:
    """A chart of these rows. Marks and encodings then need their types spelled out."""
    finite = rows.with_columns(pl.when(cs.float().is_finite()).then(cs.float()))  # as JSON needs
    return alt.Chart({"values": finite.to_dicts()})


class Layout(NamedTuple):
    width: int = WIDE
    """The chart's width in pixels, with its axes and its legend."""
    hover: bool = False
    """Whether values show under the pointer. A picture has no use for the marks that it takes."""

    @property
    def is_narrow(self) -> bool:
        return self.width < MAX_NARROW

    def legend(self, **options: Any) -> alt.Legend:
        place: Any = {"orient": "bottom", "columns": 2, "labelLimit": self.width // 2 - 30}
        chosen: Any = {"title": None} | (place if self.is_narrow else {}) | options
        return alt.Legend(**chosen)

    def _whole_names(self, pixels: int) -> dict[str, Any]:
        """Runs' names differ at their ends, so one that is too long loses its middle."""
        letters = pixels // SUBTITLE_LETTER
        return {"labelExpr": f"truncate(datum.label, {letters}, 'center')", "labelLimit": 0}

    def legend_of_names(self) -> alt.Legend:
        """For runs or variants. On a phone each has a line of its own."""
        pixels = self.width - 60 if self.is_narrow else self.width // 2
        return self.legend(columns=1, **self._whole_names(pixels))

    def axis_of_names(self) -> alt.Axis:
        """For runs or variants. On a phone each stands above its row, where there is more room."""
        if not self.is_narrow:
            return alt.Axis(grid=True, **self._whole_names(self.width // 2))
        above: Any = {"labelAlign": "left", "labelPadding": -6, "labelOffset": -13, "ticks": False}
        return alt.Axis(grid=True, **above, **self._whole_names(self.width - 60))

    def title(self, words: str, subtitle: str = "") -> alt.Title:
        """Broken into lines that fit."""
        lines = wrap(words, self.width // TITLE_LETTER)
        return alt.Title(
            lines, subtitle=wrap(subtitle, self.width // SUBTITLE_LETTER) or alt.Undefined
        )

    def framed(self, chart: Any, title: str, height: int, subtitle: str = "") -> Any:
        return chart.properties(
            title=self.title(title, subtitle),
            width=self.width,
            height=height,
            autosize={"type": "fit-x", "contains": "padding"},
        )

    def with_hover(self, chart: Any, points: Any, *fields: str) -> Any:
        """The chart, with these `fields` in a tooltip for the nearest of the encoded `points`."""
        if not self.hover:
            return chart
        nearest = alt.selection_point(
            nearest=True, on="pointerover", clear="pointerout", empty=False
        )
        dots = points.mark_circle(size=70).encode(
            opacity=alt.when(nearest).then(alt.value(1)).otherwise(alt.value(0)),
            tooltip=tooltip(*fields),
        )
        return chart + dots.add_params(nearest)


class Figure(NamedTuple):
    """A chart that has its data, and can be drawn at any width."""

    sql: str
    """A query that gives the data, and runs as it is over the views."""
    draw: Callable[[Layout], Any]
    """Returns an Altair chart."""
    axes: tuple[str, ...] = ()
    """The query's columns for x, y and colour, if a plain chart of them makes sense."""

    def svg(self, width: int = WIDE) -> str:
        return svg_of(self.draw(Layout(width)))


def tooltip(*fields: str) -> list[alt.Tooltip]:
    # Text needs a format too, or Vega-Lite cannot find it for the nearest point.
    return [alt.Tooltip(field, format=",.9~r" if field.endswith(":Q") else "c") for field in fields]


def as_svg(chart: Any, title: str, height: int = 280) -> str:
    """A chart with a title, at the standard width."""
    return svg_of(Layout().framed(chart, title, height))


def spec_of(chart: Any) -> dict[str, Any]:
    """A chart in the shared style, as Vega-Lite."""
    return chart.to_dict(validate=False) | {"config": CONFIG}


def svg_of(chart: Any) -> str:
    return spec_to_svg(spec_of(chart))


def save_picture(svg: str, path: Path) -> Path:
    png = path.suffix.lower() == ".png"
    replace(path, svg_to_png(svg) if png else svg.encode())
    return path


def cell_text(value: object) -> str:
    """A value as the text of a table's cell."""
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1 or not value else f"{value:.3g}"
    return "" if value is None else str(value)


def _local_time(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%B %Y at %H:%M %Z}"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell_text"] = cell_text
    environment.filters["date"] = _local_time
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(font=FONT, **values)
