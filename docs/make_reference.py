"""Writes python-reference.md from the public names, and nodes.md from the nodes' declarations."""

import ast
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ludogen.engine import columns
from ludogen.engine.declaration import Declaration
from ludogen.games.abilities import Ability
from ludogen.tasks.palette import stock_groups

PACKAGES = ("ludogen", "ludogen.games.farkle", "ludogen.games.cribbage", "ludogen.games.kingdomino")
PAGE = Path(__file__).with_name("python-reference.md")
INTRODUCTION = """# Python reference

Every public name. Start with [the Python API](python-api.md); the nodes have
[a page of their own](nodes.md). A command's `--help` explains its function's arguments.
`python docs/make_reference.py` writes this page.
"""
NODES_PAGE = PAGE.with_name("nodes.md")
NODES_INTRODUCTION = """# The nodes

These are the nodes of [the editor](lab.md#the-editor), of [workflow files](workflow-files.md)
and of `ludogen.tasks`. `python docs/make_reference.py` writes this page from their declarations.

A table holds one of three kinds of row.

| Kind | Is | Has the columns |
| --- | --- | --- |
| Players | Scored players, or parents | Those of the [`players` view](sql.md), and `genes` |
| Parentage | Who breeds with whom | {} |
| Children | The next generation, before it is scored | Those, and {} |

A node suits any genes and gives the columns that it takes, unless it says otherwise. A setting that
it reads comes from [the recipe](recipes.md#settings) unless the node has its own.
A mutation node labels the genes itself, at its `mutation_rate`, unless its input has labels.
"""
GUIDES = {
    "SimpleGame": "own-game.md",
    "SimultaneousGame": "own-game.md",
    "Problem": "own-problem.md",
    "Workflow": "own-workflow.md",
}
"""What these pages say of a class's members is not repeated."""
USUAL = {*columns.RANKED, *columns.CHILDREN}
"""The columns that the table of kinds gives."""
INTERNAL = {
    *("allele_table", "allowed_values", "gene_table", "is_legal", "is_stock", "summarise"),
    *("begin_move", "fraction_at", "loaded_dice", "batch_games", "batch_wins", "grades"),
    *("as_given", "checked_move", "dice_after", "in_order", "mover", "points_of", "symbols"),
    *("check_dice_are_used", "hand_of", "moves_to_horizon", "pack", "worth", "reach", "document"),
}
"""Members that Ludogen's own modules share, and that may change in any release."""


def signature(function: ast.FunctionDef) -> str:
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments = re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(function.args))
    returns = ast.unparse(function.returns) if function.returns else "None"
    if any("property" in ast.unparse(each) for each in function.decorator_list):
        return f"{function.name}: {returns}"
    return f"{function.name}({arguments}) -> {returns}".removesuffix(" -> None")


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def members(definition: ast.ClassDef, kind: type) -> Iterator[tuple[str, str, str]]:
    """The name, the declaration and any explanation of each public field and method."""

    def is_public(name: str) -> bool:
        abilities = [base for base in kind.__mro__ if base in Ability.__subclasses__()]
        is_internal = name in INTERNAL or any(name in vars(each) for each in abilities)
        return name[0] != "_" and not is_internal

    for member, following in zip(definition.body, [*definition.body[1:], None], strict=True):
        match member, following:
            case ast.FunctionDef(name=name), _ if name == "__init__" or is_public(name):
                yield name, signature(member), one_line(ast.get_docstring(member))
            case ast.AnnAssign(target=ast.Name(id=name)), _ if is_public(name):
                is_explained = isinstance(following, ast.Expr)
                meaning = ast.literal_eval(following.value) if is_explained else None
                yield name, f"{name}: {ast.unparse(member.annotation)}", one_line(meaning)


