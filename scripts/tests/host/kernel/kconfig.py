# SPDX-License-Identifier: GPL-2.0
"""Runs the real Kconfig files of a tree, with the kernel's dummy tools in place of compilers."""

import contextlib
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lab.build import config, toolchain
from lab.build.workspace import Workspace, open_workspace
from lab.host.process import output
from lab.host.text import read_lines, write_lines
from lab.tables.records import ARCHES


@dataclass(frozen=True)
class Kconfig:
    workspace: Workspace

    def conf(self, arch, file, option):
        source = self.workspace.path
        tools = {name.upper(): source / "scripts/dummy-tools" / name
                 for name in ("ld", "nm", "objcopy", "pahole")}
        output("scripts/kconfig/conf", "-s", option, "Kconfig", cwd=self.workspace.objects, env={
            "srctree": source, "ARCH": arch, "SRCARCH": arch, "KERNELVERSION": "lab",
            "KCONFIG_CONFIG": file, "KCONFIG_ALLCONFIG": file,
            "CC": source / "scripts/dummy-tools/gcc", **tools,
            "RUSTC": "false", "BINDGEN": "false", "HOSTCC": "false"})

    def make(self, arch, way, lines):
        """Returns the options that result. savedefconfig saves them and reads them back."""
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "config")
            write_lines(file, lines)
            if way == "savedefconfig":
                self.conf(arch, file, f"--savedefconfig={file}.saved")
                self.conf(arch, file, f"--defconfig={file}.saved")
            else:
                self.conf(arch, file, f"--{way}")
            return config.parse(read_lines(file))


@contextlib.contextmanager
def open_kconfig(lab, name, tree):
    toolchain.need(lab.cache, ARCHES["x86"])
    with open_workspace(lab.cache, name, tree) as workspace:
        workspace.make(lab.cache.log(name), "building Kconfig", ARCHES["x86"], "defconfig")
        yield Kconfig(workspace)


def options_of(series):
    """CPU_MITIGATIONS is among them: on arm it gains a prompt, and sets only two defaults."""
    return {f"CONFIG_{line.split()[1]}" for patch in series.patches()
            for line in read_lines(patch) if line.startswith("+config ")}


def changed_values(stock, patched, ours, defconfig):
    """Lists each of stock's options that the series changes, by each way of configuring."""
    arch, lines = defconfig.parts[-3], defconfig.read_text().splitlines()
    changes = []
    for way in "olddefconfig", "savedefconfig", "allnoconfig":
        if way != "savedefconfig":  # Saving must keep what stock's olddefconfig gives.
            before = stock.make(arch, way, lines)
        after = patched.make(arch, way, lines)
        changes += [f"{defconfig.name}, {way}: {name} goes from {old} to {new}"
                    for name in sorted({*before, *after} - ours)
                    if (old := before.get(name, "n")) != (new := after.get(name, "n"))]
    return changes
