"""Where splits and trials run. None of this changes a result."""

from pydantic import Field, model_validator

from sabatier.settings import Settings


class SlurmSettings(Settings):
    workers: int = Field(ge=1, le=10_000)
    """Jobs to submit. Each is one worker on one core."""
    queue: str | None = None
    """The partition."""
    account: str | None = None
    """The account to charge."""
    memory: str = "4GB"
    """Memory for each job."""
    walltime: str = "02:00:00"
    """Time limit of each job."""
    prologue: tuple[str, ...] = ()
    """Shell lines to run before a worker starts, such as `module load python`."""
    interface: str | None = None
    """The network interface that joins the nodes, such as `ib0`."""


class ComputeSettings(Settings):
    jobs: int | None = Field(None, ge=1, le=1024)
    """Local worker processes. By default, one for each core."""
    scheduler: str | None = None
    """The address of a running Dask scheduler."""
    slurm: SlurmSettings | None = None
    """Start Dask workers as SLURM jobs."""

    @model_validator(mode="after")
    def _one_cluster(self) -> "ComputeSettings":
        if self.scheduler and self.slurm:
            raise ValueError("give `scheduler` or `slurm`, not both")
        return self
