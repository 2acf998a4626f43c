# SPDX-License-Identifier: GPL-2.0
"""What every test on the host can use."""

import os

import pytest

import mock_bases
import mock_series
import real_series
from lab.host.process import clean_environment
from lab.lab import Lab

clean_environment()


@pytest.fixture(scope="session")
def lab():
    """The real lab, with the user's cache, on the base that scripts/test was given."""
    return Lab(os.environ.get("LAB_BASE", ""))


@pytest.fixture(scope="session")
def shared_mock(tmp_path_factory):
    directory = tmp_path_factory.mktemp("mock")
    with pytest.MonkeyPatch.context() as monkeypatch:
        mock_series.isolate_git(monkeypatch, directory)
        return mock_series.build(directory)


@pytest.fixture
def mock(shared_mock, tmp_path, monkeypatch):
    """The test's own mock project and unpatched tree, with none of the user's git settings."""
    mock_series.isolate_git(monkeypatch, tmp_path)
    return shared_mock.for_test(tmp_path)


@pytest.fixture(scope="module")
def real_tree(lab, tmp_path_factory):
    """The files that the real series touches. b4 and quilt find no settings of the user's."""
    work = tmp_path_factory.mktemp("real")
    with pytest.MonkeyPatch.context() as monkeypatch:
        mock_series.isolate_git(monkeypatch, work)
        for name in "HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME":
            monkeypatch.setenv(name, str(work))
        yield real_series.build(lab, work)


@pytest.fixture(scope="session")
def shared_bases(shared_mock, tmp_path_factory):
    directory = tmp_path_factory.mktemp("bases")
    with pytest.MonkeyPatch.context() as monkeypatch:
        mock_series.isolate_git(monkeypatch, directory)
        return mock_bases.build(shared_mock, directory)


@pytest.fixture
def bases(shared_bases, tmp_path, monkeypatch):
    """As mock, but with a second base and a variant, and with the series in the tree."""
    mock_series.isolate_git(monkeypatch, tmp_path)
    return shared_bases.for_test(tmp_path)
