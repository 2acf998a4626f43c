# SPDX-License-Identifier: GPL-2.0
"""A vendor's glue module that uses the wrappers of hwif.h links, as it does on stock."""
# groups: stmmac ci

import re
import shutil
import tempfile
from pathlib import Path

import pytest

from lab.host.messages import LabError
from lab.host.text import write_lines
from lab.tables.catalog import TESTS
from objects import variant, workspace_with

DRIVER = "drivers/net/ethernet/stmicro/stmmac"


@pytest.fixture(scope="module")
def kernel(lab):
    return variant(lab, "arm64", "MODULES=y")


@pytest.fixture(scope="module")
def workspace(lab, kernel):
    with workspace_with(lab, kernel, lab.sources.patched, "modules_prepare") as workspace:
        yield workspace


@pytest.fixture(scope="module")
def build_glue(lab, kernel, workspace):
    """modpost knows no exported symbol here, so it refuses a module that needs any."""
    def build(flags=""):
        # In the cache, because kbuild can take its path, whatever TMPDIR is.
        module = Path(tempfile.mkdtemp(prefix="glue.", dir=lab.cache.run_dir))
        shutil.copy(TESTS / "fixtures/stmmac-glue.c", module / "glue.c")
        write_lines(module / "Kbuild", [
            "obj-m := glue.o",
            f"ccflags-y := -I $(srctree)/{DRIVER} {flags}"])
        workspace.make(module / "log", "building the glue", kernel.arch, f"M={module}", "modules")
        return module / "glue.ko"

    return build


def test_glue_that_calls_each_per_packet_wrapper_links(build_glue):
    assert build_glue().stat().st_size


def test_with_the_drivers_private_header_it_does_not(build_glue):
    with pytest.raises(LabError, match="undefined!"):
        build_glue("-DWITH_PRIVATE_HEADER")


def test_the_direct_calls_compile_with_the_mode_of_later_kernels(lab, kernel, workspace):
    module = Path(tempfile.mkdtemp(prefix="backport.", dir=lab.cache.run_dir))
    for file in *workspace.path.glob(f"{DRIVER}/*.h"), workspace.path / DRIVER / "norm_desc.c":
        text = file.read_text()
        if file.name != "stmmac_direct.h":
            text = re.sub(r"((?:prepare|release)_tx_desc\)?\([^)]*)int mode", r"\1u8 mode", text)
        (module / file.name).write_text(text)
    assert re.search(r"release_tx_desc\)\(.*, u8 ", (module / "hwif.h").read_text())
    write_lines(module / "Kbuild", ["obj-m := norm_desc.o"])
    workspace.make(module / "log", "compiling", kernel.arch, f"M={module}", "norm_desc.o")
