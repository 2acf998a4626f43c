# SPDX-License-Identifier: GPL-2.0
"""The patched tree's kselftests and ibpbctl, built by the tree's own makefiles.

A stock kernel boots with the same ones: that is the negative control.
"""

import re
import shutil
import tempfile
from pathlib import Path

from lab import ROOT
from lab.build import toolchain
from lab.build.archive import cached_archive
from lab.build.rootfs import unpack_debs
from lab.build.source import Sources
from lab.build.workspace import open_workspace
from lab.host.cache import Cache
from lab.host.messages import LabError, say
from lab.host.process import CPUS, Word, logged, output
from lab.tables.records import Arch

SELFTESTS = "tools/testing/selftests"
OUR_COLLECTIONS = sorted(path.name for path in ROOT.glob("selftests/*") if path.is_dir())


def make(cache: Cache, arch: Arch, what: str, directory: Path, *arguments: Word) -> None:
    log = cache.log(f"{what}-{arch.name}")
    logged(log, f"building {what} for {arch.name}", "make", "-C", directory, f"-j{CPUS}",
           f"ARCH={arch.linux}", f"CROSS_COMPILE={arch.cross}", *arguments)
    toolchain.show_warnings(log)


def install_ibpbctl(sources: Sources, arch: Arch, program: Path) -> None:
    say(f"Building ibpbctl for {arch.name}")
    cache = sources.cache
    with (open_workspace(cache, f"tools-{arch.name}", sources.patched) as workspace,
          tempfile.TemporaryDirectory(dir=cache.run_dir) as objects):
        make(cache, arch, "ibpbctl", workspace.path / "tools/ibpbctl", f"O={objects}",
             "LDFLAGS=-static")
        program.parent.mkdir(exist_ok=True)
        output(f"{arch.cross}strip", "-o", program, f"{objects}/ibpbctl")


def libcap(cache: Cache, arch: Arch) -> Path:
    """Returns a directory with only the static library, so that the guest needs none."""
    def fill(entry: Path) -> None:
        unpack_debs(cache, entry / "work", arch, "libcap-dev")
        for file in entry / "work/usr/include/sys", *entry.glob("work/usr/lib/*/libcap.a"):
            file.rename(entry / file.name)
        shutil.rmtree(entry / "work")

    return cache.built(f"libcap-{arch.name}", fill)


def install_collection(sources: Sources, arch: Arch, name: str, destination: Path,
                       *settings: str) -> None:
    say(f"Building the {name} kselftests for {arch.name}")
    cache = sources.cache
    with (open_workspace(cache, f"tools-{arch.name}", sources.patched) as workspace,
          tempfile.TemporaryDirectory(dir=cache.run_dir) as objects):
        workspace.make(cache.log(f"headers-{arch.name}"), f"installing the {arch.name} headers",
                       arch, "headers")
        needs = ["ARM64_SUBTARGETS=signal abi"] if name == "arm64" else []
        if b"-lcap" in (workspace.path / SELFTESTS / name / "Makefile").read_bytes():
            needs = [f"USERCFLAGS=-I{libcap(cache, arch)}", f"USERLDFLAGS=-L{libcap(cache, arch)}"]
        make(cache, arch, name, workspace.path / SELFTESTS, f"O={objects}", f"TARGETS={name}",
             *needs, *settings, "SKIP_TARGETS=", "FORCE_TARGETS=1",
             f"KSFT_INSTALL_PATH={destination}",
             f"KHDR_INCLUDES=-isystem {workspace.objects}/usr/include", "install")
    # The guest's init joins the collections' lists.
    (destination / "kselftest-list.txt").rename(destination / f"{name.replace('/', '-')}.list")


def ibpbctl_archive(sources: Sources, arch: Arch) -> Path:
    inputs = sources.patched.digest("^tools/ibpbctl/|/uapi/")
    return cached_archive(sources.cache, f"ibpbctl-{arch.name}-{inputs}",
                          lambda root, _: install_ibpbctl(sources, arch, root / "bin/ibpbctl"))


def collection_archive(sources: Sources, arch: Arch, name: str) -> Path:
    if not sources.patched.has(f"{SELFTESTS}/{name}/Makefile"):
        raise LabError(f"the tree has no kselftest collection '{name}'")
    inputs = sources.patched.digest(rf"^{SELFTESTS}/({re.escape(name)}/|kselftest/|[^/]*\t)|/uapi/")
    return cached_archive(
        sources.cache, f"kselftest-{arch.name}-{name.replace('/', '-')}-{inputs}",
        lambda root, _: install_collection(sources, arch, name, root / "kselftest"))


def series_archives(sources: Sources, arch: Arch) -> list[Path]:
    """Returns ibpbctl and the series' collections, as far as the tree has them."""
    has = sources.patched.has
    archives = [ibpbctl_archive(sources, arch)] if has("tools/ibpbctl/Makefile") else []
    return archives + [collection_archive(sources, arch, name) for name in OUR_COLLECTIONS
                       if has(f"{SELFTESTS}/{name}/Makefile")]
