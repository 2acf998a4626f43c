# SPDX-License-Identifier: GPL-2.0
"""Checks the touched files for warnings: in three kernels, in many others, and patch by patch."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from lab.build import toolchain
from lab.build.kernel import KERNEL_SOURCE
from lab.build.tree import Tree, with_patch
from lab.host.messages import LabError, listing
from lab.lint.compiler import Compiler, Survey, stem
from lab.lint.linter import Check, Linter
from lab.lint.warnings import new_warnings
from lab.tables.records import Kernel

# Between them, these must build every touched file.
KERNELS = "arm-debug", "arm64-debug", "x86-kvm"
# "make prepare" compiles these, and leaves no object.
PREPARED = {f"arch/{arch}/kernel/asm-offsets.c" for arch in ("arm", "arm64", "x86")}


def main_kernels(lint: Linter) -> list[Kernel]:
    return [lint.catalog.kernel(name) for name in KERNELS]


def paths_for(kernel: Kernel, paths: Iterable[str]) -> list[str]:
    """Returns those that a kernel of its architecture may be built from."""
    foreign = rf"tools/|arch/(?!{kernel.arch.name}/|Kconfig)"
    return [path for path in paths if re.match(KERNEL_SOURCE, path) and not re.match(foreign, path)]


def sources_among(tree: Tree, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path.endswith((".c", ".S"))
            and not path.startswith("tools/") and (tree.files / path).exists()]


def survey(compiler: Compiler, tree: Tree, paths: Iterable[str], when: str = "") -> Survey:
    return compiler.survey(tree, sources_among(tree, paths_for(compiler.kernel, paths)), when)


def series_survey(compiler: Compiler) -> Survey:
    return survey(compiler, compiler.lint.sources.patched, compiler.lint.touched)


def added_warnings(compiler: Compiler) -> Iterator[str]:
    """Only the objects that have warnings are compiled in stock too."""
    warnings, stock = series_survey(compiler).warnings, compiler.lint.sources.stock
    suspects = sorted({target for target, _ in warnings
                       if stock.has(f"{stem(target)}.c") or stock.has(f"{stem(target)}.S")})
    yield from new_warnings(compiler.stock_warnings(suspects) if suspects else [],
                            (warning for _, warning in warnings))


def never_built(sources: Iterable[str], surveys: Iterable[Survey]) -> Iterator[str]:
    built = PREPARED | {source for one in surveys for _, source in one.built}
    for source in sources:
        if source not in built:
            yield f"{source} is built by none of: {' '.join(KERNELS)}"


def checks(lint: Linter) -> Iterator[Check]:
    sources = sources_among(lint.sources.patched, lint.touched)
    compilers = [Compiler(lint, kernel, "sparse") for kernel in main_kernels(lint)]
    for compiler in compilers:
        yield f"no new sparse or W=1 warning in {compiler.kernel.name}", added_warnings(compiler)
    yield (f"those kernels build all {len(sources)} touched source files",
           never_built(sources, map(series_survey, compilers)))


def chosen(lint: Linter, kernels: Collection[Kernel]) -> list[Kernel]:
    matching = [kernel for kernel in kernels if fnmatchcase(kernel.name, lint.only)]
    if not matching:
        raise LabError(f"no kernel matches '{lint.only}'",
                       listing("Valid", (kernel.name for kernel in kernels)))
    return matching


def other_kernels(lint: Linter) -> Iterator[Kernel]:
    """Yields each configuration of configs.ini that the base can have, for gcc and for clang."""
    file, table = Path(__file__).with_name("configs.ini"), lint.catalog.kernels
    table.read([file])
    for name in [name for name in table.names if table.sections[name].file == file]:
        kernel, title = lint.catalog.kernel(name), name.removeprefix("lint-")
        arch = kernel.arch.name
        kconfig = (lint.sources.stock.source / "arch" / arch / "Kconfig").read_bytes()
        if "CONFIG_PREEMPT_RT=y" not in kernel.option or b"select ARCH_SUPPORTS_RT" in kconfig:
            # One workspace for each toolchain, so that the host's tools are built once.
            yield replace(kernel, name=f"{title}-gcc", objects=f"{arch}-gcc")
            yield replace(kernel, name=f"{title}-clang", objects=f"{arch}-clang",
                          make=toolchain.CLANG_MAKE, sparse=False)


def other_config(compiler: Compiler) -> Iterator[str]:
    yield from added_warnings(compiler)
    found = series_survey(compiler)
    if not found.built:
        yield "it builds none of the touched files"
    # A configuration proves nothing if Kconfig has turned it into another.
    yield from (f"Kconfig dropped {setting}" for setting in found.dropped)


def config_checks(lint: Linter) -> Iterator[Check]:
    for kernel in chosen(lint, list(other_kernels(lint))):
        compiler = Compiler(lint, kernel, "sparse" if kernel.sparse else "W=1")
        yield f"no new warning in {kernel.name}", other_config(compiler)


def prefixes(lint: Linter, compiler: Compiler) -> Iterator[str]:
    tree, touched, found = lint.sources.stock, set(), None
    for patch in lint.patches.values():
        tree, paths = with_patch(lint.cache, tree, patch), lint.series.paths([patch])
        touched.update(paths)
        if paths_for(compiler.kernel, paths):
            found = survey(compiler, tree, sorted(touched), f"after {patch.name}")
            yield from (f"after {patch.name}: {warning}" for _, warning in found.warnings)
    if not found or not found.built:
        yield "it builds none of the touched files"


def prefix_checks(lint: Linter) -> Iterator[Check]:
    for kernel in chosen(lint, main_kernels(lint)):
        yield (f"every prefix of the {len(lint.patches)} patches compiles in {kernel.name}",
               prefixes(lint, Compiler(lint, kernel, "plain")))
