import json
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from support import QUICK_FLAGS, ROOT, alive, assert_same_tables, launch, quick, wait_until

from ludogen.app.ports import free_port, listen
from ludogen.store.run import Run

OWN_PROBLEM = """
import numpy as np
import ludogen
from beside import weights

class Mine(ludogen.Problem):
    name = "mine"
    genes = ludogen.Reals(["a", "b"], 0, 1)

    def score(self, genomes, seed, trials):
        return (genomes * weights(seed)).sum(axis=1), np.zeros(len(genomes))
"""


def start(stack, folder, *arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "dask", *arguments], cwd=folder, **quiet)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


@pytest.mark.slow
def test_a_separate_cluster_gives_the_same_tables_when_a_worker_dies(tmp_path, cli):
    from distributed import Client

    (elsewhere := tmp_path / "elsewhere").mkdir()
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        start(stack, elsewhere, "scheduler", "--port", str(port), *local)
        worker = ["worker", address, "--nthreads", "1", "--no-nanny", *local]
        workers = [start(stack, elsewhere, *worker) for _ in range(2)]
        quick(run="here", generations=30)
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            flags = [
                "--dask",
                address,
                "--run",
                "there",
                "--generations",
                30,
                "--no-report",
                *QUICK_FLAGS,
            ]
            with launch("evolve", "--direct", *flags) as process:
                wait_until(lambda: Run("there").length() >= 10 or process.poll())
                done = client.run(lambda dask_worker: dask_worker.state.executed_count)
                workers[0].kill()
                assert Run("there").length() < 30
                _, said = process.communicate(timeout=120)
        assert process.returncode == 0, said
        assert min(done.values()) > 0
        assert_same_tables("here", "there")

        # The remaining worker has never seen these files.
        (tmp_path / "mine.py").write_text(OWN_PROBLEM)
        (tmp_path / "beside.py").write_text("def weights(seed): return [seed % 7, 2]")
        for run, more in (("mine-here", []), ("mine-there", ["--dask", address])):
            command = [
                "evolve",
                "mine.py:Mine",
                "--direct",
                "--generations",
                3,
                "--json",
                "--no-report",
            ]
            assert cli(*command, "--run", run, *more).json["generations"] == 3
        assert_same_tables("mine-here", "mine-there")
        own = {"workflow": f"{ROOT}/examples/custom_workflow.py:Custom", "generations": 3}
        quick(run="own-here", **own)
        quick(run="own-there", dask=address, **own)
        assert_same_tables("own-here", "own-there")
        (tmp_path / "bad.py").write_text(OWN_PROBLEM.replace("weights(seed)", "(1 // 0)"))
        assert "(1 // 0)" in cli("evolve", "bad.py:Mine", "--direct", "--dask", address).refusal


@pytest.mark.slow
def test_a_local_cluster_is_quiet_on_loopback_and_ends_with_the_run():
    flags = [
        "--dask",
        "local",
        "--threads",
        2,
        "--generations",
        8,
        "--json",
        "--no-report",
        *QUICK_FLAGS,
    ]
    with launch("evolve", "--direct", "--run", "dask", *flags) as process:
        wait_until(lambda: Run("dask").length() or process.poll())
        family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
        ports = [c for each in family for c in each.net_connections() if c.status == "LISTEN"]
        printed, said = process.communicate(timeout=120)
    assert json.loads(printed)["generations"] == 8
    assert all(line.startswith("dask: ") for line in said.splitlines()), said
    assert {port.laddr.ip for port in ports} == {"127.0.0.1"}
    wait_until(lambda: not any(map(alive, family)), 10)
    quick(run="threads", generations=8)
    assert_same_tables("threads", "dask")


def test_a_wrong_address_gets_a_short_message(cli, runs, monkeypatch):
    monkeypatch.setattr("ludogen.scoring.dask_cluster.CONNECT_SECONDS", 1)
    assert "scheduler's address" in cli("evolve", "--dask", "yes").refusal
    with listen(0) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "Cannot reach" in cli("evolve", "--direct", "--dask", address).refusal
    assert not runs.exists()
