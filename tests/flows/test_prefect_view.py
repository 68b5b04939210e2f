"""Which generations are shown, with a stand-in for the server."""

import threading
from contextvars import copy_context
from uuid import uuid4

import httpx
import pytest

from ludogen.engine.watcher import Watcher
from ludogen.flows.prefect_run import task_of
from ludogen.orchestration import reporter as prefect_reporter
from ludogen.orchestration import view as prefect_view
from ludogen.orchestration.reporter import Reporter
from ludogen.orchestration.subflows import Subflow
from ludogen.orchestration.view import PrefectView


class Server:
    def __init__(self):
        self.is_up, self.closed, self.polls, self.progress = True, 0, 0, []

    def open(self, key):
        if not self.is_up:
            raise httpx.ConnectError("away")
        return Subflow(uuid4(), uuid4(), copy_context())

    def name(self, subflow, label): ...

    def close(self, subflow, state):
        self.closed += 1

    def recorded_tasks(self):
        self.polls += 1
        return self.polls // 10


@pytest.fixture
def watched(monkeypatch):
    monkeypatch.setattr("ludogen.orchestration.access.RETRY_SECONDS", 0.001)
    server, reporter = Server(), Reporter()
    view = PrefectView(Watcher(), reporter, task_of)
    view._subflows, view._show_progress = server, server.progress.append
    threading.Thread(target=reporter.work, daemon=True).start()
    yield view, reporter, server
    reporter.give_up()
    reporter.close()


def shown(view, generations, after_each=lambda: None):
    found = []
    for generation in generations:
        with view.tracing(f"generation {generation}") as trace:
            found += [generation] if trace.as_tasks else []
        view.advance(generation + 1, {"note": ""})
        after_each()
    return found


@pytest.mark.parametrize("total", [1, 30, 2000, 20_000])
@pytest.mark.slow
def test_a_run_of_any_length_shows_both_ends_and_a_few_between(total, watched):
    view, reporter, server = watched
    view.start("a", 0, total)
    found = shown(view, range(total), lambda: reporter.submit(lambda: None).result())
    assert {0, total - 1} <= set(found)
    assert min(total, 8) <= len(found) == server.closed <= 20
    assert server.progress[-1].data == 100
    assert all(isinstance(update.data, int) for update in server.progress)


def test_the_loop_goes_on_while_the_server_is_away_and_is_shown_again_after(watched, monkeypatch):
    monkeypatch.setattr(prefect_view, "OPENING_SECONDS", 0.01)
    view, reporter, server = watched
    server.is_up = False
    view.start("a", 0, 1000)
    assert shown(view, range(500)) == []
    server.is_up = True
    reporter.submit(lambda: None).result()
    assert shown(view, range(500, 501)) == [500]


@pytest.mark.slow
def test_a_server_that_answers_while_records_trail_is_not_away(watched, monkeypatch):
    monkeypatch.setattr(prefect_reporter, "PATIENCE_SECONDS", 1.5)
    view, reporter, server = watched
    with view.tracing("generation 0") as trace:
        trace.tasks = 2
    view.finish()
    assert reporter.wait_until(reporter.submit(lambda: None).done)
    assert server.polls == 20


def test_the_tasks_of_a_stopped_generation_are_not_waited_for(watched):
    view, reporter, server = watched
    with pytest.raises(KeyboardInterrupt), view.tracing("generation 0") as trace:
        trace.tasks = 2
        raise KeyboardInterrupt
    view.finish()
    reporter.submit(lambda: None).result()
    assert server.polls == 1
