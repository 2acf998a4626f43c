# SPDX-License-Identifier: GPL-2.0
"""Each claim of a scenario fails a boot that does not meet it, and names the cause."""

from dataclasses import replace
from pathlib import Path

import pytest

from lab.boot.result import Boot
from lab.tables.records import ARCHES, Board, Kernel, Scenario
from lab.verdict.faults import all_faults

PLAIN = Scenario("a", Board("b", ARCHES["arm"]), Kernel("k", ARCHES["arm"]))
KERNEL_LOG = "Booting Linux", "# Totals", "a # b", "c  # d"
GUEST_LOG = "@cmdline a=b", "@exit 1 0", "@report Safe", "@tainted 4", "@notes 00c0de", "@end"
HEALTHY = Boot(Path(), KERNEL_LOG, GUEST_LOG, cmdline="a=b", build_id="c0de",
               config={"CONFIG_A": "y"})
FAILED_CASE = "# selftests: c: p", "# not ok 1 x", "not ok 1 selftests: c: p"
SKIPPED_CASE = "# selftests: c: p", "# ok 1 x # SKIP why", "ok 1 selftests: c: p"


def printing(*lines, **changes):
    return replace(HEALTHY, guest_log=GUEST_LOG + lines, **changes)


def logging(*lines):
    return replace(HEALTHY, kernel_log=KERNEL_LOG + lines)


def faults(boot=HEALTHY, other=HEALTHY, **claims):
    scenario = replace(PLAIN, **{key: value if key in ("report", "control") else (value,)
                                 for key, value in claims.items()})
    return "\n".join(all_faults(scenario, boot, lambda _: (PLAIN, other), float))


@pytest.mark.parametrize("claims", [
    {}, dict(run="true"), dict(report="Safe"), dict(config="CONFIG_A=y"), dict(config="CONFIG_B=n"),
    dict(log="^Boot[[:alpha:]]+ Linux  # why (see above"), dict(log_count="1 ^Booting\t# why"),
    dict(log="^# Totals"), dict(log="^a # b$"), dict(log="^c  # d$"), dict(no_log="^a # SKIP"),
    dict(no_log="^  # Subtest"), dict(no_log="# SKIP|left out"), dict(no_log="^a [#] c"),
    dict(no_log="a=b|Safe"),
    dict(boot=printing("[    1.000000] from dmesg"), log="^from dmesg"),
    dict(boot=logging("WARNING: x"), warn="^WARNING: x  # why"),
    dict(boot=printing(*FAILED_CASE), kselftest="c:p", fail="c:*"),
    dict(boot=printing(*SKIPPED_CASE), kselftest="c", skip="c:p:[xy]"),
    dict(boot=printing(*FAILED_CASE), other=printing(*FAILED_CASE), control="o"),
    dict(other=printing("@figure f n=1"), expect="o:f.n == 1"),
])
def test_passes(claims):
    assert faults(**claims) == ""


@pytest.mark.parametrize("cause, claims", [
    ("the kernel logged: WARNING: x", dict(boot=logging("WARNING: x"))),
    ("the kernel logged: BUG: y", dict(boot=logging("WARNING: x", "BUG: y"), warn="WARNING")),
    ("did not warn: WARNING", dict(warn="WARNING")),
    ("the kernel is tainted (512)", dict(boot=printing("@tainted 512"))),
    ("could not read the kernel's taints", dict(boot=printing("@tainted "))),
    ("has no build ID", dict(boot=replace(HEALTHY, build_id=""))),
    ("did not run the kernel that was built", dict(boot=printing("@notes 00"))),
    ("truncated the command line", dict(boot=printing("@cmdline a="))),
    ("the guest hung", dict(boot=replace(HEALTHY, guest_log=(), ending="timeout"))),
    ("the guest was silent", dict(boot=Boot(Path(), ending="timeout"))),
    ("before its job was done\nno RAM", dict(boot=Boot(Path(), qemu_log=["no RAM"]))),
    ("not built with CONFIG_A=n", dict(config="CONFIG_A=n")),
    ("not built with CONFIG_B=y", dict(config="CONFIG_B=y")),
    ("exit status 3 from: x", dict(boot=printing("@exit 1 3"), run="x")),
    ("the report is 'Safe', not 'Saf'", dict(report="Saf")),
    ("0 log lines, not 1, match: ^a # c", dict(log="^a # c")),
    ("1 log lines, not 0", dict(no_log="Booting Linux  # why")),
    ("put two spaces before a comment", dict(no_log="Booting Linux # why")),
    ("1 log lines, not 2", dict(log_count="2 ^Booting")),
    ("needs a count and a pattern", dict(log_count="^Booting")),
    ("bad pattern: (", dict(no_log="(")),
    ("c:q did not run", dict(boot=printing(*SKIPPED_CASE), kselftest="c:q")),
    ("kunit:s did not run", dict(kunit="s")),
    ("unexpected skip: c:p:x (why)", dict(boot=printing(*SKIPPED_CASE))),
    ("unexpected fail: c:p:x", dict(boot=printing(*FAILED_CASE))),
    ("expected a skip of c:*", dict(skip="c:*")),
    ("expected a fail of c:*", dict(fail="c:*")),
    ("only in o: fail\tc:p:x", dict(other=printing(*FAILED_CASE), control="o")),
    ("only here: fail\tc:p:x", dict(boot=printing(*FAILED_CASE), control="o")),
    ("o: the kernel logged", dict(other=logging("Oops"), expect="o:kunit.failed == 0")),
    ("o: two windows", dict(other=printing("@window w", "@window w"), control="o")),
    ("saw 1 windows, but the guest named 0", dict(boot=printing(plugin_output=["w1.n=1"]))),
    ("never began or never ended", dict(boot=printing(plugin_output=["total.unpaired_markers=1"]))),
    ("not true: f.n ~ 6", dict(boot=printing("@figure f n=5"), expect="f.n ~ 6")),
])
def test_fails(cause, claims):
    assert cause in faults(**claims)
