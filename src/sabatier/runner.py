"""How the science hands out independent work, without knowing where it runs."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class Runner(Protocol):
    def map(
        self,
        work: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        label: str,
    ) -> list[Result]:
        """Return `work(shared, task)` for each task, in order.

        `work` is a module-level function whose result depends on its arguments alone. Its return
        annotation is a frozen dataclass, so that a finished task can be kept on disk.
        """


class InProcess:
    """Runs tasks one after another and keeps nothing."""

    def map(
        self,
        work: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        label: str,
    ) -> list[Result]:
        return [work(shared, task) for task in tasks]


IN_PROCESS = InProcess()
