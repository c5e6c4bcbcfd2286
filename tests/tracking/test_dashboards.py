import signal
import subprocess
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

from tests.browser import browser  # noqa: F401
from tests.processes import is_gone, started, wait_until
from tests.workspaces import shares_workspace

PATIENCE_MS = 60_000


@shares_workspace
def test_both_dashboards_show_the_study_and_stop_cleanly(copied, browser):  # noqa: F811
    ports = ("--mlflow-port", 0, "--optuna-port", 0)
    with started("sabatier", "ui", *ports, cwd=copied, output=subprocess.PIPE) as ui:
        urls = {}
        while not (line := ui.stdout.readline()).startswith("Press Ctrl-C"):
            assert line, "`sabatier ui` ended"
            name, _, url = line.strip().partition(": ")
            urls[name] = url
        servers = ui.children(recursive=True)
        sockets = [each for server in servers for each in server.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

        page = browser.new_page(viewport={"width": 1600, "height": 1000})
        page.set_default_timeout(PATIENCE_MS)
        hosts = set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        compare_two_splits(page, urls["MLflow"])
        open_a_search(page, urls["Optuna"])
        page.close()
        assert hosts - {None} == {"127.0.0.1"}

        ui.send_signal(signal.SIGINT)
        assert ui.wait(30) == 0
        wait_until(lambda: all(is_gone(server.pid) for server in servers), seconds=10)


def compare_two_splits(page, url):
    page.goto(f"{url}/#/experiments/1/runs?searchFilter=tags.kind%3D%27split%27")
    page.locator(".ag-row", has_text="train").get_by_role("button").first.click()
    for model in ("logistic", "svm"):
        row = page.locator(".ag-row", has_text=f"{model} · resampled · split 005")
        row.locator(".ag-checkbox-input").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("Comparing 2 Runs").first).to_be_visible(timeout=PATIENCE_MS)
    expect(page.get_by_text("roc_auc").first).to_be_attached(timeout=PATIENCE_MS)


def open_a_search(page, url):
    page.goto(url)
    page.get_by_text("svm · ").first.click()
    expect(page.get_by_text("Best Trial").first).to_be_visible(timeout=PATIENCE_MS)
    expect(page.get_by_text("gamma").first).to_be_visible(timeout=PATIENCE_MS)
