import ast
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name

import pytest
from support import ROOT

import ludogen

LAYERS = [
    "app",
    "flows",
    "orchestration",
    "tasks",
    "report",
    "engine",
    "scoring",
    "players",
    "queries",
    "store",
    "games",
    "evolution",
    "common",
    "data",
]


def shipped_files():
    files = [path for layer in LAYERS for path in (ROOT / layer).rglob("*") if path.is_file()]
    names = [path.relative_to(ROOT).as_posix() for path in files]
    return [name for name in names if not re.search(r"__pycache__|^data/runs/|/\.", name)]


def imports(name):
    package = ".".join(["ludogen", *name.split("/")[:-1]])
    for node in ast.walk(ast.parse((ROOT / name).read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_the_other_searches_use_only_what_a_users_workflow_may():
    for name in (each for each in shipped_files() if each.startswith("flows/searches/")):
        for top, *rest in (module.split(".") for module in imports(name)):
            if top == "ludogen":
                is_its_own = rest[:2] in (["flows", "searches"], ["evolution", "normal"])
                assert rest[0] in ludogen.__all__ or is_its_own, name


def test_the_architecture_page_lists_the_folders_in_their_order():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    assert re.findall(r"(?m)^\| `(\w+)/` \|", text) == LAYERS
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(LAYERS)


def test_the_wheel_holds_every_source_and_data_file_and_no_run(tmp_path):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "runs", "*venv")
    clone = shutil.copytree(ROOT, tmp_path / "a-clone", ignore=ignored)
    (clone / "data/runs/mine").mkdir(parents=True)
    (clone / "data/runs/mine/manifest.json").write_text("{}")
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=clone, check=True, capture_output=True)
    with zipfile.ZipFile(next((clone / "dist").glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    expected = [*shipped_files(), "__init__.py", "__init__.pyi", "__main__.py", "py.typed"]
    assert packed == {f"ludogen/{name}" for name in expected}


def test_the_help_needs_no_heavy_library():
    script = "import sys, ludogen.app.cli.main; assert not {'polars', 'numpy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_public_name_loads():
    assert all(getattr(ludogen, name).__name__.endswith(name) for name in ludogen.__all__)
    with pytest.raises(AttributeError):
        _ = ludogen.nothing


@pytest.mark.slow
def test_commands_that_run_no_flow_do_not_import_prefect():
    script = """
import sys
from ludogen.app.cli.main import run
assert run(["farkle", "score", "115"]) == 0
assert run(["evolve", "--direct", "--generations", "1", "--set", "trials=10"]) == 0
assert run(["sql", "FROM runs"]) == 0
assert "prefect" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
