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

Every public name, with its arguments. Start with [the Python API](python-api.md). The nodes in
`ludogen.tasks` have [a page of their own](nodes.md).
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

A setting that is marked *recipe* comes from [the recipe](recipes.md) unless the node has its own.
A mutation node labels the genes itself, at its `mutation_rate`, unless its input has labels.
"""
INTERNAL = {
    *("allele_table", "allowed_values", "gene_table", "is_legal", "is_stock", "summarise"),
    *("begin_move", "fraction_at", "loaded_dice", "batch_games", "batch_wins", "grades"),
    *("as_given", "checked_move", "dice_after", "in_order", "mover", "points_of", "symbols"),
    *("check_dice_are_used", "hand_of", "moves_to_horizon", "pack", "worth", "reach", "document"),
}
"""Members that Ludogen's own modules share, and that may change in any release."""


def signature(function: ast.FunctionDef) -> str:
    arguments = re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(function.args))
    is_property = any("property" in ast.unparse(each) for each in function.decorator_list)
    returns = ast.unparse(function.returns) if function.returns else "None"
    if is_property:
        return f"{function.name}: {returns}"
    return f"{function.name}({arguments}) -> {returns}"


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def members(definition: ast.ClassDef, kind: type) -> Iterator[str]:
    """A bullet for each public field and method."""

    def is_public(name: str) -> bool:
        abilities = [base for base in kind.__mro__ if base in Ability.__subclasses__()]
        is_internal = name in INTERNAL or any(name in vars(each) for each in abilities)
        return name[0] != "_" and not is_internal

    for member, following in zip(definition.body, [*definition.body[1:], None], strict=True):
        match member, following:
            case ast.FunctionDef(name=name), _ if name == "__init__" or is_public(name):
                yield f"- `{signature(member)}` {one_line(ast.get_docstring(member))}"
            case ast.AnnAssign(target=ast.Name(id=name)), _ if is_public(name):
                is_explained = isinstance(following, ast.Expr)
                meaning = ast.literal_eval(following.value) if is_explained else None
                yield f"- `{name}: {ast.unparse(member.annotation)}` {one_line(meaning)}"


def job_entry(name: str, function: Any) -> str:
    """A job's function has no source of its own, as it is made from the job's request."""
    shown = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in shown.parameters.values()]
    summary, _, arguments = function.__doc__.partition("\n\nArgs:\n")
    bullets = re.sub(r"(?m)^ +(\w+):", r"- `\1`", arguments)
    return "\n\n".join(
        [f"### `{name}`", f"`{name}{shown.replace(parameters=bare)}`", summary, bullets]
    )


def entry(name: str, value: Any) -> str:
    if inspect.ismodule(value):
        return f"### `{name}`\n\n{one_line(value.__doc__)}"
    value = inspect.unwrap(value)
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        return f"### `{name}`\n\nA `{type(value).__name__}`."
    if inspect.isfunction(value) and "__signature__" in vars(value):
        return job_entry(name, value)
    definition = ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    parts = [f"### `{name}`"]
    if isinstance(definition, ast.FunctionDef):
        parts += [f"`{signature(definition)}`", ast.get_docstring(definition)]
    elif isinstance(definition, ast.ClassDef):
        public = [base for base in value.__mro__[1:] if base.__name__ in public_names()]
        nearest = [base for base in public if not any(base in b.__mro__[1:] for b in public)]
        parts += [f"A kind of `{base.__name__}`." for base in nearest]
        parts += [
            ast.get_docstring(definition),
            "\n".join(map(str.rstrip, members(definition, value))),
        ]
    return "\n\n".join(filter(None, parts))


def public_names() -> set[str]:
    return {name for package in PACKAGES for name in importlib.import_module(package).__all__}


def reference() -> str:
    sections = [INTRODUCTION.rstrip()]
    for package in map(importlib.import_module, PACKAGES):
        sections.append(f"## `{package.__name__}`")
        sections += [entry(name, getattr(package, name)) for name in sorted(package.__all__)]
    return "\n\n".join(sections) + "\n"


def in_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def node_entry(declared: Declaration) -> str:
    inputs = [
        declared.label(name)
        + (f" ({in_code(needs)})" if needs and needs != columns.CHILDREN else "")
        for name in declared.inputs
        for needs in [tuple(declared.needs.get(name, ()))]
    ]
    kind = columns.kind_of(declared.gives or ())
    more = [each for each in declared.gives or declared.adds or () if each not in columns.CHILDREN]
    gives = (kind or "the same columns") + (f", with {in_code(more)}" if more else "")
    outputs = f", as the outputs {in_code(declared.outputs)}" if declared.outputs else ""
    suits = " and ".join(each.__name__ for each in declared.suits) or "any genes"
    parameters = [
        "*" * (each.kind == each.VAR_POSITIONAL) + name
        for name, each in declared.signature.parameters.items()
        if name not in declared.options
    ]
    settings = [
        f"- `{name}` ({field.default if name in declared.options else '*recipe*'}): "
        + one_line(field.description)
        for name, field in declared.fields.items()
    ]
    takes = "any number of tables" if declared.takes_any_number else " and ".join(inputs)
    facts = (
        f"Takes {takes}. Gives {gives}{outputs}. Suits {suits}. "
        f"In Python: `{declared.function.__name__}({', '.join(parameters)})`."
    )
    return "\n\n".join(
        filter(None, [f"### {declared.name}", declared.about, facts, "\n".join(settings)])
    )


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
