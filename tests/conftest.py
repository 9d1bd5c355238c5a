import os
import signal
import sys

import hypothesis
import pytest
from processes import STATE_VARIABLE

import hashlife as hl

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.register_profile("long", max_examples=3000, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")

# Hundreds of tests start the command, which would otherwise compile itself each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A shell starts a background job with SIGINT ignored, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if sys.platform == "win32" and (marker := item.get_closest_marker("posix")):
        pytest.skip(*marker.args)


@pytest.fixture
def restore_limit():
    limit = hl.stats().memory_limit_bytes
    yield
    hl.set_memory_limit(limit)


@pytest.fixture
def restore_threads():
    yield
    hl.set_threads(None)


@pytest.fixture(autouse=True, scope="module")
def private_state(tmp_path_factory):
    """The explorer keeps unsaved edits for the user, and the tests must neither see nor add any."""
    os.environ[STATE_VARIABLE] = str(tmp_path_factory.mktemp("state"))
