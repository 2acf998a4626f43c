# SPDX-License-Identifier: GPL-2.0
"""Compiles single objects of a kernel, with other options or another compiler."""

import contextlib
import shutil
from dataclasses import replace

from lab.build import config, toolchain
from lab.build.kernel import KERNEL_SOURCE, build_kernel, tree_of
from lab.build.workspace import open_workspace
from lab.host import packages
from lab.host.cache import digest
from lab.host.process import output
from lab.host.text import read_lines


def lines(settings):
    """Turns "SMP=y NET=n" into the lines of a config."""
    return tuple(f"CONFIG_{setting}" for setting in settings.split())


def unmet(settings, options):
    return config.dropped(config.parse(lines(settings)), options)


def config_of(objects):
    return config.parse(read_lines(objects / "config"))


def symbols(arch, *files):
    """Returns nm's letter and name of each, such as "T schedule"."""
    listing = output(f"{arch.cross}nm", "-A", *files)
    return {" ".join(line.split()[-2:]) for line in listing.splitlines()}


def vmlinux(lab, name):
    return build_kernel(lab.sources, lab.catalog.kernel(name)) / "vmlinux"


def variant(lab, name, settings="", compiler="gcc"):
    """Returns that kernel with these settings added, and installs its compiler."""
    kernel = lab.catalog.kernel(name)
    toolchain.need(lab.cache, kernel.arch)
    if compiler == "clang":
        packages.need(lab.cache, *toolchain.CLANG_PACKAGES)
        kernel = replace(kernel, make=kernel.make + toolchain.CLANG_MAKE)
    return replace(kernel, option=kernel.option + lines(settings),
                   objects=f"objects-{name}-{compiler}")


@contextlib.contextmanager
def workspace_with(lab, kernel, tree, *targets):
    """Yields the kernel's workspace, locked, with these targets made."""
    log = lab.cache.log(kernel.objects)
    with open_workspace(lab.cache, kernel.objects, tree) as workspace:
        config.configure(workspace, kernel, config.wanted(kernel, lab.base), log)
        workspace.make(log, f"making {' '.join(targets)}", kernel.arch, *kernel.make, *targets)
        yield workspace


def build_objects(lab, kernel, *targets, tree=None):
    """Returns a directory that holds these objects by their base names, and their config."""
    def fill(entry):
        with workspace_with(lab, kernel, tree, *targets) as workspace:
            shutil.copy(workspace.objects / ".config", entry / "config")
            for target in targets:
                shutil.copy(workspace.objects / target, entry)

    tree = tree or tree_of(lab.sources, kernel)
    clang = output(toolchain.CLANG, "--version") if kernel.objects.endswith("-clang") else ""
    inputs = digest(config.key(kernel, config.wanted(kernel, lab.base)), clang, targets,
                    tree.digest(KERNEL_SOURCE))
    return lab.cache.built(f"objects-{kernel.name}-{inputs}", fill)
