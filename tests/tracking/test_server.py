import subprocess

from sabatier.tracking.dashboards import ONLY_TRACKING
from sabatier.tracking.local_store import LocalStore
from tests.processes import free_port, kill_family, listens, run, started, wait_until
from tests.workspaces import contents, metric_count, runs_in, shares_workspace


@shares_workspace
def test_publish_catches_up_after_the_server_was_down(copied, finished, tmp_path):
    port, store = free_port(), LocalStore(tmp_path / "server")
    store.make_ready()
    command = ["mlflow", "server", "--backend-store-uri", store.uri, "--workers", 1]
    command += ["--host", "127.0.0.1", "--port", port, "--artifacts-destination", store.artifacts]
    address = {"MLFLOW_TRACKING_URI": f"http://user:secret@127.0.0.1:{port}"}

    with started(*command, cwd=tmp_path, **ONLY_TRACKING) as server:
        wait_until(lambda: listens(port))
        with started("sabatier", "publish", cwd=copied, output=subprocess.PIPE, **address) as first:
            wait_until(lambda: len(runs_in(store.database)) > 5)
            kill_family(server)
            message = first.communicate()[0]
    assert first.returncode == 2
    assert "will catch up" in message
    assert "secret" not in message
    assert contents(copied / "results") == contents(finished / "results")

    with started(*command, cwd=tmp_path, **ONLY_TRACKING):
        wait_until(lambda: listens(port))
        run("sabatier", "publish", cwd=copied, **address)
    assert runs_in(store.database) == runs_in(finished / "mlruns/mlflow.db")
    assert metric_count(store.database) == metric_count(finished / "mlruns/mlflow.db")
