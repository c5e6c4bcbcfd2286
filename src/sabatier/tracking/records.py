"""What is to be tracked, as plain values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class RunRecord:
    name: str
    """Unique among its siblings."""
    tags: Mapping[str, object] = field(default_factory=dict)
    params: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)
    series: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Metrics with a value for each step, from step 0."""
    write_artifacts: Callable[[Path], object] | None = None
    """Fills an empty folder. Called only if the run has yet to be logged."""


@dataclass(frozen=True)
class Family:
    """A step of a study: its parent run and the runs beneath it."""

    parent: RunRecord
    children: Sequence[RunRecord] = ()
