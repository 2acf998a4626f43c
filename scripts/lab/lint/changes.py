# SPDX-License-Identifier: GPL-2.0
"""Compiles the files of those patches that differ from the project's last commit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lab.build import toolchain, tools
from lab.build.tools import SELFTESTS
from lab.host.messages import say
from lab.host.process import output, run
from lab.host.text import read_lines, text_of
from lab.lint.compiler import Compiler, Survey
from lab.lint.kernel import main_kernels, never_built, paths_for, sources_among, survey
from lab.lint.linter import Check, Linter
from lab.lint.userspace import SERVED
from lab.tables.records import Arch, Kernel


def patches_by_code(directory: Path) -> dict[str, Path]:
    """Leaves out the message, and the numbers that change along with a neighbouring patch."""
    def code(patch: Path) -> str:
        diff = text_of(read_lines(patch)).partition("\ndiff --git ")[2]
        return re.sub(r"(?m)^index .*|^@@ [-+0-9, ]* @@", "", diff)

    return {code(patch): patch for pattern in ("*.patch", "variants/*/*.patch")
            for patch in directory.glob(pattern)}


def changed_patches(lint: Linter) -> list[Path]:
    """Includes the old version of each, and the dropped ones. Without a history, all are new."""
    directory, old = lint.series.directory.relative_to(lint.root), lint.new_directory()
    if (lint.root / ".git").exists():
        lint.need("git")
        if not run("git", "archive", "-o", old / "tar", "HEAD", directory,
                   cwd=lint.root).returncode:
            output("tar", "-xf", "tar", cwd=old)
    before, after = patches_by_code(old / directory), patches_by_code(lint.root / directory)
    return sorted((before | after)[code] for code in before.keys() ^ after.keys())


def only_sources(kernel: Kernel, changed: Sequence[str]) -> bool:
    return all(path.endswith((".c", ".S")) for path in paths_for(kernel, changed))


def kernel_survey(lint: Linter, kernel: Kernel, changed: Sequence[str]) -> Survey:
    """A header, a Makefile or a Kconfig file can break any of the series' sources."""
    if not only_sources(kernel, changed):
        changed = lint.touched
    return survey(Compiler(lint, kernel, "plain"), lint.sources.patched, changed)


def kernel_warnings(lint: Linter, kernel: Kernel, changed: Sequence[str]) -> Iterator[str]:
    found = kernel_survey(lint, kernel, changed)
    yield from (warning for _, warning in found.warnings)
    if not found.built and not only_sources(kernel, changed):
        yield "kbuild plans none of the series' objects: is a Makefile broken?"


def changed_programs(lint: Linter, changed: Iterable[str]) -> list[str]:
    """Returns the folders of tools and selftests that are built from the changed files."""
    folders = {match[0] for path in lint.touched
               if (match := re.match(f"tools/ibpbctl/|{SELFTESTS}/[^/]+/", path))}
    return [folder for folder in sorted(folders) if any(
        path.startswith(folder) or re.search(f"/uapi/|^{SELFTESTS}/[^/]*$", path)
        for path in changed)]


def build_programs(lint: Linter, arch: Arch, folders: Iterable[str]) -> Iterator[str]:
    """An error in the build is the only complaint: the part userspace looks for warnings."""
    toolchain.need(lint.cache, arch)
    for folder in folders:
        if folder.startswith(SELFTESTS):
            tools.collection_archive(lint.sources, arch, Path(folder).name)
        else:
            tools.ibpbctl_archive(lint.sources, arch)
    yield from ()


def checks(lint: Linter) -> Iterator[Check]:
    patches = changed_patches(lint)
    if not patches:
        yield f"nothing to compile: the code for {lint.series.base} is as in the last commit", []
        return
    for name in sorted({patch.parent.name for patch in patches if patch.match("variants/*/*")}):
        say(f"The variant {name} is compiled only on a source that needs it: give one with --tree")
    changed = lint.series.paths(patches)
    folders = changed_programs(lint, changed)
    kernels = [kernel for kernel in main_kernels(lint) if paths_for(kernel, changed)]
    sources = sources_among(lint.sources.patched, sorted(set(changed) & set(lint.touched)))
    if not (kernels or folders or sources):
        yield "nothing to compile: the changed patches touch no code", []
    for kernel in kernels:
        yield f"the changed files compile in {kernel.name}", kernel_warnings(lint, kernel, changed)
    if sources:
        yield f"those kernels build all {len(sources)} changed source files", never_built(
            sources, (kernel_survey(lint, kernel, changed) for kernel in kernels))
    for arch in SERVED if folders else []:
        names = " ".join(Path(folder).name for folder in folders)
        yield f"the changed programs build for {arch.name}: {names}", build_programs(
            lint, arch, folders)
