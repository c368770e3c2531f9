import os

import pytest
from hypothesis import HealthCheck, settings

from yahtzee_oracle.cache import FOLDER_VARIABLE

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """A cache and a data folder for this run alone, which its workers and processes share."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(shared / "cache"))
        patch.setenv("XDG_DATA_HOME", str(base / "data"))
        yield
