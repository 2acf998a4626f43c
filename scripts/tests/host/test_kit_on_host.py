# SPDX-License-Identifier: GPL-2.0
"""scripts/kit, the kit on this machine, and its scripts with bad input. kit.ini boots the rest."""
# groups: ci

import platform
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from lab import ROOT
from lab.tables.catalog import TESTS
from mock_series import fails, run, succeeds, write_program

KIT = ROOT / "scripts/kit"
ARCH = "arm64" if platform.machine() == "aarch64" else "x86"
# Users keep their reports, so this one stays as it is when the kit changes.
STORED = (TESTS / "fixtures/kit-report-1.txt").read_text()
# This machine's kernel is not under test, so only a test that changes nothing may run on it.
HARMLESS = "ibpb/report_test"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    directory = tmp_path_factory.mktemp("archive")
    succeeds(KIT, ARCH, cwd=directory)
    return directory / f"ibpb-kit-{ARCH}.tar.gz"


@pytest.fixture
def kit(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "a kit")
    return tmp_path / "a kit/ibpb-kit"


def command(kit, *arguments):
    """It leaves the kit no program on the PATH."""
    return "env", "PATH=", "/bin/sh", kit / "run", "--samples", "3", "--ops", "300", *arguments


@pytest.fixture
def compare(tmp_path):
    def compare_command(first, second):
        (tmp_path / "a").write_text(first, "utf-8")
        (tmp_path / "b").write_text(second, "utf-8")
        return KIT, "--compare", tmp_path / "a", tmp_path / "b"

    return compare_command


def timed(median, spread=10.0):
    return re.sub("(?m)^time pipe .*", f"time pipe {median} {spread} 1.0 9999.0", STORED)


def test_the_programs_are_static(kit):
    programs = [kit / "ibpbctl", kit / "switch_bench", *kit.glob("tests/*/*")]
    assert len(programs) >= 15
    assert "INTERP" not in succeeds("readelf", "-l", *programs)


def test_an_existing_file_is_kept(tmp_path):
    (tmp_path / "mine").write_text("text")
    assert "exists" in fails(KIT, ARCH, tmp_path / "mine")
    assert (tmp_path / "mine").read_text() == "text"


def test_an_unknown_architecture_lists_the_others():
    assert re.search(r"arm\W+arm64\W+x86", fails(KIT, "mips"))


def test_a_report_on_this_machine_compares_with_a_stored_one(kit, compare):
    report = run(*command(kit, HARMLESS)).stdout  # The test may fail here.
    assert Path("/sys/devices/system/cpu/vulnerabilities/spectre_v2").read_text() in report
    assert re.search(r"(?m)^CPU: +\d+ x ", report)
    assert re.search(rf"(?m)^test {HARMLESS} .* [1-9]\d* passed", report)
    assert len(re.findall(r"(?m)^time [a-z]+( +\d+\.\d){4}$", report)) == 6
    assert re.search(r"(?m)^pipe .*\d%", succeeds(*compare(STORED, report)))


@pytest.mark.parametrize("program, reason", [
    (r'printf "1..2\nok 1 a\nnot ok 2 global.b\n"; exit 1', "failed: global.b"),
    (r'printf "1..1\nok 1 a\n"; kill -9 $$', "exit status 137"),
    (r'printf "1..2\nok 1 a\n"', "not all 2 cases ran"),
    (r'printf "1..100\nok 1 a\n"', "not all 100 cases ran"),
])
def test_a_failure_is_named(kit, program, reason):
    write_program(kit / "tests/ibpb/mock_test", program)
    report = fails(*command(kit, "ibpb/mock_test"))
    assert re.search("(?m)^test ibpb/mock_test +FAIL", report) and reason in report


@pytest.mark.parametrize("arguments, reason", [
    (["ibpb/nothing"], "has no test 'ibpb/nothing'"),
    (["ibpb//report_test"], "has no test"),
    (["--samples", "3x", HARMLESS], "from 1 to 1001, not '3x'"),
])
def test_bad_arguments_are_refused(kit, arguments, reason):
    assert reason in fails(*command(kit, *arguments))


def test_programs_that_do_not_start(kit):
    (kit / "switch_bench").chmod(0o644)
    assert "do not start" in fails(*command(kit, HARMLESS))


@pytest.mark.parametrize("first, second, line", [
    (timed(2000.0), timed(1500.5, 0.0), r"pipe +2000.0 \(10.0\) +1500.5 \(0.0\) +-25.0%"),
    (timed(2000.0), timed(1900.0, 90.0), "pipe .* -5.0%, within the spread"),
    (STORED, re.sub("Patched:.*", "Patched: other", STORED), "  B: other"),
    (re.sub("(?m)^test .*", r"\g<0>\n  failed: global.a", STORED),
     re.sub("(?m)^test .*", r"\g<0>\n  failed: global.b", STORED), "  B: .*failed: global.b.*"),
], ids=["a time", "a time within the spread", "a fact", "a failed case"])
def test_compare_shows_what_differs(compare, first, second, line):
    assert re.search(f"(?m)^{line}$", succeeds(*compare(first, second)))


def quoted(report):
    return f"Somebody wrote:\n\n{textwrap.indent(report, '> ', bool)}\nThanks".replace("\n", "\r\n")


def wrapped(report):
    lines = [textwrap.fill(line, 72, break_on_hyphens=False) for line in report.split("\n")]
    return "\n".join(lines).replace("  ", " \N{NO-BREAK SPACE}")


def logged_by_a_terminal(report):
    return "".join(f"[12:00:01] {line}\r\r\n" for line in f"\x1b[?2004l\r{report}".split("\n"))


@pytest.mark.parametrize("sent", [quoted, wrapped, logged_by_a_terminal])
def test_compare_reads_a_report_however_it_was_sent(compare, sent):
    report = re.sub("spectre_v2:.*", r"\g<0> and words enough to pass any mail's margin", STORED)
    unchanged = succeeds(*compare(report, report))
    assert "described alike" in unchanged
    assert succeeds(*compare(report, sent(report))) == unchanged


@pytest.mark.parametrize("text, reason", [
    (timed(2000), "damaged line"),
    (STORED + STORED, "more than one report"),
    (STORED[:STORED.index("\ntest ")], "cut short"),
    ("Another file\n", "holds no report"),
], ids=["damaged", "twice", "half", "other"])
def test_compare_refuses(compare, text, reason):
    assert reason in fails(*compare(STORED, text))
