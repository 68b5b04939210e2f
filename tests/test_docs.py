"""The manual's `console` and `python` blocks run, and the commands in its `sh` blocks parse."""

import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pytest
from support import ROOT

import ludogen
from ludogen.app.cli.main import app
from ludogen.engine.checked_steps import CHECKS
from ludogen.evolution.recipe import Recipe
from ludogen.queries.saved_questions import questions
from ludogen.queries.stored_views import view_files

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
@pytest.mark.slow
def test_a_page_runs(page, cli):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if saved := re.search(rf"Save this as `([\w.]+)`[^`]*```{kind}\n{re.escape(block)}", text):
            Path(saved[1]).write_text(block)
        if kind == "toml":
            assert tomllib.loads(block)
        elif kind == "python":
            exec(block, {"__name__": "page"})
        for line in re.findall(r"(?m)^(?:\$ )?ludogen (.*)", block):
            words = shlex.split(line, comments=True)
            app.parse_args(words, exit_on_error=False)
            if kind == "console":
                reply = cli(*words)
                assert reply.code == 0, f"{line}\n{reply.err}"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("recipes", Recipe.model_fields),
        ("sql", [*questions(), *view_files()]),
        ("own-workflow", CHECKS),
    ],
)
def test_a_reference_page_leaves_nothing_out(page, names):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


def test_each_name_in_tasks_is_explained():
    text = "".join(
        (ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("nodes", "own-workflow")
    )
    assert [name for name in ludogen.tasks.__all__ if not re.search(rf"`{name}[(`]", text)] == []


def test_the_files_that_the_manual_names_exist():
    folders = "|".join(path.parent.name for path in ROOT.glob("*/__init__.py"))
    for page in PAGES:
        for name in re.findall(
            rf"`((?:{folders}|tests|examples)/[\w./-]*)`", page.read_text("utf-8")
        ):
            assert name.startswith("data/runs") or (ROOT / name).exists(), f"{page.name}: {name}"


def test_the_page_on_games_shows_its_example_as_it_is():
    assert (ROOT / "examples/pig_game.py").read_text() in (ROOT / "docs/own-game.md").read_text(
        "utf-8"
    )


def test_the_generated_pages_are_up_to_date():
    maker = runpy.run_path(str(ROOT / "docs/make_reference.py"))
    for page, make in maker["PAGES"].items():
        assert page.read_text("utf-8") == make()
