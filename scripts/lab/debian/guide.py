# SPDX-License-Identifier: GPL-2.0
"""Follows the recipes of the patched tree's guide, by reading the page itself."""

import re
from dataclasses import dataclass
from pathlib import Path

from lab.debian.machine import Machine
from lab.host.messages import LabError

PAGE = "Documentation/admin-guide/hw-vuln/ibpb-recipes.rst"


@dataclass(frozen=True)
class Guide:
    file: Path

    def _lines(self, title: str, pattern: str, what: str) -> list[str]:
        """Returns the matches in that section's literal blocks, with continued lines joined."""
        text = re.sub(r"\\\n +", "", self.file.read_text())
        section = re.search(rf"^{re.escape(title)}\n===+\n(.*?)(?=^===|\Z)", text, re.M | re.S)
        found = re.findall(f"^  +{pattern}", section[1], re.M) if section else []
        if not found:
            raise LabError(f"{self.file} has no {what} under '{title}'")
        return found

    def commands(self, title: str) -> list[str]:
        """Returns those that follow a root prompt."""
        return self._lines(title, "# (.+)", "commands")

    def boot_options(self, title: str) -> list[str]:
        return self._lines(title, "(ibpb=.*)", "boot options")

    def follow(self, machine: Machine, title: str) -> None:
        """Each command must succeed. A reboot takes that section's boot options."""
        for command in self.commands(title):
            if command == "reboot":
                machine.reboot(self.boot_options(title))
            else:
                machine.shell(f"cd /usr/src/ibpbctl && {command}")
