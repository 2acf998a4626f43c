# SPDX-License-Identifier: GPL-2.0
"""Runs sparse, and gcc with the warnings of W=1, on our user-space C files."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from lab.build import plugin, toolchain
from lab.build.tools import SELFTESTS
from lab.host.cache import digest_files
from lab.host.process import output, run
from lab.host.text import lines_of, read_lines
from lab.lint.linter import Check, Linter, for_each
from lab.tables.records import ARCHES, Arch

SERVED = [ARCHES[name] for name in ("arm64", "arm", "x86")]
WARNINGS = ("-Wall -Wextra -Wmissing-prototypes -Wold-style-definition"
            " -Wno-unused-parameter -Wno-sign-compare -Wno-missing-field-initializers").split()
# The mock of a glue driver, which its test builds.
KERNEL_CODE = "scripts/tests/fixtures/stmmac-glue.c"
# The harness makes global functions for a fixture.
FIXTURE = re.compile(r"selftests/.*(symbol|prototype for) .\w*_(setup|teardown)\W")


def flags_for(lint: Linter, path: str) -> list[str]:
    flags = ["-std=gnu11", "-D_GNU_SOURCE="]
    if path.startswith("scripts/lab/plugin/"):
        return flags + plugin.include_options(lint.cache)
    if path.startswith(SELFTESTS):
        # So that "../kselftest.h" is found.
        return flags + [f"-I{lint.sources.stock.source / SELFTESTS}/kselftest"]
    return flags


@functools.cache
def sparse_for(arch: Arch) -> list[str]:
    """Returns the command, with the cross compiler's headers."""
    shown = run(f"{arch.cross}gcc", "-E", "-v", "-xc", "/dev/null").stderr
    folders = re.findall("^ (.*)", shown.partition("#include <")[2].partition("\nEnd")[0], re.M)
    # libc's htons() knows nothing of the kernel's __be16.
    return ["sparse", f"--arch={arch.name.replace('x86', 'x86_64')}", "-mhard-float",
            "-Wno-bitwise", "-nostdinc", *(word for one in folders for word in ("-isystem", one))]


def is_our_warning(top: Path, line: str) -> bool:
    """Only the headers of libc and of the kernel have absolute paths."""
    if not re.search("(warning|error): ", line) or line.startswith("/") or FIXTURE.search(line):
        return False
    if "plain integer as NULL" in line:
        path, number = line.split(":")[:2]
        return not re.search("PTHREAD_[A-Z]*_INITIALIZER", read_lines(top / path)[int(number) - 1])
    return True


def warnings(top: Path, path: str, flags: list[str]) -> list[str]:
    """Some programs are for one architecture, so this takes the first that compiles the file."""
    for arch in SERVED:
        gcc = run(f"{arch.cross}gcc", "-fsyntax-only", *WARNINGS, *flags, path, cwd=top)
        if gcc.returncode == 0:
            sparse = run(*sparse_for(arch), *flags, path, cwd=top)
            lines = lines_of(gcc.stderr + sparse.stdout + sparse.stderr)
            failure = [f"{path}: error: sparse failed"] if sparse.returncode else []
            return [line for line in lines if is_our_warning(top, line)] + failure
    return [f"{path} compiles for no architecture:", *lines_of(gcc.stderr)]


def checks(lint: Linter) -> Iterator[Check]:
    def check(path: str) -> list[str]:
        top = tops[path]
        return lint.remembered("userspace", lambda: warnings(top, path, flags_for(lint, path)),
                               versions, path, digest_files([top / path]))

    lint.need("sparse")
    toolchain.need(lint.cache, *SERVED)
    stock, patched = lint.sources.stock.source, lint.sources.patched.files
    tools = [path for path in lint.touched if re.fullmatch(r"tools/.*\.[ch]", path)
             and (patched / path).exists() and not (stock / path).exists()]
    # The guest's programs include headers of selftests/.
    ours = lint.files(".c", ".h")
    tops = dict.fromkeys(tools, patched) | dict.fromkeys(ours, lint.snapshot(ours))
    headers = [top / path for path, top in tops.items() if path.endswith(".h")]
    versions = [output("sparse", "--version"), *map(toolchain.compiler_version, SERVED),
                stock.name, digest_files([Path(__file__), *headers])]
    c_files = [path for path in tops if re.fullmatch(r"(tools|scripts)/.*\.c", path)
               and path != KERNEL_CODE]
    yield (f"sparse and gcc's warnings on {len(c_files)} user-space C files",
           for_each(check, c_files))
