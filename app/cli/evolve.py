"""`ludogen evolve` and `ludogen check`."""

from dataclasses import asdict, replace
from textwrap import indent
from typing import TYPE_CHECKING

from ...common.commands import command
from ...common.key_values import read_settings
from ...common.user_code import is_code
from ...flows.evolve.request import EvolveRequest
from .flags import takes
from .options import Direct, Json, Rule
from .output import err, out, print_json

if TYPE_CHECKING:
    from ...flows.evolve.outcome import Outcome


@takes(EvolveRequest)
def evolve(request: EvolveRequest, *, direct: Direct = False, json: Json = False) -> None:
    from ...flows.evolve.flow import JOB
    from ...queries.runner import connect
    from ...report.diagnosis import diagnose
    from ...report.next_commands import NextCommands, OwnCode
    from .jobs import run_job

    plan, own = JOB.plan(request), OwnCode.of(request.problem, request.workflow, request.allow)
    again = NextCommands(plan.run, own, plan.manifest).resuming()
    outcome = run_job(JOB, plan, direct=direct, resume=command(*again, runs=request.runs))
    with connect([plan.run]) as connection:
        findings = diagnose(connection, plan.run, own)
    if json:
        print_json(asdict(outcome) | {"diagnosis": [each._asdict() for each in findings]})
    else:
        out.print("\n".join([*outcome.summary(), ""]))
        for verdict, evidence, remedy in findings:
            out.print(f"{verdict} {evidence}" + (f"\n  {remedy}" if remedy else ""))
        _print_next_steps(outcome, again, request, plan.recipe.search == "genetic")
    is_new = plan.stored_length is None and not request.branch
    if is_new and outcome.sizes and "budget" not in plan.fixed:
        (err if json else out).print(f"\nTo repeat this run:\n  {_repeat(request, outcome)}")


def _repeat(request: EvolveRequest, outcome: "Outcome") -> str:
    """The command with the sizes that a budget of time led to, which no clock then changes."""
    fixed = replace(
        request,
        problem=request.problem or outcome.problem,
        budget=None,
        run=None,
        time_limit=None,
        report=True,
    )
    fixed = replace(
        fixed, generations=None, more=None, settings={**(request.settings or {}), **outcome.sizes}
    )
    return command("evolve", *fixed.flags(), runs=request.runs)


def _print_next_steps(
    outcome: "Outcome", again: list[str], request: EvolveRequest, has_parents: bool
) -> None:
    from ...report.next_commands import flags_for_more

    run = outcome.run
    out.print(f"\nStored in {outcome.folder}")
    if request.report and (report := outcome.folder / "report.html").exists():
        out.print(f"Report: {report.as_uri()}")
    out.print("Next:")
    own = [word for word in again if is_code(word)]
    for words in (
        ["lab", *(word for reference in own for word in ("--allow", reference))],
        ["query", "ancestry", "--run", run, "--depth", "3"]
        if has_parents
        else ["query", "trait-drift", "--run", run],
        ["sql", "SELECT generation, best, exact FROM generations", "--run", run],
        ["export", run, "--out", "champion.csv"],
        [*again, *flags_for_more(50, outcome.status)],
    ):
        out.print(f"  {command(*words, runs=request.runs)}")


def check(
    problem: str, /, *, rules: str | None = None, rule: Rule = None, json: Json = False
) -> int:
    """Test a game or a problem of your own, and explain each fault. It then exits with 1.

    Parameters
    ----------
    problem
        FILE.py:Name.
    rules
        Rules to give it, if it takes any.
    """
    from ...flows.check import check

    findings = check(problem, rules=rules, rule=read_settings(rule))
    passed = all(finding.ok for finding in findings)
    if json:
        print_json({"ok": passed, "checks": list(map(asdict, findings))})
    else:
        for finding in findings:
            out.print(f"{'ok  ' if finding.ok else 'FAIL'}  {finding.name}")
            if finding.detail:
                out.print(indent(finding.detail, "      "))
    return int(not passed)
