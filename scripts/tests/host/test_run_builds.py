# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""From a user's tree or tarball to a kernel, on a small tree that builds in a moment."""

import os
import shutil
from dataclasses import replace

import pytest

from lab.build import series
from lab.build.kernel import build_kernel
from lab.build.source import Sources
from lab.host import packages
from lab.host.cache import Cache
from lab.host.jobs import side_by_side
from lab.host.messages import LabError, Stopped
from lab.tables.catalog import TESTS
from lab.tables.records import ARCHES, Kernel
from mock_series import snapshot, succeeds, write_program

KERNEL = Kernel("mock", ARCHES["arm"])


@pytest.fixture
def build(mock, tmp_path_factory):
    """Each call stands for a new command on the same cache, and returns the kernel's image."""
    def build(tree=mock.tree.path, as_is=False, base="", **settings):
        sources = Sources(Cache(cache), series.select(base, tree, mock.project.path), tree, as_is)
        sources.check()
        image = build_kernel(sources, replace(KERNEL, **settings)) / "image"
        return " ".join(image.read_text().split())

    cache = build.cache = tmp_path_factory.mktemp("cache")
    shutil.copy(TESTS / "fixtures/kernel.mk", mock.tree)
    mock.tree.shell("echo include kernel.mk >>Makefile")
    write_program(mock.tree / "scripts/kconfig/merge_config.sh", 'cat "$3" >>"$2"')
    mock.tree.commit("Add a build")
    return build


def tarball_of(mock):
    succeeds("tar", "-czf", mock.work / "a b.tar.gz", "-C", mock.work, mock.tree.path.name)
    return mock.work / "a b.tar.gz"


def test_a_tree_is_only_read(build, mock):
    before = snapshot(mock.tree)
    assert [build(), build(stock=True), build(stock=True, add=("net",))] == ["10 ten", "10", "10"]
    assert snapshot(mock.tree) == before


def test_nothing_is_built_twice(build, monkeypatch):
    build()
    monkeypatch.setenv("DISTURB", "false")
    shutil.rmtree(build.cache / "work")
    assert build() == "10 ten"


def test_options_leave_no_trace_in_the_next_build(build):
    assert [build(option=("CONFIG_MOCK=y",)), build()] == ["10 ten CONFIG_MOCK=y", "10 ten"]


def test_a_dropped_option_is_named_for_a_cached_kernel_too(build, capsys):
    for _ in range(2):
        build(option=("CONFIG_UNKNOWN=y",))
        assert capsys.readouterr().err.count("Kconfig dropped CONFIG_UNKNOWN=y") == 1


def test_overlapping_builds_each_get_their_own_kernel(build, monkeypatch):
    monkeypatch.setenv("DISTURB", "sleep 0.3")
    options = ["CONFIG_MOCK=1", "CONFIG_MOCK=2"]
    images = side_by_side(2, lambda option: build(option=(option,)), options)
    assert images == [f"10 ten {option}" for option in options]


@pytest.mark.parametrize("disturbance, error, message", [
    ("echo error: it broke; false", LabError, "mock failed(.|\n)*error: it broke(.|\n)*Log: "),
    ("sleep 0.1; touch $@; kill -INT $$PPID; sleep 1; exit", Stopped, None),
    ("sleep 0.1; touch $@; kill -KILL $$PPID; exit", LabError, None),
], ids=["error", "SIGINT", "SIGKILL"])
def test_a_broken_build_poisons_nothing(build, monkeypatch, disturbance, error, message):
    monkeypatch.setenv("DISTURB", disturbance)
    with pytest.raises(error, match=message):
        build()
    monkeypatch.delenv("DISTURB")
    assert build() == "10 ten"


def test_a_tree_as_it_stands_is_followed_through_edits_and_removals(build, mock):
    for old, new in ("10", "edited"), ("edited", "again!"):
        mock.tree.replace("kernel/core.c", old, new)
        assert build(as_is=True) == new
    shutil.rmtree(mock.tree / "drivers")
    build(as_is=True)
    assert not list(build.cache.rglob("net.c"))


def test_a_tarball_serves_but_half_of_one_does_not(build, mock):
    tarball = tarball_of(mock)
    assert build(tarball) == "10 ten"
    os.truncate(tarball, 1000)
    with pytest.raises(LabError, match="cannot unpack"):
        build(tarball)


@pytest.mark.parametrize("script, message", [
    ("echo edit >>README", "uncommitted changes(.|\n)*add --no-apply"),
    ("sed -i s/12/11/ Makefile", "is Linux 6.11"),
    ("rm Makefile", "is not a Linux tree"),
    ("mkdir .git/rebase-apply; touch .git/rebase-apply/applying", "middle of a git am"),
    ('"$APPLY" .', "already"),
    ("sed -i s/^20$/other/ drivers/net.c; git commit -qam other", "0004-net-spell-twenty"),
    ('rm -r "$PWD"', "cannot read"),
])
def test_a_tree_that_will_not_do_is_refused(build, mock, script, message):
    mock.tree.shell(script, APPLY=mock.script("apply"))
    with pytest.raises(LabError, match=message):
        build()


def test_a_tree_that_git_refuses_is_not_taken_for_clean(build, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(LabError, match="git refuses it\n.*dubious ownership"):
        build()


def test_the_base_follows_the_tree(build, mock):
    mock.project.shell("mkdir patches/9.1; cp patches/{series,*.patch} patches/9.1;"
                       "sed -i 's/^+10 ten/+10 newer/' patches/9.1/0001*")
    mock.tree.shell("sed -i '1s/6/9/; 2s/12/1/' Makefile; git commit -qam 'Linux 9.1'")
    tarball = tarball_of(mock)
    assert build() == build(tarball, base="9.1") == "10 newer"
    for arguments, message in ((dict(tree=tarball), "Give --base 9.1"),
                               (dict(base="6.12"), "is Linux 9.1, but the base is 6.12"),
                               (dict(base="9"), "unknown base '9'\n  Valid: 6.12 9.1")):
        with pytest.raises(LabError, match=message):
            build(**arguments)


def test_only_missing_packages_are_installed_and_only_by_root(tmp_path, monkeypatch):
    cache, calls = Cache(tmp_path / "cache"), tmp_path / "calls"
    write_program(tmp_path / "apt-get", f'echo "$*" >>{calls}')
    write_program(tmp_path / "sudo", "exit 1")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(LabError, match="apt-get install --no-install-recommends no-such-package$"):
        packages.need(cache, "bash", "no-such-package")
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    packages.need(cache, "bash", "no-such-package")
    assert calls.read_text().endswith("install -y --no-install-recommends no-such-package\n")
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(LabError, match="no apt here.*\n  bash"):
        packages.need(cache, "bash")
