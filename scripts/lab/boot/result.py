# SPDX-License-Identifier: GPL-2.0
"""What a boot printed, and the test cases and figures in it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lab.boot import ktap
from lab.build.config import Options, parse
from lab.host.process import run
from lab.host.text import lines_of, read_lines

TIME_STAMP = r"\[ *[0-9]+\.[0-9]{6}\](?:\[ *[TC][0-9]+\])? ?"
# By NAME.key. A value is text, though most are numbers.
Figures = dict[str, str]


def split_shared_console(console: str) -> tuple[str, str]:
    """Returns the kernel's log and the guest's output. A time stamp starts the kernel's text."""
    kernels = re.compile(f"{TIME_STAMP}.*\n")
    return "".join(kernels.findall(console)), kernels.sub("", console)


def clean_guest_log(text: str) -> list[str]:
    return [line.rstrip("\r") for line in lines_of(text)]


def clean_kernel_log(text: str) -> list[str]:
    lines = (re.sub(f"^{TIME_STAMP}", "", line) for line in clean_guest_log(text))
    return [line for line in lines if line != "init: @end"]


@dataclass(frozen=True)
class Boot:
    directory: Path
    kernel_log: Sequence[str] = ()
    guest_log: Sequence[str] = ()
    plugin_output: Sequence[str] = ()
    qemu_log: Sequence[str] = ()
    ending: str = "finished"
    seconds: int = 0
    # These three describe what the guest was given.
    cmdline: str = ""
    build_id: str = ""
    config: Options = field(default_factory=dict)

    @classmethod
    def load(cls, directory: Path, ending: str = "finished", seconds: int = 0) -> "Boot":
        notes = run("readelf", "-n", directory / "kernel/vmlinux").stdout
        logs = [read_lines(directory / name)
                for name in ("kernel.log", "guest.log", "plugin.out", "qemu.log")]
        return cls(directory, logs[0], logs[1], logs[2], logs[3], ending, seconds,
                   "".join(read_lines(directory / "cmdline")),
                   "".join(re.findall(r"Build ID: (\w+)", notes)),
                   parse(read_lines(directory / "kernel/config")))

    @property
    def reached_end(self) -> bool:
        return "@end" in self.guest_log

    def said(self, word: str) -> str:
        """Returns the text of init's last line "@WORD text"."""
        prefix = f"@{word} "
        return next((line.removeprefix(prefix) for line in reversed(self.guest_log)
                     if line.startswith(prefix)), "")

    @cached_property
    def cases(self) -> list[ktap.Case]:
        return (ktap.read_cases(self.kernel_log, ktap.KUNIT)
                + ktap.read_cases(self.guest_log, ktap.KSELFTEST))

    @cached_property
    def windows(self) -> list[str]:
        """The guest's names for the stretches that the plugin counts, which it numbers from 1."""
        return [match[1] for line in self.guest_log if (match := re.match(r"@window +(\S+)", line))]

    @cached_property
    def figures(self) -> Figures:
        settings = []
        for line in self.guest_log:
            if match := re.match(r"@(?:window|figure) +(\S+)(.*)", line):
                settings += [f"{match[1]}.{setting}" for setting in match[2].split()]
        names = {f"w{number}": name for number, name in enumerate(self.windows, 1)}
        for window, dot, rest in (line.partition(".") for line in self.plugin_output):
            settings.append(names.get(window, window) + dot + rest)
        totals = Counter((case.name.startswith("kunit:"), case.outcome) for case in self.cases)
        for framework in "kselftest", "kunit":
            for outcome, word in ("pass", "passed"), ("skip", "skipped"), ("fail", "failed"):
                settings.append(f"{framework}.{word}={totals[framework == 'kunit', outcome]}")
        return {name: value for name, _, value in (text.partition("=") for text in settings)}
