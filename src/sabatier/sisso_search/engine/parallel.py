"""Threads whose number never changes a result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


def in_order(tasks: Iterable[Callable[[], Result]], threads: int) -> Iterator[Result]:
    """Each task's result, in the tasks' order, running only a few ahead of the reader."""
    if threads == 1:
        yield from (task() for task in tasks)
        return
    with ThreadPoolExecutor(threads) as executor:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(executor.submit(task))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def single_threaded_blas() -> AbstractContextManager[object]:
    """BLAS rounds differently as it splits a product, so each of our threads runs its own."""
    return _controller().limit(limits=1, user_api="blas")


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()  # Scans the loaded libraries, which outlasts a small search.
