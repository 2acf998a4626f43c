# SPDX-License-Identifier: GPL-2.0
# groups: slow
"""With the packages installed, an archive and a clone each run the main job without root."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from lab import ROOT
from lab.build.kernel import build_kernel
from mock_series import succeeds

NOBODY = "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--no-new-privs"


@pytest.fixture(scope="module")
def as_user(lab):
    """Runs a shell script in a new home, as nobody if this is root."""
    build_kernel(lab.sources, lab.catalog.kernel("arm"))
    drop = NOBODY if os.geteuid() == 0 else ()
    # pytest's own directories are closed to other users.
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(ROOT, Path(home, "origin"), ignore=shutil.ignore_patterns(".git"))
        # The compiler's objects alone, to save a second build.
        shutil.copytree(lab.cache.entry("ccache"), Path(home, ".cache/ibpb-lab/ccache"))
        if drop:
            succeeds("chown", "-R", "65534:65534", home)

        def as_user(script):
            return succeeds(*drop, "env", "-u", "LAB_CACHE", "-u", "XDG_CACHE_HOME", "bash", "-ec",
                            script, cwd=home, HOME=home, PATH="/usr/bin:/bin")

        as_user("[ $UID != 0 ]; cd origin; git init -q; git add -A;"
                "git -c user.name=Test -c user.email=test@example.org commit -q -m All")
        yield as_user


def test_an_archive(as_user):
    assert " passed, 0 failed" in as_user(
        "git -C origin archive --prefix='an archive/' HEAD | tar -x; 'an archive/scripts/run'")


def test_a_clone_which_stays_clean(as_user):
    assert " passed, 0 failed" in as_user("git clone -q origin clone; clone/scripts/run")
    assert as_user("git -C clone status --porcelain --ignored") == ""
