"""A workflow as the Python class that breeds the same rows."""

import builtins
import keyword
from collections.abc import Mapping
from json import dumps
from pathlib import Path
from typing import Any

from .wiring import Half, Step, Wiring

CLASS_NAME = "Exported"
LINE_LENGTH = 100
INDENT = " " * 4
_COMPACT_NOTE = "# Delete this before you do arithmetic on genes, as those of one byte would wrap."
_TAKEN = {"context", "self", "ludogen", "tasks", *keyword.kwlist, *vars(builtins)}


def as_python(wiring: Wiring, own_nodes: Mapping[str, tuple[Path, str]]) -> str:
    """`own_nodes` has the file and the variable of each user's node, by its display name."""
    wiring.refuse_faults()
    used = {step.node.name for step in wiring.steps.values()}
    own = {title: place for title, place in own_nodes.items() if title in used}
    imports = sorted(f"from {file.stem} import {name}" for file, name in own.values())
    functions = {title: name for title, (_, name) in own.items()}
    lines = [
        f'"""Run this workflow with `ludogen evolve --workflow FILE.py:{CLASS_NAME}`."""',
        "",
        *([*imports, ""] if imports else []),
        "import ludogen",
        "from ludogen import tasks",
        "",
        "",
        f"class {CLASS_NAME}(ludogen.Workflow):",
    ]
    if wiring.graph.recipe:
        lines += [f"{INDENT}default_recipe = {dumps(wiring.graph.recipe)}", ""]
    if wiring.is_stock():
        lines += [INDENT + _COMPACT_NOTE, f"{INDENT}compact_genomes = True", ""]
    lines += [*_method("select", "players", wiring.selection, wiring, functions), ""]
    lines += _method("breed", "parents", wiring.breeding, wiring, functions)
    return "\n".join(lines) + "\n"


def _method(
    name: str, argument: str, half: Half, wiring: Wiring, functions: Mapping[str, str]
) -> list[str]:
    variables, body = {half.start: argument}, []
    if shared := wiring.shared_settings():
        body.append(f"context = context.with_settings({', '.join(_keywords(shared))})")
    for step in half.steps:
        for wire in step.outputs:
            variable = wire.replace(".", "_")
            while variable in (*_TAKEN, *variables.values(), *functions.values()):
                variable += "_"
            variables[wire] = variable
        outputs = ", ".join(variables[wire] for wire in step.outputs)
        function = functions.get(step.node.name, f"tasks.{step.node.function.__name__}")
        body += _call(f"{outputs} = {function}", _arguments(step, variables))
    body.append(f"return {variables[half.result or half.start]}")
    head = f"{INDENT}def {name}(self, {argument}, context):"
    return [head, *(2 * INDENT + line for line in body)]


def _arguments(step: Step, variables: Mapping[str, str]) -> list[str]:
    context = "context"
    if own := step.recipe_settings:
        context += f".with_settings({', '.join(_keywords(own))})"
    tables = [variables[wire] for wire in step.inputs]
    positional, named = step.node.declaration.arguments(tables, context)
    return [*positional, *(f"{k}={v}" for k, v in named.items()), *_keywords(step.options)]


def _keywords(values: Mapping[str, Any]) -> list[str]:
    """Text gets double quotes, and whatever escapes keep it text."""
    return [
        f"{name}={dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)}"
        for name, value in values.items()
    ]


def _call(start: str, arguments: list[str]) -> list[str]:
    line = f"{start}({', '.join(arguments)})"
    if 2 * len(INDENT) + len(line) <= LINE_LENGTH:
        return [line]
    return [f"{start}(", *(f"{INDENT}{each}," for each in arguments), ")"]
