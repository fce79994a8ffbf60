"""Two warm processes that draw for the workbench. No report runs in them, and nothing queues.

Work that proved slow may use only the second, which leaves the first to quick redraws.
"""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from explainlab.webapp.pool import Pool, StillWorking

T = TypeVar("T")

LANES = (0, 1)
PATIENCE_S = 1.0
SLOW_S = 0.4
UNCOLLECTED = 16
# Below participants, but well above reports: somebody is watching.
NICENESS = 2


class Studio:
    def __init__(self) -> None:
        self.lanes = [Pool(1, NICENESS) for _ in LANES]
        self._busy: set[int] = set()
        self._warm = {0}
        self._slow: dict[Hashable, bool] = {}
        self._under_way: dict[Hashable, Future[Any]] = {}
        self._changed = threading.Condition()

    def result(
        self, job: Callable[..., T], *arguments: object, kind: Hashable = None, slow: bool = False
    ) -> T:
        """Unless called `slow`, a job is expected to take as long as the last of its `kind`."""
        kind = (job, kind)

        def lanes() -> Sequence[int]:
            warm = sorted(self._warm)
            return warm[-1:] if slow or self._slow.get(kind) else warm

        return self._run(job, arguments, kind, lanes)

    def warm(self, lane: int, job: Callable[..., None], *arguments: object) -> None:
        """The second process gets work only once this is done, so no drawing waits for imports."""
        self._run(job, arguments, (job, lane), lambda: [lane])
        with self._changed:
            self._warm.add(lane)
            self._changed.notify_all()

    def close(self) -> None:
        for lane in self.lanes:
            lane.close()

    def _run(
        self,
        job: Callable[..., T],
        arguments: tuple[object, ...],
        kind: Hashable,
        lanes: Callable[[], Sequence[int]],
    ) -> T:
        key = (kind, repr(arguments))

        def free() -> list[int]:
            return [lane for lane in lanes() if lane not in self._busy]

        with self._changed:
            # A job that finds no process is not kept, so what nobody asks for again never runs.
            if not self._changed.wait_for(lambda: key in self._under_way or free(), PATIENCE_S):
                raise StillWorking
            if key not in self._under_way:
                self._start(key, kind, free()[0], job, arguments)
            future: Future[T] = self._under_way[key]
        if not wait([future], PATIENCE_S).done:
            raise StillWorking
        with self._changed:
            self._under_way.pop(key, None)
        return future.result()

    def _start(
        self,
        key: Hashable,
        kind: Hashable,
        lane: int,
        job: Callable[..., object],
        arguments: tuple[object, ...],
    ) -> None:
        for old in [k for k, future in self._under_way.items() if future.done()][:-UNCOLLECTED]:
            del self._under_way[old]
        future = self._under_way[key] = self.lanes[lane].submit(job, *arguments)
        self._busy.add(lane)
        self._changed.notify_all()
        future.add_done_callback(partial(self._finish, kind, lane, time.monotonic()))

    def _finish(self, kind: Hashable, lane: int, started: float, _: Future[Any]) -> None:
        with self._changed:
            self._slow[kind] = time.monotonic() - started > SLOW_S
            self._busy.remove(lane)
            self._changed.notify_all()
