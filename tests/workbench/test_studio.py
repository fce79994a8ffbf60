from concurrent.futures import Future
from contextlib import suppress

import pytest

from explainlab.webapp import studio as module
from explainlab.webapp.pool import StillWorking
from explainlab.webapp.studio import Studio


class Lane:
    """Its jobs end at once, except those for "held"."""

    def __init__(self):
        self.asked, self.held = [], []

    def submit(self, job, what):
        self.asked.append(what)
        future = Future()
        self.held.append(future) if what.startswith("held") else future.set_result(job(what))
        return future


@pytest.fixture
def studio(monkeypatch):
    monkeypatch.setattr(module, "PATIENCE_S", 0.001)
    studio = Studio()
    studio.lanes = [Lane(), Lane()]
    return studio


def ask(studio, what, **how):
    with suppress(StillWorking):
        return studio.result(str.upper, what, **how)


def test_slow_work_leaves_a_process_to_quick_work_and_never_queues(studio):
    studio.warm(1, str, "warm")
    assert [ask(studio, f"held {n}", slow=True) for n in (1, 1, 2, 3)] == [None] * 4
    assert ask(studio, "quick") == "QUICK"
    studio.lanes[1].held[0].set_result("done")
    assert ask(studio, "held 1", slow=True) == "done"
    assert [lane.asked for lane in studio.lanes] == [["quick"], ["warm", "held 1"]]


def test_a_kind_that_proves_slow_moves_aside_once_the_second_process_is_warm(studio, monkeypatch):
    monkeypatch.setattr(module, "SLOW_S", -1)
    ask(studio, "a", kind="ponderous")
    ask(studio, "b", kind="ponderous")
    studio.warm(1, str, "warm")
    ask(studio, "c", kind="ponderous")
    ask(studio, "d", kind="other")
    assert [lane.asked for lane in studio.lanes] == [["a", "b", "d"], ["warm", "c"]]
