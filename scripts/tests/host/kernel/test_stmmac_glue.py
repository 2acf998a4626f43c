# SPDX-License-Identifier: GPL-2.0
"""A vendor's glue module that uses the wrappers of hwif.h links, as it does on stock."""
# groups: stmmac ci

import shutil
import tempfile
from pathlib import Path

import pytest

from lab.host.messages import LabError
from lab.host.text import write_lines
from lab.tables.catalog import TESTS
from objects import variant, workspace_with


@pytest.fixture(scope="module")
def build_glue(lab):
    """modpost knows no exported symbol here, so it refuses a module that needs any."""
    def build(flags=""):
        # In the cache, because kbuild can take its path, whatever TMPDIR is.
        module = Path(tempfile.mkdtemp(prefix="glue.", dir=lab.cache.run_dir))
        shutil.copy(TESTS / "fixtures/stmmac-glue.c", module / "glue.c")
        write_lines(module / "Kbuild", [
            "obj-m := glue.o",
            f"ccflags-y := -I $(srctree)/drivers/net/ethernet/stmicro/stmmac {flags}"])
        workspace.make(module / "log", "building the glue", kernel.arch, f"M={module}", "modules")
        return module / "glue.ko"

    kernel = variant(lab, "arm64", "MODULES=y")
    with workspace_with(lab, kernel, lab.sources.patched, "modules_prepare") as workspace:
        yield build


def test_glue_that_calls_each_per_packet_wrapper_links(build_glue):
    assert build_glue().stat().st_size


def test_with_the_drivers_private_header_it_does_not(build_glue):
    with pytest.raises(LabError, match="undefined!"):
        build_glue("-DWITH_PRIVATE_HEADER")
