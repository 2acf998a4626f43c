# SPDX-License-Identifier: GPL-2.0
"""What every test on the host can use."""

import os

import pytest

from lab.host.process import clean_environment
from lab.lab import Lab

clean_environment()


@pytest.fixture(scope="session")
def lab():
    """The real lab, with the user's cache, on the base that scripts/test was given."""
    return Lab(os.environ.get("LAB_BASE", ""))
