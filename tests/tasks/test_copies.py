"""A user can copy any stock node, because it uses nothing that is not public."""

import ast
from pathlib import Path

import pytest
from support import ROOT, Coins, assert_same_tables, quick

import ludogen

NODES = {name: getattr(ludogen.tasks, name) for name in ludogen.tasks.__all__}
MODULES = sorted({each.__module__ for each in NODES.values() if hasattr(each, "needs")})


def as_a_user_writes_it(module):
    """The module's code, with each of Ludogen's names imported from where the docs have it."""
    tree = ast.parse((ROOT / f"tasks/{module.rpartition('.')[2]}.py").read_text("utf-8"))
    lines = []
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.level:
            for name in (alias.name for alias in statement.names):
                assert name in (*ludogen.__all__, *NODES), f"{module} needs {name}"
                lines.append(f"from ludogen{'.tasks' * (name in NODES)} import {name}")
        else:
            lines.append(ast.unparse(statement))
    return "\n".join(lines)


@pytest.mark.parametrize("settings", [{}, {"selection": "rank", "mutate_all": False, "islands": 2}])
def test_copies_of_the_stock_nodes_breed_the_same_rows(settings, monkeypatch):
    quick(Coins, run="stock", generations=3, settings=settings)
    for module in MODULES:
        copied = {"__name__": "mine"}
        exec(compile(as_a_user_writes_it(module), Path("mine.py"), "exec"), copied)
        for name in NODES.keys() & copied.keys():
            monkeypatch.setattr(ludogen.tasks, name, copied[name])
    assert ludogen.tasks.cross_genes.__module__ == "mine"
    quick(Coins, run="copied", generations=3, settings=settings)
    assert_same_tables("stock", "copied")


def test_a_node_says_which_column_it_lacks():
    @ludogen.node("Mine", needs={"players": ["age"]})
    def oldest(players):
        return players.sort("age").head(4)

    class Mine(ludogen.Workflow):
        def select(self, players, context):
            return oldest(players)

    with pytest.raises(ludogen.ProblemError, match='column age, which the node "Mine" needs'):
        quick(Coins, workflow=Mine, generations=1)
    with pytest.raises(ludogen.InputError, match="no parameter player,"):
        ludogen.node("Mine", needs={"player": ["age"]})(oldest.function)
