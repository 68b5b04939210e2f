import shutil

import pytest
from support import QUICK, ROOT

import ludogen

PIG = f"{ROOT}/examples/pig.py"


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "it's [a] store"
    few = {"trials": 100, "holdout_trials": 100}
    options = {"runs": folder, "report": False}
    ludogen.evolve(
        "farkle-table", recipe="knime", run="knime", generations=6, settings=few, **options
    )
    pruned = QUICK | {"keep_genomes": "parents"}
    ludogen.evolve(run="pruned", generations=4, settings=pruned, **options)
    ludogen.evolve(f"{PIG}:Pig", run="pig", generations=2, settings=QUICK, **options)
    shutil.copytree(folder / "pig", folder / "broken")
    (folder / "broken/genes.parquet").write_text("no table")
    return folder


@pytest.fixture(scope="session")
def lab(store, start_lab):
    with start_lab(store) as client:
        yield client
