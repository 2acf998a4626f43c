# SPDX-License-Identifier: GPL-2.0
"""scripts/run: applies the series, builds, boots, counts barriers and runs the kselftests."""

import argparse
import re
from collections import Counter
from dataclasses import replace

from lab.boot.additions import list_additions
from lab.boot.initrd import Visit
from lab.boot.result import Boot
from lab.commands.options import Parser, open_lab, path
from lab.host.cache import default_location
from lab.host.messages import LabError, listing
from lab.lab import Lab
from lab.tables.catalog import TESTS, Catalog, check_fit
from lab.tables.records import Scenario
from lab.verdict.faults import SPLAT

DESCRIPTION = f"""\
Applies the series to Linux, builds it, boots it in QEMU, counts its barriers
and runs the kselftests. With no option but --board and --base, it also compares
the default with ibpb=domains, ibpb=cond and nospectre_v2. Installs what it
needs, and caches in {default_location()}."""
JOB = "main-job"
# What the kernel logs about an argument that it rejects, or that has no effect.
REJECTED = re.compile("^ibpb: unknown|^Malformed early option|^Booting kernel: .* for parameter"
                      "|^Unsupported mitigations=|: unknown option"
                      "|Unknown user space protection option")
UNUSED = re.compile("^Unknown kernel command line parameters"
                    "|^ibpb: .*(ignored|no longer|no effect)")


def one_line(text: str) -> str:
    if re.search("[\n\r]", text):
        raise argparse.ArgumentTypeError("it must be one line")
    return text


def make_parser() -> Parser:
    catalog = Lab().catalog
    parser = Parser("run", DESCRIPTION, listing("Boards", catalog.boards.names) + "\n"
                    + listing("Kernels", catalog.kernels.names))
    parser.add_argument("--board", metavar="NAME", default="cortex-a17",
                        help="the machine (default: %(default)s)")
    parser.add_argument("--kernel", metavar="NAME",
                        help="one of the lab's kernels (default: the board's architecture)")
    for option, metavar, kind, text in (
            ("--cmdline", "TEXT", one_line, "more kernel arguments"),
            ("--config", "FILE", path, "a config fragment"),
            ("--run", "COMMAND", one_line, "a guest command, in place of the tests"),
            ("--add", "DIR", path, "your own programs and files, for the guest's /bin"),
            ("--plugin", "OPTION", one_line, "an option for the plugin, such as profile=on")):
        parser.add_argument(option, metavar=metavar, type=kind, action="append", default=[],
                            help=f"{text}; may be repeated")
    parser.add_flag("--shell", "a shell in the guest, in place of the tests")
    parser.add_count("--smp", "the number of CPUs")
    parser.add_count("--timeout", "seconds until the guest counts as hung")
    parser.add_source()
    return parser


def describe_job(catalog: Catalog, options: argparse.Namespace) -> Scenario:
    board = catalog.board(options.board)
    kernel = catalog.kernel(options.kernel or board.arch.name)
    check_fit(JOB, board, kernel)
    fragments = tuple(str(file.absolute()) for file in options.config)
    commands = tuple(command for command in options.run if command)
    fields = ({"run": commands} if commands or options.shell
              else catalog.scenarios.fields(f".{JOB}-{board.arch.name}"))
    job = Scenario(JOB, board, replace(kernel, fragment=kernel.fragment + fragments),
                   cmdline=tuple(filter(None, options.cmdline)),
                   plugin=tuple(" ".join(options.plugin).split()), **fields)
    return replace(job, smp=options.smp or board.smp or 2, timeout=options.timeout or job.timeout)


def comparisons(job: Scenario) -> list[Scenario]:
    cmdlines = {"domains": "ibpb=domains", "cond": "ibpb=cond", "off": "nospectre_v2"}
    if job.board.arch.name == "x86":  # Elsewhere, this is the default.
        cmdlines = {"always": "ibpb=always", **cmdlines}
    return [replace(job, name=f"{JOB}-{name}", cmdline=(cmdline,), kselftest=())
            for name, cmdline in cmdlines.items()]


def row(title: str, text: str) -> None:
    print(f"{title:19}{text}")


def barriers_per_switch(boot: Boot, window: str) -> str:
    barriers, switches = (boot.figures.get(f"{window}.{key}") for key in ("barriers", "switches"))
    return f"{int(barriers) / int(switches):.2f}" if barriers and switches and int(switches) else ""


