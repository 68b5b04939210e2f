import json
from contextlib import contextmanager
from functools import partial

import httpx
import pytest
from support import launch


@contextmanager
def _serving(command, folder, *flags, port=0):
    arguments = [command, "--port", port, "--runs", folder, "--json", *flags]
    with launch(*arguments) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with httpx.Client(base_url=f"{url}/api", timeout=120, trust_env=False) as client:
                client.url, client.process, client.runs = url, process, folder
                yield client
        finally:
            if command == "lab":
                process.terminate()  # so that it ends what it has started
            else:
                process.kill()


@pytest.fixture(scope="session")
def start_arena():
    return partial(_serving, "arena")


@pytest.fixture(scope="session")
def start_lab():
    return partial(_serving, "lab")


@pytest.fixture(scope="session")
def arena(tmp_path_factory, start_arena):
    with start_arena(tmp_path_factory.mktemp("arena")) as client:
        yield client
