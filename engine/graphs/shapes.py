"""What is known of the table on each wire before anything runs, from the nodes' declarations."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...common.text import as_key
from ...evolution.split_rule import NamesColumns
from ..added_columns import is_added
from ..columns import kind_of
from ..declaration import Declaration


class Shape(NamedTuple):
    """A table's columns. Where nothing is known, as after an undeclared node, there is no shape."""

    columns: tuple[str, ...]

    @property
    def kind(self) -> str | None:
        return kind_of(self.columns)


class Shapes:
    def __init__(self, declarations: Sequence[Declaration], problem_adds_columns: bool) -> None:
        declared = [each.gives if each.adds is None else each.adds for each in declarations]
        self._may_have_any = problem_adds_columns or None in declared
        self._declared = {as_key(name) for columns in declared for name in columns or ()}

    def of_output(self, declaration: Declaration, given: Sequence[Shape | None]) -> Shape | None:
        if declaration.gives is not None:
            return Shape(tuple(declaration.gives))
        passed = given if declaration.takes_any_number else given[:1]
        known = [each.columns for each in passed if each]
        if declaration.adds is None or not known or len(known) < len(passed):
            return None
        kept = [name for name in known[0] if all(name in other for other in known)]
        return Shape(tuple(dict.fromkeys([*kept, *declaration.adds])))

    def faults(
        self,
        declaration: Declaration,
        settings: Mapping[str, Any],
        wires: Sequence[str],
        given: Sequence[Shape | None],
    ) -> Iterator[str]:
        """Each way in which the tables on these wires do not fit the node."""
        ports = declaration.ports(len(wires))
        for place, (port, wire, shape) in enumerate(zip(ports, wires, given, strict=True)):
            if shape is None:
                continue
            needed = [*declaration.needs.get(port, ())]
            needed += [] if place else columns_named(declaration, settings)
            has = {as_key(name) for name in shape.columns}
            lacking = [name for name in needed if not self._may_have(as_key(name), has)]
            if (kind := declaration.kind_taken(port)) and shape.kind not in (kind, None):
                lacks = f", with no column {lacking[0]}" if lacking else ""
                yield f"takes {kind}, but {wire} gives {shape.kind}{lacks}."
            elif lacking:
                yield (
                    f"needs the column {lacking[0]}, which {wire} does not give. "
                    f"That has: {', '.join(shape.columns)}."
                )
        kinds = sorted({shape.kind for shape in given if shape and shape.kind})
        if declaration.takes_any_number and len(declaration.inputs) == 1 and len(kinds) > 1:
            yield f"cannot join {' and '.join(kinds)}."

    def _may_have(self, column: str, known: set[str]) -> bool:
        """A column that a user's code adds may pass through any node, so only a run can miss it."""
        return column in known or (
            is_added(column) and (self._may_have_any or column in self._declared)
        )


def columns_named(declaration: Declaration, settings: Mapping[str, Any]) -> list[str]:
    """The columns that these settings of a node name, as a rule does."""
    return [
        column
        for name, value in settings.items()
        for mark in declaration.fields[name].metadata
        if isinstance(mark, NamesColumns)
        for column in mark.of(value)
    ]
