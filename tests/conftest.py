import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"
TERPSI = str(Path(sys.executable).with_name("terpsi"))


def require(available, what):
    """Skip where something is missing, except in CI, which must have everything."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    require(SHARED.is_dir(), "the shared data")
    return SHARED


@pytest.fixture(autouse=True)
def own_profile(tmp_path_factory, monkeypatch):
    """No test reads or changes the user's profile. The cache of compiled code stays shared."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture
def terpsi(tmp_path):
    """Run the installed program in the test's folder, and check its exit."""

    def run(*arguments, succeeds=True):
        result = subprocess.run(
            [TERPSI, *map(str, arguments)],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == succeeds, result.stderr
        return result

    return run