def show_one_boot(job: Scenario, boot: Boot) -> None:
    row("Command line", " ".join(job.cmdline) or "(nothing added)")
    row("spectre_v2", boot.said("report") or "(not read)")
    for title, window, text in (("Barriers", "pingpong", "per context switch"),
                                ("", "two_users", "between two users")):
        if ratio := barriers_per_switch(boot, window):
            barriers, switches, counter = (boot.figures.get(f"{window}.{key}")
                                           for key in ("barriers", "switches", "counter"))
            row(title, f"{ratio} {text} (QEMU saw {barriers} in {switches} switches"
                + (f"; the kernel counted {counter})" if counter else ")"))


def show_comparison(boots: dict[Scenario, Boot]) -> None:
    columns = "{:21}{:20}{}".format
    print()
    row("", "Barriers per context switch")
    row("Command line", columns("inside one program", "between two users", "spectre_v2 in sysfs"))
    for scenario, boot in boots.items():
        ratios = [barriers_per_switch(boot, window) or "-" for window in ("pingpong", "two_users")]
        row(" ".join(scenario.cmdline) or "(default)", columns(*ratios, boot.said("report")))
    print()


def show_tests(boot: Boot) -> None:
    outcomes = Counter(case.outcome for case in boot.cases if not case.name.startswith("kunit:"))
    if outcomes:
        row("Tests", f"{outcomes['pass']} passed, {outcomes['fail']} failed,"
            f" {outcomes['skip']} skipped")
    reasons = Counter(case.reason for case in boot.cases if case.outcome == "skip")
    for reason, count in sorted(reasons.items()):
        row("", f"{count} skipped: {reason}")


def show_output(boot: Boot) -> None:
    """Shows what the user's own commands printed, and what was counted meanwhile."""
    started = False
    for line in boot.guest_log:
        started = started or line.startswith("@cmdline ")
        if started and line and not line.startswith("@"):
            print(line)
    for name, value in boot.figures.items():
        if not name.startswith(("kselftest.", "kunit.", "total.")):
            print(f"{name}={value}")


def report(lab: Lab, job: Scenario, boots: dict[Scenario, Boot]) -> list[str]:
    """Prints the results, and returns the faults."""
    boot, faults = boots[job], []
    for scenario in boots:
        # Which tests apply depends on the user's board and options, so skips are only listed.
        found = lab.faults(scenario, allow_skips=True)
        faults += found
        if found and scenario != job:
            faults.append(f"(see {lab.directory(scenario)}/console.log)")
    if not job.kselftest:
        show_output(boot)
    print()
    row("CPU", job.board.cpu)
    if len(boots) > 1:
        show_comparison(boots)
    else:
        show_one_boot(job, boot)
    for line in filter(UNUSED.search, boot.kernel_log):
        row("Kernel warning", line)
    show_tests(boot)
    row("Log", f"{boot.directory}/console.log")
    return faults


def main(arguments: list[str]) -> int:
    parser = make_parser()
    options = parser.parse_args(arguments)
    lab = open_lab(options, allow_partial=bool(options.run or options.shell))
    lab.catalog.scenarios.read([TESTS / f"scenarios/{JOB}.ini"])
    job = describe_job(lab.catalog, options)
    visit = Visit(options.shell, list_additions(options.add, job.board.arch))
    given = {name for name, value in vars(options).items() if value != parser.get_default(name)}
    scenarios = [job, *(comparisons(job) if given <= {"board", "base"} else [])]
    lab.prepare(*scenarios)
    boots = {scenario: lab.boot(scenario, visit, " with ".join(filter(None, [
        f"Booting {job.board.name}", " ".join(scenario.cmdline)]))) for scenario in scenarios}

    boot = boots[job]
    faults = [f"the kernel rejected an argument: {line}"
              for line in filter(REJECTED.search, boot.kernel_log)]
    if options.shell and boot.said("cmdline"):
        # The shell's user did not see the kernel's log.
        for line in boot.kernel_log:
            if UNUSED.search(line) or SPLAT.search(line):
                print(f"The kernel logged: {line}")
        (boot.directory / "initrd.cpio").unlink()
    else:
        faults += report(lab, job, boots)
    if faults:
        raise LabError("failed", *faults)
    return 0
