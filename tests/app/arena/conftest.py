import json
import os
from contextlib import contextmanager

import httpx
import pytest
from support import launch


@contextmanager
def _arena(folder):
    environment = os.environ | {"LUDOGEN_CACHE": str(folder.parent / "cache")}
    with launch("arena", "--port", 0, "--runs", folder, "--json", env=environment) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with httpx.Client(base_url=f"{url}/api", timeout=120, trust_env=False) as client:
                client.url, client.process, client.runs = url, process, folder
                yield client
        finally:
            process.kill()


@pytest.fixture
def start_arena():
    return _arena


@pytest.fixture(scope="session")
def arena(tmp_path_factory):
    with _arena(tmp_path_factory.mktemp("arena")) as client:
        yield client
