"""Tasks on Dask workers, which need no shared disk: arguments go out and results come back."""

import shutil
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from sabatier.errors import InputError, SabatierError
from sabatier.execution.code import science_digest
from sabatier.execution.settings import ComputeSettings, SlurmSettings

try:
    from dask_jobqueue import SLURMCluster
    from distributed import Client, KilledWorker, as_completed
except ImportError as error:
    raise InputError(
        f"Running on a cluster needs the package {error.name}. "
        'Install Sabatier with its `dask` extra: pip install ".[dask]"'
    ) from error

_CONNECT_SECONDS = 10


@contextmanager
def connect(compute: ComputeSettings) -> Iterator[Client]:
    with ExitStack() as stack:
        target = compute.scheduler
        if compute.slurm:
            if not shutil.which("sbatch"):
                raise InputError(
                    "This machine has no `sbatch`. Run on the cluster's login node, "
                    "or remove the `slurm` setting to run here."
                )
            target = cluster = stack.enter_context(slurm_cluster(compute.slurm))
            cluster.scale(jobs=compute.slurm.workers)
        try:
            client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {target}. Start one with `dask scheduler`, "
                "or remove the `scheduler` setting to run on this machine."
            ) from error
        yield stack.enter_context(client)


def slurm_cluster(slurm: SlurmSettings) -> SLURMCluster:
    return SLURMCluster(
        job_name="sabatier",
        cores=1,
        processes=1,
        memory=slurm.memory,
        queue=slurm.queue,
        account=slurm.account,
        walltime=slurm.walltime,
        interface=slurm.interface,
        job_script_prologue=list(slurm.prologue),
        worker_extra_args=["--no-dashboard"],
        scheduler_options={"dashboard_address": "127.0.0.1:0"},
    )


def run_on_cluster(
    calls: Sequence[Callable[[], Any]], client: Client
) -> Generator[Any, None, None]:
    """Yield the calls' results as they finish. Dask reruns those of a worker that dies."""
    futures = [
        client.submit(partial(_with_same_code, call, science_digest()), pure=False)
        for call in calls
    ]
    try:
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
    except KilledWorker as error:
        raise SabatierError(
            "One task killed several workers, most often for lack of memory. "
            "Give the workers more and run again; finished tasks are kept."
        ) from error
    finally:
        client.cancel(futures)


def _with_same_code(call: Callable[[], Any], expected: str) -> Any:
    if science_digest() != expected:
        raise InputError(
            "A Dask worker has another version of Sabatier or of its numerical libraries. "
            "Install the same versions on every worker and restart them."
        )
    return call()
