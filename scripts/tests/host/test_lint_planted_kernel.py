# SPDX-License-Identifier: GPL-2.0
# groups: slow
"""The parts of the lint that build tell a planted error from stock's warnings."""

import shutil

import pytest

from mock_lint import SELFTEST, planted_fixture

SOURCE, FOREIGN = "kernel/sys.c", "arch/riscv/kernel/time.c"
ARM_SOURCE, ARM_HEADER = "arch/arm/kernel/spectre.c", "arch/arm/include/asm/spectre.h"
PAGE = "Documentation/scheduler/sched-arch.rst"
BROKEN = "int *pointer = &planted;"

planted = planted_fixture(SOURCE, FOREIGN, ARM_SOURCE, ARM_HEADER, PAGE)


def append(planted, name, code):
    """Also moves every old warning down a line."""
    first, *rest = planted.tree.lines(name)
    planted.tree.write(name, "\n".join([first, "", *rest, code, ""]))
    planted.export()


def test_kernel_passes_the_warnings_that_stock_has(planted):
    append(planted, SOURCE, "")
    planted.passes("kernel")


@pytest.mark.parametrize("code, text", [
    ("static void *planted __used = 0;", "plain integer as NULL"),
    ("static const int planted = 1;", "-Wunused-const-variable"),
])
def test_kernel_finds_a_warning_on_all_three_architectures(planted, code, text):
    append(planted, SOURCE, code)
    planted.finds(text, "kernel", failures=3)


@pytest.mark.parametrize("part", ["kernel", "compile"])
def test_finds_a_file_that_no_kernel_builds(planted, part):
    append(planted, FOREIGN, "")
    planted.finds(f"{FOREIGN} is built by none", part)


def test_configs_finds_a_warning(planted):
    append(planted, SOURCE, "static const int planted = 1;")
    planted.finds("-Wunused-const-variable", "configs", "--only", "arm-allno-gcc")


def test_prefixes_finds_an_error(planted):
    append(planted, SOURCE, BROKEN)
    planted.finds("undeclared here", "prefixes", "--only", "arm-debug")


def test_docs_finds_a_warning(planted):
    append(planted, PAGE, "\n*planted")
    planted.finds("without end-string", "docs")


def test_compile_passes_a_sound_change(planted):
    append(planted, ARM_SOURCE, "")
    assert "build all 1 changed source files" in planted.passes("compile")


def test_compile_finds_a_broken_source(planted):
    append(planted, ARM_SOURCE, BROKEN)
    planted.finds("undeclared here", "compile", failures=2)


def test_compile_finds_a_header_that_breaks_a_committed_source(planted):
    append(planted, ARM_SOURCE, "")
    planted.commit()
    append(planted, ARM_HEADER, "#define spectre_v2_state 1")
    planted.finds("spectre.h", "compile", failures=2)


def test_compile_takes_everything_without_a_history(planted):
    planted.change(SELFTEST, "return 0", "return planted")
    planted.commit()
    shutil.rmtree(planted.project / ".git")
    planted.finds("undeclared", "compile", failures=3)
