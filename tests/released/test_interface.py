"""A program that follows the docs of a release keeps working."""

import json

import pytest
from released import interface
from support import ROOT

RELEASES = sorted((ROOT / "tests/fixtures").glob("release-*/interface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text("utf-8"))


def broken_calls(old, new):
    """How calls that fitted the `old` parameters could fail with the `new`."""

    def by_place(listed):
        return [each for each in listed if "POSITIONAL" in each]

    # A parameter may gain a default.
    new = [bare if (bare := each.partition(" = ")[0]) in old else each for each in new]
    faults = [f"{each} is gone or changed" for each in old if each not in new]
    if by_place(new)[: len(by_place(old))] != by_place(old):
        faults.append("the positional parameters moved")
    added = [each for each in new if each not in old and "VAR_" not in each]
    return faults + [f"{each} has no default" for each in added if " = " not in each]


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        (lambda a, b=1, c=2, *, d=3: 0, False),
        (lambda a=0, b=1: 0, False),
        (lambda a: 0, True),
        (lambda a, b=2: 0, True),
        (lambda a, c=2, b=1: 0, True),
        (lambda a, *, b=1: 0, True),
        (lambda a, b=1, *, c: 0, True),
    ],
)
def test_the_guard_tells_an_addition_from_a_break(new, breaks):
    old = interface.parameters(lambda a, b=1: 0)
    assert bool(broken_calls(old, interface.parameters(new))) == breaks


def test_deployments_keep_their_parameters(released):
    def names(parameters):
        return {each.split()[0] for each in parameters}

    new = interface.deployments()
    for flow, old in released["deployments"].items():
        assert names(old) <= names(new[flow]), flow


def test_names_keep_their_parameters(released):
    # Private fields were recorded too, and so were the constructors that take them.
    old = {name: each for name, each in released["names"].items() if "._" not in name}
    old = {name: each for name, each in old.items() if "'_" not in str(each)}
    new = interface.names()
    assert sorted(old.keys() - new.keys()) == []
    faults = {name: broken_calls(old[name], new[name]) for name in old if old[name] is not None}
    assert {name: found for name, found in faults.items() if found} == {}


def test_a_subclass_needs_no_new_method(released):
    new = interface.abstract_methods()
    for name, methods in released["abstract_methods"].items():
        assert set(new[name]) <= set(methods), name


@pytest.mark.parametrize("part", [interface.commands, interface.routes, interface.questions])
def test_nothing_is_taken_away_or_newly_required(part, released):
    def optional(entries):
        return {entry.removesuffix(" (required)") for entry in entries}

    new = part()
    for name, old in released[part.__name__].items():
        # `main.py` takes --threads for every command.
        assert optional(old) <= optional(new[name]) | {"--threads"}, name
        assert {entry for entry in new[name] if entry.endswith("(required)")} <= set(old), name


def test_views_keep_their_columns_in_order(released):
    new = interface.views()
    for view, columns in released["views"].items():
        assert new[view][: len(columns)] == columns
