# SPDX-License-Identifier: GPL-2.0
"""A kernel's configuration: tinyconfig or its defconfig, and then its fragments in order."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lab import ROOT
from lab.build.mirror import beside
from lab.build.toolchain import compiler_version
from lab.build.workspace import Workspace
from lab.host.cache import digest
from lab.host.messages import LabError
from lab.host.process import logged
from lab.host.text import read_lines, read_users_text, write_lines
from lab.tables.records import Kernel

SETTING = re.compile(r"(CONFIG_\w+)=(.+)|# (CONFIG_\w+) is not set", re.ASCII)
COMMENTED = re.compile(r'(CONFIG_[^"#]*[^"#\s]|CONFIG_[^"]*"[^"]*"|# CONFIG_\S+ is not set)\s+#.*')
Options = dict[str, str]  # By name. An option that is not set has the value n.


def parse(lines: Iterable[str]) -> Options:
    """The last setting of an option wins, and moves to the end, which decides a choice."""
    options: Options = {}
    for match in filter(None, map(SETTING.fullmatch, lines)):
        name = match[1] or match[3]
        options.pop(name, None)
        options[name] = match[2] or "n"
    return options


def as_lines(options: Options) -> list[str]:
    return [f"# {name} is not set" if value == "n" else f"{name}={value}"
            for name, value in options.items()]


def read_fragment(file: Path) -> list[str]:
    """Kconfig would pass over a bad line in silence, so that is an error here."""
    lines = [line.strip() for line in read_users_text(file)]
    lines = [match[1] if (match := COMMENTED.fullmatch(line)) else line for line in lines]
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#") and not SETTING.fullmatch(line):
            raise LabError(f"{file}:{number}: not a config line: {line}",
                           "Write CONFIG_NAME=value or '# CONFIG_NAME is not set'.")
    return lines


def wanted(kernel: Kernel, base: str) -> Options:
    lines = []
    for name in kernel.configs:
        if not (kernel.stock and name.startswith("series")):
            file = f"{name.removesuffix('.cfg')}.cfg"
            lines += read_fragment(ROOT / "configs" / file)
            if (ROOT / "configs" / base / file).exists():
                lines += read_fragment(ROOT / "configs" / base / file)
    lines += kernel.option
    for file in kernel.fragment:
        lines += read_fragment(Path(file))
    return parse(lines)


def key(kernel: Kernel, options: Options) -> str:
    """Covers all that shapes a build, but for the source."""
    return digest(kernel.defconfig, options, kernel.make, kernel.arch.dtbs,
                  compiler_version(kernel.arch))


def configure(workspace: Workspace, kernel: Kernel, options: Options, log: Path) -> Options:
    """Writes the workspace's .config, unless nothing has changed, and returns what it holds."""
    record = beside(workspace.path, "config-key")
    current: Sequence[str] = [key(kernel, options), workspace.tree.digest("Kconfig")]
    if read_lines(record) != current:
        record.unlink(missing_ok=True)
        what = f"configuring the kernel {kernel.name}"
        workspace.make(log, what, kernel.arch, *kernel.make, kernel.defconfig or "tinyconfig")
        write_lines(workspace.objects / "wanted", as_lines(options))
        logged(log, what, "../scripts/kconfig/merge_config.sh", "-m", ".config", "wanted",
               cwd=workspace.objects)
        workspace.make(log, what, kernel.arch, *kernel.make, "olddefconfig")
        write_lines(record, current)
    return parse(read_lines(workspace.objects / ".config"))


def dropped(options: Options, config: Options) -> list[str]:
    """Returns the wanted settings that Kconfig did not keep."""
    return [f"{name}={value}" + (f" (it is {name}={actual})" if actual != "n" else "")
            for name, value in options.items() if (actual := config.get(name, "n")) != value]
