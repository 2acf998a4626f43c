# SPDX-License-Identifier: GPL-2.0
"""Tries scripts/apply, plain git am and scripts/package on one release."""

import re
import shutil
from pathlib import Path

from lab.build.series import Series
from lab.build.tree import LABS_GIT
from lab.host.cache import digest, digest_files
from lab.host.downloads import version_order
from lab.host.messages import LabError
from lab.host.process import Word, run
from lab.host.text import lines_of, read_lines, write_lines
from lab.releases.archive import Archive

# From which release on each must work. For another base, on every release.
APPLY_FROM = {"6.12": "6.12.38", "6.1": "6.1.170"}
GIT_AM_FROM = {"6.12": "6.12.95", "6.18": "6.18.15", "7.3": "7.3.4"}


def is_covered(release: str, base: str, oldest: dict[str, str]) -> bool:
    return version_order(release) >= version_order(oldest.get(base, ""))


def result_of(archive: Archive, series: Series, release: str, recorded: str) -> str:
    """Returns the result for the record. It is kept until a patch or a script changes."""
    def fill(entry: Path) -> None:
        tree = archive.cache.run_dir / release / "linux"
        archive.unpack(release, tree)
        write_lines(entry / "row", [Trial(series, release, tree).result(recorded)])
        shutil.rmtree(tree.parent)

    scripts = series.root / "scripts"
    patches = series.with_variants(series.patches())
    inputs = [*patches, scripts / "apply", scripts / "package", Path(__file__),
              *sorted(filter(Path.is_file, scripts.glob("series/*")))]
    key = digest(release, recorded, digest_files(inputs), *(file.parent.name for file in patches))
    return read_lines(archive.cache.built(f"release-result-{key}", fill) / "row")[0]


class Trial:
    def __init__(self, series: Series, release: str, tree: Path) -> None:
        self.series, self.release, self.tree = series, release, tree
        self.start = self.step("git", "rev-parse", "HEAD").strip()

    def result(self, recorded: str) -> str:
        applied = self.step("bash", self.series.root / "scripts/apply", ".")
        wanted = self.take_tree()
        variants = re.findall(r"^Using .*/variants/([^/]*/)[0-9]+-(.*)", applied, re.M)
        result = " ".join([self.plain_git_am(wanted), *map("".join, variants)])
        self.check_package(wanted, "--tree", ".")
        # --release chooses by the record, so it can be right only once that is.
        if result == recorded:
            self.check_package(wanted, "--release", self.release)
        return result

    def step(self, *command: Word) -> str:
        result = run(*command, cwd=self.tree, env=LABS_GIT)
        if result.returncode:
            raise LabError((result.stdout + result.stderr).strip() or f"{command[0]} failed")
        return result.stdout

    def take_tree(self) -> str:
        """Returns the id of the files as they stand, and goes back to the release."""
        self.step("git", "add", "-A", "-f", ".")
        tree_id = self.step("git", "write-tree")
        self.step("git", "reset", "-q", "--hard", self.start)
        return tree_id

    def plain_git_am(self, wanted: str) -> str:
        result = run("git", "am", *self.series.patches(), cwd=self.tree, env=LABS_GIT)
        found = self.take_tree()
        verdict = "no" if result.returncode else "yes" if found == wanted else "wrong"
        if verdict != "yes" and is_covered(self.release, self.series.base, GIT_AM_FROM):
            raise LabError(
                f"plain git am must work on {self.release}, but it fails or gives another tree",
                *(line for line in lines_of(result.stderr + result.stdout)
                  if line.startswith(("error", "Patch failed"))))
        return verdict

    def check_package(self, wanted: str, option: str, value: str) -> None:
        output = self.tree.parent / f"package{option}"
        self.step("bash", self.series.root / "scripts/package", option, value, output)
        for patch in sorted(output.glob("buildroot/patches/linux/*.patch")):
            self.step(*"patch -F0 -p1 -t -N --no-backup-if-mismatch --silent -i".split(), patch)
        if self.take_tree() != wanted:
            raise LabError(f"scripts/package {option} gives another tree than scripts/apply")
