# SPDX-License-Identifier: GPL-2.0
"""A whole source made of hard links, with the object directory right inside it.

kbuild then uses only relative paths, so ccache hits across workspaces. Each kernel has a
workspace of its own, so one build never waits for another.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lab import LAB
from lab.build import mirror
from lab.build.mirror import beside
from lab.build.tree import Tree
from lab.host.cache import Cache
from lab.host.process import CPUS, Word, failure, output, run_to_log
from lab.tables.records import Arch

OBJECTS = "lab-objects"


@dataclass(frozen=True)
class Workspace:
    cache: Cache
    path: Path
    tree: Tree
    lock: int

    @property
    def objects(self) -> Path:
        return self.path / OBJECTS

    def try_make(self, log: Path, arch: Arch, *arguments: Word,
                 progress: Callable[[], None] = lambda: None) -> int:
        """Runs kbuild, and returns its status."""
        self.objects.mkdir(exist_ok=True)
        beside(self.path, "busy").touch()
        # make holds the lock too, in case it outlives us.
        status = run_to_log(
            log, "make", "-C", self.path, f"O={OBJECTS}", f"-j{CPUS}", f"ARCH={arch.linux}",
            f"CROSS_COMPILE={arch.cross}", f"CC=ccache {arch.cross}gcc", "HOSTCC=ccache gcc",
            *arguments, env=kbuild_environment(self.cache), pass_fds=[self.lock], progress=progress)
        if status >= 0:
            beside(self.path, "busy").unlink()
        return status

    def make(self, log: Path, what: str, arch: Arch, *arguments: Word,
             progress: Callable[[], None] = lambda: None) -> None:
        if self.try_make(log, arch, *arguments, progress=progress):
            raise failure(what, log)


def kbuild_environment(cache: Cache) -> dict[str, Word]:
    """Fixes the time, the user and the host, and sets up ccache."""
    wrapper = cache.run_dir / ".bin/ccache"
    # A copy, because a checkout from a zip file has no execute permissions.
    cache.once(wrapper, lambda: output("install", "-D", LAB / "build/ccache", wrapper))
    return {
        "PATH": f"{wrapper.parent}:{os.environ['PATH']}", "GIT_CEILING_DIRECTORIES": cache.root,
        "KBUILD_BUILD_TIMESTAMP": "Thu Jan  1 00:00:00 UTC 1970", "KBUILD_BUILD_VERSION": "1",
        "KBUILD_BUILD_USER": "lab", "KBUILD_BUILD_HOST": "lab",
        "CCACHE_DIR": cache.entry("ccache"), "CCACHE_TEMPDIR": cache.run_dir / ".ccache",
        "CCACHE_BASEDIR": cache.root, "CCACHE_NOHASHDIR": "1",
        "CCACHE_MAXFILES": "0", "CCACHE_MAXSIZE": "10G",
        # Nothing edits a workspace while it builds, however new its files are.
        "CCACHE_SLOPPINESS": "include_file_mtime,include_file_ctime,locale",
    }


@contextlib.contextmanager
def open_workspace(cache: Cache, name: str, tree: Tree) -> Iterator[Workspace]:
    """Locks the workspace of that name, and makes its source equal to the tree."""
    source, files, patched = tree.source, tree.files, set(tree.patched)
    path = cache.entry(f"work/{source.name}") / name
    entry = f"work/{source.name}/{name}"

    def link_source(new: Path) -> None:
        mirror.forget(path)
        for suffix in "config-key", "busy":
            beside(path, suffix).unlink(missing_ok=True)
        output("cp", "-al", "--remove-destination", f"{source}/.", new)
        if beside(source, "manifest").exists():
            shutil.copy(beside(source, "manifest"), beside(path, "manifest"))

    with cache.lock(entry) as lock:
        with cache.lock(f"sources/{source.name}"):
            cache.locked_entry(entry, link_source)
            mirror.update(path, tree.manifest, lambda file: files if file in patched else source)
        busy = beside(path, "busy")
        if busy.exists():
            # A killed compiler can leave half an object, which make would take for whole.
            output("find", path / OBJECTS, "-type", "f", "-newer", busy, "-delete")
            beside(path, "config-key").unlink(missing_ok=True)
            busy.unlink()
        yield Workspace(cache, path, tree, lock)
