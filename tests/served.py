"""Helpers for the tests that run Prefect's real server."""

import json
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
from support import QUICK, launch, wait_until

from ludogen.store.run import Run

FINAL = ("COMPLETED", "FAILED", "CANCELLED", "CRASHED")
QUICK_PARAMETERS = {"evolve": {"settings": QUICK, "report": False}, "sweep": {"settings": QUICK}}


class Api(httpx.Client):
    """A plain client, which never repeats a request."""

    def __init__(self, url, **options):
        limits = httpx.Limits(max_keepalive_connections=0)
        super().__init__(base_url=url, trust_env=False, timeout=60, limits=limits, **options)

    def send_json(self, path, body):
        return self.post(path, json=body).raise_for_status().json()

    def deployment(self, name="evolve/evolve"):
        return self.get(f"/deployments/name/{name}").raise_for_status().json()

    def start(self, deployment="evolve/evolve", /, fields=None, **parameters):
        quick = QUICK_PARAMETERS.get(deployment.partition("/")[0], {})
        path = f"/deployments/{self.deployment(deployment)['id']}/create_flow_run"
        return self.send_json(path, {"parameters": quick | parameters} | (fields or {}))["id"]

    def flow_run(self, flow_run):
        return self.get(f"/flow_runs/{flow_run}").raise_for_status().json()

    def state(self, flow_run):
        return self.flow_run(flow_run)["state"]

    def ask_for(self, flow_run, **state):
        self.send_json(f"/flow_runs/{flow_run}/set_state", {"state": state})

    def ending(self, flow_run):
        wait_until(lambda: self.state(flow_run)["type"] in FINAL, pause=0.5)
        return self.state(flow_run)

    def log(self, flow_run):
        lines = self.send_json("/logs/filter", {"logs": {"flow_run_id": {"any_": [flow_run]}}})
        return "\n".join(line["message"] for line in lines)


@contextmanager
def serving(*flags, **options):
    """Run `ludogen serve`. Yields its process, with what it announced as `facts`."""
    with (
        Path("serve.log").open("a") as log,
        launch("serve", "--port", 0, "--json", *flags, stderr=log, **options) as process,
    ):
        try:
            process.facts = json.loads(process.stdout.readline())
            yield process
        finally:
            process.terminate()


def family(process):
    return [parent := psutil.Process(process.pid), *parent.children(recursive=True)]


def grows(run):
    length = Run(run).length()
    wait_until(lambda: Run(run).length() > length + 2, pause=0.1)


def scheduled_at(moment):
    return {"state": {"type": "SCHEDULED", "state_details": {"scheduled_time": moment.isoformat()}}}
