# SPDX-License-Identifier: GPL-2.0
"""Runs scripts/debs on a small config."""

from lab import ROOT
from lab.build import config, toolchain
from lab.build.workspace import open_workspace
from lab.host.text import write_lines
from mock_series import succeeds


def build_debs(lab, kernel, work):
    """Takes the config of one of the lab's kernels. Returns the packages' directory and the log."""
    toolchain.need(lab.cache, kernel.arch)
    with open_workspace(lab.cache, "debs-config", lab.sources.patched) as workspace:
        options = config.configure(workspace, kernel, config.wanted(kernel, lab.base),
                                   lab.cache.log("debs-config"))
    write_lines(work / "config", config.as_lines(options))
    # A careful administrator's umask must not reach the packages.
    return work / "my debs", succeeds(
        "sh", "-c", 'umask 077 && exec bash "$@"', "", ROOT / "scripts/debs", "--base", lab.base,
        "--config", "config", "my debs", cwd=work)


def names(directory):
    return sorted(file.name.partition("_")[0] for file in directory.iterdir())
