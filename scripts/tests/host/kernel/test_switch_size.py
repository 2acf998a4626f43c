# SPDX-License-Identifier: GPL-2.0
"""The series adds little to the text of kernel/sched/, by bloat-o-meter."""
# groups: switch slow

import re
import sys
from dataclasses import replace

import pytest

from lab.build.kernel import QUIET_AND_FAST
from lab.host.process import output
from lab.tables.records import ARCHES
from objects import build_objects, variant

MOST_BYTES = 5120
SCHEDULER = [f"kernel/sched/{name}.o" for name in ("core", "fair", "build_policy", "build_utility")]


@pytest.mark.parametrize("arch", ["arm", "arm64", "x86"])
def test_the_scheduler_grows_little(lab, tmp_path, record_property, arch):
    cross = ARCHES[arch].cross
    for name in f"{arch}-stock", arch:
        # With the flags of the whole kernel, ccache compiles each file once for both.
        kernel = replace(variant(lab, name), make=(QUIET_AND_FAST,))
        objects = build_objects(lab, kernel, *SCHEDULER)
        output(f"{cross}ar", "rcS", tmp_path / name, *objects.glob("*.o"))
    report = output(sys.executable, lab.sources.stock.source / "scripts/bloat-o-meter", "-t",
                    "-p", cross, f"{arch}-stock", arch, cwd=tmp_path)
    before, after = map(int, re.search(r"Total: Before=(\d+), After=(\d+)", report).groups())
    record_property("note", f"{arch}: {after - before} bytes more than {before}")
    assert before and after - before <= MOST_BYTES