def class_entry(definition: ast.ClassDef, kind: type) -> list[str | None]:
    """A member that a public base class has too is left to that one, unless it is explained."""
    bases = [base for base in kind.__mro__[1:] if base.__name__ in public_names()]
    nearest = [base for base in bases if not any(base in each.__mro__[1:] for each in bases)]
    inherited = {name for base in bases for name in (*dir(base), *inspect.get_annotations(base))}
    inherited.discard("__init__")
    guide = GUIDES.get(kind.__name__)
    in_guide = re.findall(r"`(\w+)", PAGE.with_name(guide).read_text("utf-8")) if guide else []
    own = [
        (name, shown, "" if name in in_guide else meaning)
        for name, shown, meaning in members(definition, kind)
    ]
    inherited -= set(in_guide)
    plain = [shown for name, shown, meaning in own if not meaning and name not in inherited]
    return [
        f"### `{kind.__name__}({', '.join(base.__name__ for base in nearest)})`".replace("()", ""),
        ast.get_docstring(definition),
        guide and f"[The guide]({guide}) explains these:",
        in_code(plain),
        "\n".join(f"- `{shown}` {meaning}" for _, shown, meaning in own if meaning),
    ]


def job_entry(name: str, function: Any) -> list[str | None]:
    """A job's function has no source of its own, as it is made from the job's request."""
    shown = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in shown.parameters.values()]
    summary = function.__doc__.partition("\n\nArgs:\n")[0]
    return [f"### `{name}`", f"`{name}{shown.replace(parameters=bare)}`", summary]


def entry(name: str, value: Any) -> list[str | None]:
    """A name's heading and paragraphs."""
    if inspect.ismodule(value):
        return [f"### `{name}`", one_line(value.__doc__)]
    value = inspect.unwrap(value)
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        return [f"### `{name}`", f"A `{type(value).__name__}`."]
    if inspect.isfunction(value) and "__signature__" in vars(value):
        return job_entry(name, value)
    definition = ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    if isinstance(definition, ast.ClassDef):
        return class_entry(definition, value)
    assert isinstance(definition, ast.FunctionDef)
    return [
        f"### `{name}`",
        f"`{signature(definition)}`",
        ast.get_docstring(definition),
    ]


def public_names() -> set[str]:
    return {name for package in PACKAGES for name in importlib.import_module(package).__all__}


def reference() -> str:
    paragraphs: list[str | None] = [INTRODUCTION.rstrip()]
    for package in map(importlib.import_module, PACKAGES):
        paragraphs.append(f"## `{package.__name__}`")
        for name in sorted(package.__all__):
            paragraphs += entry(name, getattr(package, name))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def in_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def node_entry(declared: Declaration) -> str:
    inputs = [
        declared.label(name) + (f" with {in_code(special)}" if special else "")
        for name in declared.inputs
        for special in [[each for each in declared.needs.get(name, ()) if each not in USUAL]]
    ]
    kind = columns.kind_of(declared.gives or ())
    more = [each for each in declared.gives or declared.adds or () if each not in columns.CHILDREN]
    parameters = [
        "*" * (each.kind == each.VAR_POSITIONAL) + name
        for name, each in declared.signature.parameters.items()
        if name not in declared.options
    ]
    from_recipe = [name for name in declared.fields if name not in declared.options]
    facts = {
        "Takes": "any number of tables" if declared.takes_any_number else " and ".join(inputs),
        "Gives": kind,
        "Adds": in_code(more),
        "Its outputs are": in_code(declared.outputs),
        "Suits": " and ".join(each.__name__ for each in declared.suits),
        "Reads": in_code(from_recipe),
    }
    paragraphs = [
        f"### {declared.name}",
        declared.about,
        f"`{declared.function.__name__}({', '.join(parameters)})` "
        + " ".join(f"{verb} {fact}." for verb, fact in facts.items() if fact),
        "\n".join(
            f"- `{name}` ({field.default}): {one_line(field.description)}"
            for name, field in declared.fields.items()
            if name in declared.options
        ),
    ]
    return "\n\n".join(filter(None, paragraphs))


def nodes_reference() -> str:
    beyond_parentage = columns.CHILDREN[len(columns.PARENTAGE) :]
    sections = [
        NODES_INTRODUCTION.format(in_code(columns.PARENTAGE), in_code(beyond_parentage)).rstrip()
    ]
    for group, nodes in stock_groups().items():
        sections += [f"## {group}", *(node_entry(each.declaration) for each in nodes)]
    return "\n\n".join(sections) + "\n"


PAGES = {PAGE: reference, NODES_PAGE: nodes_reference}

if __name__ == "__main__":
    for page, make in PAGES.items():
        page.write_text(make(), "utf-8")
