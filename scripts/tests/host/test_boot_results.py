# SPDX-License-Identifier: GPL-2.0
"""Reading test cases and figures from what a guest printed."""

from pathlib import Path

import pytest

from lab.boot.result import Boot, clean_kernel_log, split_shared_console


def cases_of(**logs):
    boot = Boot(Path(), **{name: text.split("|") for name, text in logs.items()})
    return "|".join(" ".join(case).strip() for case in boot.cases)


@pytest.mark.parametrize("log, cases", [
    ("    1..2|    ok 1 a|    ok 2 b # SKIP why|ok 1 s", "pass kunit:s:a|skip kunit:s:b why"),
    ("    1..1|    not ok 1 a|not ok 1 s", "fail kunit:s:a"),
    ("    1..3|    ok 1 a|ok 1 s", "pass kunit:s:a|fail kunit:s:all only 1 of 3 cases ran"),
    ("    1..3|ok 1 s", "fail kunit:s:all only 0 of 3 cases ran"),
    ("    1..2|        # Subtest: a|        ok 1 x|        ok 2 y|    ok 1 a|ok 1 s",
     "pass kunit:s:x|pass kunit:s:y|pass kunit:s:a|fail kunit:s:all only 1 of 2 cases ran"),
    ("    1..1|        1..2|        ok 1 x|    ok 1 a|ok 1 s",
     "pass kunit:s:x|pass kunit:s:a|fail kunit:s:all only 1 of 2 cases ran"),
    ("    1..1|    ok 1 a", "pass kunit:s:a|fail kunit:s:all it never finished"),
])
def test_kunit(log, cases):
    assert cases_of(kernel_log=f"KTAP version 1|1..1|    # Subtest: s|{log}") == cases


@pytest.mark.parametrize("log, verdict, cases", [
    ("# 1..2|# ok 1 a|# ok 2 b # SKIP why", "ok", "pass c:p:a|skip c:p:b why"),
    ("# 1..1|# ok 1 a", "not ok", "pass c:p:a|fail c:p:all"),
    ("# 1..2|# ok 1 a", "ok", "pass c:p:a|fail c:p:all only 1 of 2 cases ran"),
    ("# 1..2", "ok", "fail c:p:all only 0 of 2 cases ran"),
    ("# 1..1|# # ok 1 from a child", "ok", "fail c:p:all only 0 of 1 cases ran"),
    ("# no protocol", "ok", "pass c:p:all"),
])
def test_kselftest(log, verdict, cases):
    assert cases_of(guest_log=f"1..1|# selftests: c: p|{log}|{verdict} 1 selftests: c: p") == cases


def test_a_skipped_program_gives_its_reason():
    log = "# selftests: c: p|# 1..0 # SKIP why|ok 1 selftests: c: p # SKIP"
    assert cases_of(guest_log=log) == "skip c:p:all why"


def test_a_run_that_ends_between_two_programs_fails():
    log = "1..3|# selftests: c: p|ok 1 selftests: c: p"
    assert cases_of(guest_log=log) == "pass c:p:all|fail c:p:next 2 more never started"


def test_the_plan_of_a_program_that_ran_by_itself_is_not_the_runners():
    log = "1..5|ok 1 a|1..1|# selftests: c: p|ok 1 selftests: c: p|1..4"
    assert cases_of(guest_log=log) == "pass c:p:all"


def test_figures_join_the_guests_names_and_the_plugins_counts():
    boot = Boot(Path(), guest_log=["@window one ops=2", "@figure own a=1 b=x", "@window two"],
                plugin_output=["w1.barriers=3", "w2.fn.f.isra.0=4", "total.barriers=5"])
    assert boot.figures.items() >= {
        "one.ops": "2", "own.a": "1", "own.b": "x", "one.barriers": "3", "two.fn.f.isra.0": "4",
        "total.barriers": "5", "kselftest.passed": "0"}.items()


def test_a_shared_console_is_split_at_time_stamps():
    kernel, guest = split_shared_console("ans[    1.000000][    T1] WARNING: x\r\nwer\r\n")
    assert (clean_kernel_log(kernel), guest) == (["WARNING: x"], "answer\r\n")
