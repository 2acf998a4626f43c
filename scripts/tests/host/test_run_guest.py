# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""scripts/run and scripts/test as their users call them, on real kernels."""

import os
import re
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

from lab import ROOT
from lab.boot import watch
from lab.build import toolchain
from lab.tables.records import ARCHES, Scenario
from mock_series import fails, succeeds

RUN, TEST = ROOT / "scripts/run", ROOT / "scripts/test"
TOTALS = ["^Tests +[1-9][0-9]+ passed, 0 failed, 10 skipped$", " 4 skipped: needs to create a VM",
          " 3 skipped: needs file capabilities", " 3 skipped: needs user namespaces"]
MODES = [r"^ibpb=domains +0\.00 +1\.00 .*; IBPB: conditional \(domains\)",
         r"^ibpb=cond +0\.00 +0\.00 .*; IBPB: conditional(;|$)",
         r"^nospectre_v2 +0\.00 +0\.00 +Vulnerable"]


@pytest.mark.parametrize("arguments, patterns", [
    ("", ["^CPU +Cortex-A17$", *MODES, *TOTALS,
          r"^\(default\) +1\.00 +1\.00 +Mitigation: Branch predictor hardening$"]),
    ("--board x86", [r"^\(default\) +0\.00 +0\.00 ", r"^ibpb=always +1\.00 +1\.00 ", *MODES]),
    ("--board cortex-a72-tfa --cmdline ibpb=domains", [
        "^CPU +Cortex-A72, Trusted Firmware-A$", "^Command line +ibpb=domains$", *TOTALS,
        r"^spectre_v2 .*; IBPB: conditional \(domains\)$", r"^Barriers +0\.00 per context switch",
        r"^ +1\.00 between two users"]),
], ids=["default", "x86", "one-boot"])
def test_the_closing_table(arguments, patterns):
    printed = succeeds(RUN, *arguments.split())
    assert [pattern for pattern in patterns if not re.search(pattern, printed, re.M)] == [], printed


def test_a_failed_kselftest_fails_the_run():
    assert "unexpected fail: ibpb:report_test" in fails(
        RUN, "--board", "cortex-a8", "--kernel", "arm-stock")


def test_a_value_that_the_kernel_rejects_fails_and_one_that_it_ignores_is_shown():
    printed = fails(RUN, "--cmdline", "ibpb=conditional a=b", "--run", "true")
    assert re.search('rejected an argument: .*unknown value "conditional"', printed)
    assert re.search('Kernel warning .*"a=b"', printed)


@pytest.mark.parametrize("board", [
    "cortex-a8", "cortex-a9", "cortex-a17", "orangepi-pc", "cortex-a72-tfa", "x86"])
def test_text_passes_whole_through_each_kind_of_port(board):
    text = "a.b=\"c, d\" e.f='g' h.i=$(j),,`k`\\n"
    printed = succeeds(RUN, "--board", board, "--cmdline", text, "--run",
                       "sed 's/^/got /' /proc/cmdline; dmesg | grep 'Linux version'")
    assert re.search(rf"^got .* {re.escape(text)}\n\[ .*Linux version", printed, re.M)


def test_the_shell_keeps_early_input_and_ends_with_it():
    assert "answer 42" in succeeds("timeout", "900", RUN, "--shell", feed="echo answer $((6*7))\n")


def test_a_users_own_programs_run_in_the_guest(lab, tmp_path):
    toolchain.need(lab.cache, ARCHES["arm"])
    (tmp_path / "my tools").mkdir()
    (tmp_path / "my tools/wrapper").write_text("#!/bin/sh\nmine && echo and a script\n")
    (tmp_path / "my tools/wrapper").chmod(0o755)
    succeeds(f"{ARCHES['arm'].cross}gcc", "-xc", "-o", tmp_path / "my tools/mine", "-",
             feed='#include <stdio.h>\nint main(void) { puts("a program"); }')
    printed = succeeds(RUN, "--add", tmp_path / "my tools", "--run", "wrapper")
    assert "a program\nand a script\n" in printed


def test_a_board_without_a_second_port_still_boots(lab):
    board = replace(lab.catalog.board("cortex-a17"), port="")
    scenario = Scenario("one-port", board, lab.catalog.kernel("arm"), run=("echo answer 42",))
    assert lab.faults(scenario) == [] and "answer 42" in lab.boot(scenario).guest_log


def test_a_guest_that_is_done_waits_for_a_late_host(lab, monkeypatch):
    """With icount an idle guest's clock leaps, and a day passes before a busy host looks again."""
    monkeypatch.setattr(watch, "POLL_SECONDS", 12)
    assert lab.faults(Scenario("idle", lab.catalog.board("cortex-a72-tfa"),
                               lab.catalog.kernel("arm64"), icount=True,
                               run=("mount -o remount,ro /",))) == []


@pytest.mark.parametrize("lines, causes", [
    ("run = sleep 1000\ntimeout = 4\ncmdline = earlycon", ["the guest hung"]),
    ("qemu = -S\ntimeout = 1", ["the guest was silent"]),
    ("qemu = -no-such-option", ["stopped before its job was done", "invalid option"]),
    # The kernel answers this value with WARN_ON(1), and boots on.
    ("cmdline = rcutree.rcu_fanout_leaf=1", ["logged: WARNING:", "the kernel is tainted"]),
    # Nothing answers at this address, and the bus driver reads the device's ID.
    ("cmdline = earlycon\ndtb-edit = -t x /pl031@9010000 reg 0 b000000 0 1000",
     ["logged: Internal error:"]),
    ("run = reboot -f", ["stopped before its job was done"]),
    (f"cmdline = a.b={'0' * 1100}", ["truncated the command line"]),
    ("kselftest = ibpb:report_test\ncontrol = stock-a8", ["only in stock-a8: fail"]),
    ("run = mount --bind /dev/null /sys/kernel/notes; exit 3\nkselftest = ibpb:no_test",
     ["exit status 3 from", "did not run the kernel", "ibpb:no_test did not run"]),
], ids="hang silence qemu warn oops reboot cmdline control claims".split())
def test_a_guest_that_goes_wrong_fails_with_its_cause_and_its_log(tmp_path, lines, causes):
    (tmp_path / "planted.ini").write_text(
        f"[planted-one]\nboard = cortex-a17\nkernel = arm-stock\nplugin = none\n{lines}\n")
    printed = fails(TEST, "--scenarios", tmp_path / "planted.ini", "planted-one")
    assert [cause for cause in causes if cause not in printed] == [], printed
    assert Path(re.search("Log: (.*console.log)", printed)[1]).is_file()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_qemu_and_blames_no_test(tmp_path, number):
    def qemus():
        return subprocess.run(["pgrep", "-f", f"name {tmp_path}"], capture_output=True).stdout

    (tmp_path / "idle.ini").write_text(f"[waits]\nboard = cortex-a17\nqemu = -S -name {tmp_path}")
    command = subprocess.Popen(
        ["env", "--default-signal=INT", TEST, "--scenarios", tmp_path / "idle.ini", "waits"],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    while not qemus() and command.poll() is None:
        time.sleep(0.2)
    os.kill(command.pid, number)
    printed = command.communicate()[0]
    assert command.returncode == 130 and "interrupted" in printed and "FAIL" not in printed
    deadline = time.monotonic() + 60
    while qemus():
        assert time.monotonic() < deadline
        time.sleep(0.2)
