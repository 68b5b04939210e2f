"""Rendering charts in a child process, which starts on first use and ends with this one.

`vl_convert` runs a JavaScript engine that aborts its whole process if it cannot reserve tens of
gigabytes of address space, as under `ulimit -v`. In a child, that costs only the chart.
"""

import atexit
import os
import threading
from contextlib import suppress
from typing import Any

from ..common.children import Child, ChildDiedError
from ..common.errors import LudogenError

_NO_FETCHING: dict[str, Any] = {"allowed_base_urls": []}
_children: dict[int, Child] = {}
"""By the id of their parent, so that a forked process does not share its parent's."""
_lock = threading.Lock()


def _child() -> Child:
    with _lock:
        if (child := _children.get(os.getpid())) is None or not child.is_alive():
            child = _children[os.getpid()] = Child(log=Child.NO_LOG)
            atexit.register(child.stop)
        return child


def _convert(function: str, source: Any, options: dict[str, Any]) -> Any:
    import vl_convert

    return getattr(vl_convert, function)(source, **options)


def _render(function: str, source: Any, **options: Any) -> Any:
    """What this function of `vl_convert` returns. Raise LudogenError if it fails."""
    try:
        return _child().call(_convert, function, source, options)
    except (ChildDiedError, OSError):
        raise LudogenError(
            "The process that draws charts stopped. The usual cause is a limit on memory "
            "or address space, such as `ulimit -v`. Lift it, and draw again."
        ) from None
    except LudogenError as error:
        raise LudogenError(f"A chart could not be drawn: {error}") from None


def warm_up() -> None:
    """Start the slow JavaScript engine beside other work. This returns at once, and never fails."""
    if os.getpid() not in _children:
        point = {"data": {"values": [{"x": 0}]}, "mark": "point"}
        with suppress(OSError):
            _child().submit(_convert, "vegalite_to_svg", point, _NO_FETCHING)


def spec_to_svg(spec: dict[str, Any]) -> str:
    """A Vega-Lite chart as SVG. It may fetch nothing."""
    return _render("vegalite_to_svg", spec, **_NO_FETCHING)


def svg_to_png(svg: str) -> bytes:
    return _render("svg_to_png", svg, scale=2)
