# SPDX-License-Identifier: GPL-2.0
"""The checks of a boot. Each yields one line for each fault, and with none a scenario passes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from lab.boot.result import TIME_STAMP, Boot
from lab.tables.records import Scenario
from lab.verdict import expect, patterns

SPLAT = re.compile(
    r"^WARNING:|\bBUG:|kernel BUG at|\bOops\b|Internal error:|Unable to handle kernel|Kernel panic"
    r"|general protection fault|hard LOCKUP|detected stall|^UBSAN:|Initramfs unpacking failed"
    r"|^INFO: (task .* blocked|trying to register)")
# Bad page, oops, WARN and soft lock-up, which show even if the log is muted.
BAD_TAINTS = 1 << 5 | 1 << 7 | 1 << 9 | 1 << 14


def config_faults(scenario: Scenario, boot: Boot) -> Iterator[str]:
    for setting in scenario.config:
        name, _, value = setting.partition("=")
        if boot.config.get(name, "n") != value:
            yield f"the kernel was not built with {setting}"


def health_faults(scenario: Scenario, boot: Boot) -> Iterator[str]:
    """Did the guest run to its end, with a clean log, on the kernel and command line given?"""
    warnings = {pattern: patterns.matching(pattern, boot.kernel_log) for pattern in
                (patterns.pattern_of(text, boot.kernel_log) for text in scenario.warn)}
    splats = [line for line in filter(SPLAT.search, boot.kernel_log)
              if not any(line in lines for lines in warnings.values())]
    yield from (f"the kernel logged: {line}" for line in splats[:3])
    if not boot.reached_end:
        yield from ending_faults(scenario, boot)
        return
    yield from (f"the kernel did not warn: {pattern}" for pattern in warnings
                if not warnings[pattern])
    taints = boot.said("tainted")
    if not taints.isdecimal():
        yield "the guest could not read the kernel's taints"
    elif int(taints) & BAD_TAINTS and not warnings:
        yield f"the kernel is tainted ({taints}) by a WARN, an oops or a lock-up"
    # The plugin and the profiles take their addresses from this vmlinux.
    if not boot.build_id:
        yield "vmlinux has no build ID, so the kernel that ran is unknown"
    if boot.build_id not in boot.said("notes"):
        yield f"the guest did not run the kernel that was built, whose build ID is {boot.build_id}"
    if boot.cmdline not in boot.said("cmdline"):
        yield f"the kernel truncated the command line: {boot.said('cmdline')}"


def ending_faults(scenario: Scenario, boot: Boot) -> Iterator[str]:
    if boot.ending != "timeout":
        yield "the guest stopped before its job was done"
        yield from [line for line in boot.qemu_log if "terminating on signal" not in line][:3]
    else:
        state = "hung" if boot.kernel_log or boot.guest_log else "was silent"
        yield f"the guest {state}: time-out after {scenario.timeout} s"


def command_faults(scenario: Scenario, boot: Boot) -> Iterator[str]:
    for number, command in enumerate(scenario.run, 1):
        if (status := boot.said(f"exit {number}")) != "0":
            yield f"exit status {status or 'unknown'} from: {command}"
    if scenario.report and boot.said("report") != scenario.report:
        yield f"the report is '{boot.said('report')}', not '{scenario.report}'"


def log_faults(scenario: Scenario, boot: Boot) -> Iterator[str]:
    lines = [re.sub(f"^{TIME_STAMP}", "", line) for line in [*boot.kernel_log, *boot.guest_log]
             if not line.startswith(("@cmdline ", "@report "))]
    for text in scenario.log:
        yield from patterns.count_faults(text, lines, None)
    for text in scenario.no_log:
        yield from patterns.count_faults(text, lines, 0)
    for count, _, text in (setting.partition(" ") for setting in scenario.log_count):
        if count.isdecimal() and text:
            yield from patterns.count_faults(text, lines, int(count))
        else:
            yield f"log-count needs a count and a pattern, not '{count} {text}'"


def missing_tests(scenario: Scenario, boot: Boot) -> Iterator[str]:
    for test in *scenario.kselftest, *(f"kunit:{suite}" for suite in scenario.kunit):
        if not any(case.name.startswith(f"{test}:") for case in boot.cases):
            yield f"{test} did not run"


def outcome_faults(boot: Boot, outcome: str, globs: Sequence[str]) -> Iterator[str]:
    """Exactly the cases that the globs match must have that outcome."""
    cases = [case for case in boot.cases if case.outcome == outcome]
    for _, name, reason in cases:
        if not any(fnmatchcase(name, glob) for glob in globs):
            yield f"unexpected {outcome}: {name}" + (f" ({reason})" if reason else "")
    for glob in globs:
        if not any(fnmatchcase(case.name, glob) for case in cases):
            yield f"expected a {outcome} of {glob}, but there was none"


def control_faults(boot: Boot, name: str, control: Boot) -> Iterator[str]:
    here, there = (Counter(f"{case.outcome}\t{case.name}" for case in one.cases)
                   for one in (boot, control))
    yield from (f"only in {name}: {case}" for case in there - here)
    yield from (f"only here: {case}" for case in here - there)


def window_faults(boot: Boot) -> Iterator[str]:
    """The plugin's counts belong to the guest's names only if both saw the same windows."""
    yield from (f"two windows are named {name}" for name, count in Counter(boot.windows).items()
                if count > 1)
    if boot.figures.get("total.unpaired_markers", "0") != "0":
        yield "the plugin saw a window that never began or never ended"
    counted = {match[0] for line in boot.plugin_output if (match := re.match(r"w\d+\.", line))}
    if boot.plugin_output and len(counted) != len(boot.windows):
        yield f"the plugin saw {len(counted)} windows, but the guest named {len(boot.windows)}"


def needed_scenarios(scenario: Scenario) -> list[str]:
    names = [scenario.control, *(name for line in scenario.expect
                                 for name in expect.scenarios_in(line))]
    return list(dict.fromkeys(filter(None, names)))


def all_faults(scenario: Scenario, boot: Boot, other: Callable[[str], tuple[Scenario, Boot]],
               baseline: Callable[[str], float], allow_skips: bool = False) -> Iterator[str]:
    """other() boots a scenario whose results this one needs."""
    yield from config_faults(scenario, boot)
    yield from health_faults(scenario, boot)
    if not boot.reached_end:
        return
    yield from command_faults(scenario, boot)
    yield from log_faults(scenario, boot)
    yield from missing_tests(scenario, boot)
    figures = dict(boot.figures)
    for name in needed_scenarios(scenario):
        its_scenario, its_boot = other(name)
        for fault in *health_faults(its_scenario, its_boot), *window_faults(its_boot):
            yield f"{name}: {fault}"
        figures.update({f"{name}:{key}": value for key, value in its_boot.figures.items()})
    if scenario.control:
        yield from control_faults(boot, scenario.control, other(scenario.control)[1])
    else:
        yield from [] if allow_skips else outcome_faults(boot, "skip", scenario.skip)
        yield from outcome_faults(boot, "fail", scenario.fail)
    yield from window_faults(boot)
    yield from filter(None, (expect.comparison_fault(line, figures, baseline)
                             for line in scenario.expect))
