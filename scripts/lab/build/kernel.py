# SPDX-License-Identifier: GPL-2.0
"""Builds the kernels of scripts/lab/kernels/*.ini."""

import shutil
from pathlib import Path

from lab import LAB, ROOT
from lab.build import config, toolchain, tree
from lab.build.source import Sources
from lab.build.tree import Tree
from lab.build.workspace import open_workspace
from lab.host.cache import Cache
from lab.host.messages import say
from lab.host.text import read_lines
from lab.tables.records import Kernel

# A change to any other file needs no new kernel.
KERNEL_SOURCE = "^(?!Documentation/|MAINTAINERS|tools/(testing|ibpbctl)/)"
# Not tracking macros saves a seventh of the time, but causes false warnings. The lint
# looks for true ones in the series, and a user's tree keeps its own.
QUIET_AND_FAST = "KCFLAGS=-w -ftrack-macro-expansion=0"


def tree_of(sources: Sources, kernel: Kernel) -> Tree:
    result = sources.stock if kernel.stock else sources.patched
    if kernel.add:
        result = tree.with_series(sources.cache, result, sources.series,
                                  f"the kernel {kernel.name}", *kernel.add)
    if kernel.mutant:
        name = f"mutants/{kernel.mutant.removesuffix('.patch')}.patch"
        users = ROOT / "scripts" / name
        result = tree.with_patch(sources.cache, result, users if users.exists() else LAB / name)
    return result


def build_kernel(sources: Sources, kernel: Kernel) -> Path:
    """Returns a directory with its image, vmlinux, System.map, config and device trees."""
    def build() -> Path:
        cache, options = sources.cache, config.wanted(kernel, sources.series.base)
        toolchain.need(cache, kernel.arch)
        source = tree_of(sources, kernel)
        inputs = f"{config.key(kernel, options)}-{source.digest(KERNEL_SOURCE)}"
        built = cache.built(f"kernel-{kernel.arch.name}-{inputs}",
                            lambda entry: compile_kernel(cache, entry, kernel, source, options))
        warn_of_dropped(cache, kernel, options, config.parse(read_lines(built / "config")))
        return built

    return sources.cache.once((sources, kernel), build)


def warn_of_dropped(cache: Cache, kernel: Kernel, options: config.Options,
                    kept: config.Options) -> None:
    for setting in config.dropped(options, kept):
        warning = f"Warning: Kconfig dropped {setting} from the kernel {kernel.name}"
        cache.once(warning, lambda: say(warning))


def compile_kernel(cache: Cache, entry: Path, kernel: Kernel, source: Tree,
                   options: config.Options) -> None:
    arch, log = kernel.arch, cache.log(f"build-{kernel.name}-{source.source.name[-4:]}")
    flags = [QUIET_AND_FAST] if source.source.name.startswith("tarball-") else []

    # Before Linux 6.5, arm's device trees are not in a folder for each vendor.
    dtbs = [dtb if source.has(f"arch/{arch.name}/boot/dts/{Path(dtb).parent}") else Path(dtb).name
            for dtb in arch.dtbs]

    def progress() -> None:
        count = sum(line.startswith("  CC ") for line in read_lines(log))
        say(f"Building the kernel {kernel.name}: {count} files so far")

    say(f"Building the kernel {kernel.name}; log: {log}")
    with open_workspace(cache, kernel.objects or kernel.name, source) as workspace:
        warn_of_dropped(cache, kernel, options, config.configure(workspace, kernel, options, log))
        workspace.make(log, f"building the kernel {kernel.name}", arch, *kernel.make, *flags,
                       arch.image, *dtbs, progress=progress)
        boot = workspace.objects / "arch" / arch.name / "boot"
        shutil.copy(boot / arch.image, entry / "image")
        shutil.copy(workspace.objects / ".config", entry / "config")
        for file in [workspace.objects / "vmlinux", workspace.objects / "System.map",
                     *(boot / "dts" / dtb for dtb in dtbs)]:
            shutil.copy(file, entry)
    toolchain.show_warnings(log)
