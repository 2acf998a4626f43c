# SPDX-License-Identifier: GPL-2.0
"""What the parts of the lint share: the files to check, and the memory of earlier results."""

import functools
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lab.build.source import Sources
from lab.host import packages
from lab.host.cache import digest
from lab.host.jobs import side_by_side
from lab.host.messages import LabError
from lab.host.process import CPUS, output
from lab.host.text import read_lines, write_lines
from lab.tables.catalog import Catalog

# A title and its complaints. A generator of them does its work only when the check is run.
Check = tuple[str, Iterable[str]]
SHELL_START = re.compile(rb"#!.*[/ ](ba)?sh\b")


class Linter:
    """Paths are strings, relative to the top of the project or of the kernel."""

    def __init__(self, sources: Sources, scratch: Path, only: str = "*") -> None:
        self.sources, self.scratch, self.only = sources, scratch, only
        self.cache, self.series, self.root = sources.cache, sources.series, sources.series.root
        self.catalog = Catalog(self.series.base, self.series.all_bases)

    def need(self, *names: str) -> None:
        packages.need(self.cache, *names)

    def _list(self, *git_options: str) -> list[str]:
        if (self.root / ".git").exists():
            self.need("git")
            paths = output("git", "ls-files", "-z", *git_options, cwd=self.root).split("\0")
        else:
            paths = [str(file.relative_to(self.root)) for file in self.root.rglob("*")]
        return sorted({path for path in paths if (self.root / path).is_file()})

    @functools.cached_property
    def tracked(self) -> list[str]:
        """In a checkout, a user's own untracked files are not the project's."""
        return self._list()

    @functools.cached_property
    def _files(self) -> list[str]:
        return self._list("--cached", "--others", "--exclude-standard")

    def files(self, *suffixes: str) -> list[str]:
        """Includes new files that git does not track yet."""
        return [path for path in self._files if path.endswith(suffixes)]

    def shell_scripts(self) -> list[str]:
        def starts_a_shell(path: str) -> bool:
            with (self.root / path).open("rb") as file:
                return bool(SHELL_START.match(file.readline(80)))

        return [path for path in self._files if path.endswith(".sh") or starts_a_shell(path)]

    def new_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def snapshot(self, paths: Iterable[str]) -> Path:
        """Copies the files, so that an edit during the run cannot put a wrong result on record."""
        top = self.new_directory()
        for path in paths:
            (top / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.root / path, top / path)
        return top

    @functools.cached_property
    def patches(self) -> dict[str, Path]:
        """A copy of each patch by its path, in order. The series is known to apply."""
        paths = [str(patch.relative_to(self.root)) for patch in self.series.patches()]
        if not paths:
            raise LabError("patches/series names no patch")
        top = self.snapshot(paths)
        self.sources.patched
        return {path: top / path for path in paths}

    @functools.cached_property
    def touched(self) -> list[str]:
        return self.series.paths(list(self.patches.values()))

    def remembered(self, tool: str, work: Callable[[], Iterable[str]],
                   *inputs: object) -> list[str]:
        """Returns what the work gave the first time for these inputs."""
        entry = self.cache.built(f"lint-{tool}-{digest(*inputs)}",
                                 lambda new: write_lines(new / "output", work()))
        return read_lines(entry / "output")


def for_each(check: Callable[[str], list[str]], paths: Iterable[str]) -> Iterator[str]:
    for complaints in side_by_side(CPUS, check, paths):
        yield from complaints
