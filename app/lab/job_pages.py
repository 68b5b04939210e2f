"""What a page says of a run or a sweep as a job: how to repeat it, stop it and carry it on."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...common.commands import command
from ...common.errors import InputError, LudogenError
from ...flows.evolve.request import EvolveRequest
from ...flows.sweep.request import SweepRequest
from ...orchestration.served import Served
from ...report.next_commands import NextCommands, unless_default
from ...store.finding import open_run
from ...store.run import Run
from ...store.saved_workflows import workflow_file
from ...store.sweeps import SweepRecord, stored_sweep
from .documents import Document
from .lab import Lab
from .launches import Launchable, job_of, prefect

UNFINISHED = ("interrupted", "failed", "out of time")


def command_of(request: Launchable, lab: Lab) -> str:
    return command(job_of(request).name, *request.flags(), runs=unless_default(lab.store))


def _evolution_sweep(lab: Lab, name: str) -> SweepRecord | None:
    record = stored_sweep(Run(name, lab.store).name, lab.store)
    return record if record and record.job == SweepRequest.__name__ else None


def _stored_runs(lab: Lab, record: SweepRecord) -> list[Run]:
    return [run for name in record.runs if (run := Run(name, lab.store)).exists()]


def _workflows(record: SweepRecord) -> list[Any]:
    return [record.options.get("workflow"), *record.options.get("grid", {}).get("workflow", ())]


def resuming_request(lab: Lab, name: str) -> Launchable:
    """The request that carries on a stored run or sweep, with the code that the lab has for it."""
    if Run(name, lab.store).exists() or not (record := _evolution_sweep(lab, name)):
        run = open_run(name, lab.store)
        problem, workflow, allow = lab.files.required_code(run.manifest)
        return EvolveRequest(
            problem=problem,
            workflow=workflow,
            allow=list(allow) or None,
            run=run.name,
            runs=lab.store,
        )
    code = lab.files.required_code(_stored_runs(lab, record)[0].manifest)
    graphs = [each for each in _workflows(record) if isinstance(each, dict)]
    return SweepRequest(
        problem=code.problem,
        workflow=code.workflow if "workflow" in record.withheld else None,
        allow=lab.files.node_files(graphs) or None,
        name=name,
        runs=lab.store,
    )


def _launch_facts(lab: Lab, name: str) -> Document:
    launch = lab.launches.of(name)
    return {
        "name": name,
        "can_stop": lab.launches.is_running(name),
        "failure": launch and launch.failure(),
        "link": launch and launch.link,
    }


def run_job(lab: Lab, run: Run) -> Document:
    commands = NextCommands(run, lab.files.code_of(run.manifest))
    is_unfinished = run.status() in UNFINISHED
    return _launch_facts(lab, run.name) | {
        "command": commands.repeat(),
        "resume": commands.resume() if is_unfinished else None,
    }


def sweep_job(lab: Lab, name: str) -> Document | None:
    """None unless the name is that of a sweep of evolutions, with a record of its options."""
    if Run(name, lab.store).exists() or not (record := _evolution_sweep(lab, name)):
        return None
    runs, facts = _stored_runs(lab, record), _launch_facts(lab, name)
    statuses = [run.status() for run in runs]
    done = sum(status not in (*UNFINISHED, "running") for status in statuses)
    facts |= {"done": done, "planned": len(record.runs), "command": None, "resume": None}
    with suppress(InputError):  # the lab may lack a file that it needs
        again = resuming_request(lab, name)
        if set(record.withheld) <= again.given().keys():
            facts["command"] = _repeat(lab, again, record, runs)
            if done < len(record.runs) and "running" not in statuses and not facts["can_stop"]:
                facts["resume"] = command_of(again, lab)
    return facts


def _repeat(lab: Lab, again: Launchable, record: SweepRecord, runs: list[Run]) -> str:
    """A workflow is named by a run that holds it, as its file may have changed since."""

    def named(workflow: Any) -> Any:
        if not isinstance(workflow, dict):
            return workflow
        holders = (f"run:{run.name}" for run in runs if run.manifest.workflow == workflow["name"])
        return next(holders, str(workflow_file(workflow["name"], lab.store)))

    options, (shared, *varied) = dict(record.options), map(named, _workflows(record))
    options |= {"workflow": shared} if shared else {}
    options |= {"grid": options["grid"] | {"workflow": varied}} if varied else {}
    return command_of(replace(again, name=None, **options), lab)


def nightly(lab: Lab) -> Document | None:
    """The nightly schedule, which is empty if it is off. None if there is no `serve` to ask."""
    if served := Served.of(lab.store):
        with suppress(LudogenError):
            return prefect().nightly_run(served) or {}
    return None
