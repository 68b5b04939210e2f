"""Workflow files and exported Python beside their recipes, and the editor's preview.

The preview is timed in Chromium, from a key in a node's setting until the new rows are drawn.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from typing import Any

from measuring import Ratio, require, seconds

import ludogen
from ludogen.store.run import store_folder

PROBLEMS = ("farkle-turn", "farkle-table")
GENERATIONS = 60


def _runs() -> Iterator[Ratio]:
    for recipe in ("knime", "refined"):
        file, python = (store_folder().parent / f"{recipe}.{suffix}" for suffix in ("toml", "py"))
        ludogen.write_workflow(recipe, file)
        ludogen.write_workflow(file, python)
        for problem in PROBLEMS:
            run = partial(
                ludogen.evolve, problem, recipe=recipe, generations=GENERATIONS, report=False
            )
            ways = (None, str(file), f"{python}:Exported")
            stock, *others = seconds(*(partial(run, workflow=way) for way in ways), repeats=5)
            for form, taken in zip(("a file", "Python"), others, strict=True):
                yield Ratio(f"{problem}, {recipe} as {form}", taken, stock, "s", at_most=1.1)


def _edit(tab: Any, tops: Iterator[int]) -> None:
    tab.locator("[name=top]").fill(str(top := next(tops)))
    rows = 'document.querySelector("[data-id=pairs] .count").textContent'
    tab.wait_for_function(f"() => {rows} === '{top * top}'")


def _preview() -> Ratio:
    require("playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, ExitStack() as stack:
        command = [sys.executable, "-m", "ludogen", "lab", "--port", "0", "--json"]
        lab = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(lab.terminate)
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(f"{json.loads(lab.stdout.readline())['url']}/#/editor/refined")
        tab.locator("[data-id=selector]").click()
        (taken,) = seconds(partial(_edit, tab, count(10)), repeats=15)
    return Ratio("an edit's preview, to a second", taken, 1, "s", at_most=1)


def measure() -> Iterator[Ratio]:
    yield from _runs()
    yield _preview()
