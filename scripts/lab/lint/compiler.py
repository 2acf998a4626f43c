# SPDX-License-Identifier: GPL-2.0
"""Compiles some of a kernel's files, and caches the warnings. Nothing is linked."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lab.build import config, toolchain
from lab.build.kernel import KERNEL_SOURCE
from lab.build.tree import Tree
from lab.build.workspace import Workspace, open_workspace
from lab.host import downloads
from lab.host.cache import digest, digest_files
from lab.host.messages import LabError, say
from lab.host.process import CPUS, logged, output
from lab.host.text import read_lines, text_of, write_lines
from lab.lint.linter import Linter
from lab.tables.records import Kernel

# A dry run does not list these objects under their source's name. Each comes with the options
# that it needs. Only clang's CFI links proc.o.
UNLISTED = {"arch/arm/mm/proc.o": ["ARM"],
            "arch/arm64/kvm/hyp/nvhe/switch.nvhe.o": ["ARM64", "KVM"],
            "virt/kvm/kvm_main.o": ["KVM"]}


def stem(path: str) -> str:
    return path.partition(".")[0]


def sparse_program(lint: Linter) -> str:
    """The sparse of Debian 12 and 13 is too old for the newer bases."""
    def build(entry: Path) -> None:
        log, work = lint.cache.log("sparse"), entry / "work"
        downloads.download_upstream(lint.cache, work, "sparse", "0", ["sid"])
        say("Building sparse")
        logged(log, "unpacking sparse", "dpkg-source", "-x", *work.glob("*.dsc"), work / "source")
        logged(log, "building sparse", "make", "-C", work / "source", f"-j{CPUS}", "CC=gcc",
               "sparse")
        (work / "source/sparse").rename(entry / "sparse")
        shutil.rmtree(work)

    if not lint.series.is_default:
        return str(lint.cache.built("sparse", build) / "sparse")
    lint.need("sparse")
    return "sparse"


def objects_of(top: Path, source: str) -> list[str]:
    """Returns its own, and those of the files beside it that include it, as in kernel/sched/."""
    file = top / source
    include = re.compile(rb'^# *include "%b"' % re.escape(os.fsencode(file.name)), re.M)
    units = [file, *(one for one in file.parent.glob("*.c") if include.search(one.read_bytes()))]
    return [str(unit.relative_to(top).with_suffix(".o")) for unit in units]


@dataclass(frozen=True)
class Survey:
    built: list[list[str]]  # Pairs of an object and a source in it.
    warnings: list[list[str]]  # Pairs of an object and a warning.
    dropped: list[str]  # The wanted settings that Kconfig did not keep.


def pairs(lines: Sequence[str]) -> list[list[str]]:
    return [line.split(" ", 1) for line in lines]


class Compiler:
    """The level is plain, W=1, or sparse for both sparse and W=1."""

    def __init__(self, lint: Linter, kernel: Kernel, level: str) -> None:
        self.lint, self.kernel, self.level = lint, kernel, level
        self.options = config.wanted(kernel, lint.series.base)
        self.flags = [*kernel.make] if level == "plain" else [*kernel.make, "W=1"]
        toolchain.need(lint.cache, kernel.arch)
        self.inputs = [config.key(kernel, self.options), level, digest_files([Path(__file__)])]
        if kernel.make == toolchain.CLANG_MAKE:
            lint.need(*toolchain.CLANG_PACKAGES)
            self.inputs.append(output(toolchain.CLANG, "--version"))
        if level == "sparse":
            sparse = sparse_program(lint)
            self.inputs.append(output(sparse, "--version"))
            self.flags += ["C=1", f"CHECK={sparse}",
                           "CF=-fmax-warnings=unlimited -fmax-errors=unlimited"]

    def survey(self, tree: Tree, sources: Sequence[str], when: str = "") -> Survey:
        """Compiles those of the sources that the configuration builds."""
        def fill(entry: Path) -> None:
            say(f"Compiling the touched files of {what}")
            with self._prepared(tree, "plain" if self.level == "plain" else "patched") as workspace:
                kept = config.parse(read_lines(workspace.objects / ".config"))
                built = self._configured(workspace, kept, sources)
                objects = sorted({target for target, _ in built})
                write_lines(entry / "warnings", self._compile(workspace, objects, what))
            write_lines(entry / "built", map(" ".join, built))
            write_lines(entry / "dropped", config.dropped(self.options, kept))

        cache, what = self.lint.cache, f"{self.kernel.name} {when}".strip()
        name = f"lint-survey-{digest(self.inputs, tree.digest(KERNEL_SOURCE), *sources)}"
        entry = cache.once(name, lambda: cache.built(name, fill))
        return Survey(pairs(read_lines(entry / "built")), pairs(read_lines(entry / "warnings")),
                      read_lines(entry / "dropped"))

    def stock_warnings(self, objects: Sequence[str]) -> list[str]:
        def work() -> list[str]:
            say(f"Checking which warnings of {self.kernel.name} stock has too")
            with self._prepared(stock, "stock") as workspace:
                return self._compile(workspace, objects, f"{self.kernel.name} in stock")

        stock = self.lint.sources.stock
        lines = self.lint.remembered("stock", work, self.inputs, stock.digest(KERNEL_SOURCE),
                                     *objects)
        return [warning for _, warning in pairs(lines)]

    @contextlib.contextmanager
    def _prepared(self, tree: Tree, role: str) -> Iterator[Workspace]:
        kernel, cache = self.kernel, self.lint.cache
        log = cache.log(f"lint-{kernel.name}-{role}")
        name = f"lint-{kernel.objects or kernel.name}-{role}"
        with open_workspace(cache, name, tree) as workspace:
            config.configure(workspace, kernel, self.options, log)
            workspace.make(log, f"preparing {kernel.name}", kernel.arch, *self.flags, "prepare")
            yield workspace

    def _configured(self, workspace: Workspace, kept: config.Options,
                    sources: Sequence[str]) -> list[tuple[str, str]]:
        """Asked for an object by name, kbuild would build any. A dry run shows which it wants."""
        if not sources:
            return []
        candidates = [(target, source) for source in sources
                      for target in objects_of(workspace.path, source)]
        # A dry run lists only what is missing.
        for target, _ in candidates:
            (workspace.objects / target).unlink(missing_ok=True)
        plan = self.lint.new_directory() / "plan"
        workspace.try_make(plan, self.kernel.arch, *self.flags, "--dry-run", "--keep-going",
                           *sorted({f"{os.path.dirname(source)}/" for source in sources}))
        planned = set(re.findall(r" -c -o (\S+) ", text_of(read_lines(plan))))
        unlisted = [(target, f"{stem(target)}.c") for target, needs in UNLISTED.items()
                    if all(kept.get(f"CONFIG_{option}", "n") != "n" for option in needs)]
        return ([(target, source) for target, source in candidates if target in planned]
                + [(target, source) for target, source in unlisted if source in sources])

    def _compile(self, workspace: Workspace, objects: Sequence[str], what: str) -> list[str]:
        """Returns "OBJECT WARNING" for each warning."""
        if not objects:
            return []
        for target in objects:
            (workspace.objects / target).unlink(missing_ok=True)
        log = self.lint.cache.log(f"compile-{self.level}-{what.replace(' ', '-')}")
        earlier = len(read_lines(log))
        workspace.make(log, f"compiling {what}", self.kernel.arch, *self.flags,
                       "--output-sync=target", *objects)
        current, checked, warnings = "", set(), []
        for line in read_lines(log)[earlier:]:
            if line.startswith(("  CC ", "  AS ")):
                current = line.split()[-1]
            elif line.startswith("  CHECK "):
                checked.add(line.split()[-1].removeprefix("../"))
            elif re.search("([Ww]arning|error): ", line):
                warnings.append(f"{current} " + re.sub(r"^(\.\.?/)+", "", line))
        for source in (f"{stem(target)}.c" for target in objects if self.level == "sparse"):
            # kbuild goes on without a sparse that it finds too old.
            if (workspace.path / source).exists() and source not in checked:
                raise LabError(f"sparse did not check {source}", f"Log: {log}")
        return warnings
