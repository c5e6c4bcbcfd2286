import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.workspaces"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    """The folder of public tables, for the tests on the papers' data."""
    folder = os.environ.get("SABATIER_DATA_MIRROR")
    if not folder:
        pytest.skip("SABATIER_DATA_MIRROR is not set")
    return Path(folder).resolve()
