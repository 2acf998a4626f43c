# SPDX-License-Identifier: GPL-2.0
"""A kernel source with patches on top, without a copy of the whole of it."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lab.build.series import Series
from lab.host.cache import Cache, digest, digest_files
from lab.host.messages import LabError, say
from lab.host.process import logged, output, run
from lab.host.text import read_lines, text_of, write_lines

LABS_GIT = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "lab", "GIT_AUTHOR_EMAIL": "lab@localhost",
            "GIT_COMMITTER_NAME": "lab", "GIT_COMMITTER_EMAIL": "lab@localhost"}
PATCHED_PATH = re.compile(r"(?:--- a/|\+\+\+ b/|rename from |rename to )([^\t\r]*)")


class Misfit(LabError):
    def __init__(self, name: str, explanation: str) -> None:
        super().__init__(f"cannot apply the series to {name}", explanation)
        self.explanation = explanation


@dataclass(frozen=True)
class Tree:
    """A cache entry. git sees only its files/, so git am takes a second and not a minute."""

    entry: Path

    @property
    def source(self) -> Path:
        """The whole, read-only source below the patches."""
        return (self.entry / "base").readlink()

    @property
    def files(self) -> Path:
        """The files that patches touch, as patched."""
        return self.entry / "files"

    @property
    def patched(self) -> list[str]:
        """The paths of those files, and of the deleted ones."""
        return read_lines(self.entry / "patched")

    @property
    def manifest(self) -> list[str]:
        return read_lines(self.entry / "manifest")

    def has(self, path: str) -> bool:
        return (self.files / path).exists() or (self.source / path).exists()

    def digest(self, pattern: str = "") -> str:
        """Changes with each file whose line in the manifest has a match."""
        return digest(self.source, *filter(re.compile(pattern).search, self.manifest))


def of_source(cache: Cache, source: Path, manifest: Sequence[str] = ()) -> Tree:
    def fill(entry: Path) -> None:
        (entry / "base").symlink_to(source)
        (entry / "files").mkdir()
        write_lines(entry / "manifest", manifest)

    return Tree(cache.built(f"tree-{digest(source, *manifest)}", fill))


def with_series(cache: Cache, parent: Tree, series: Series, name: str, *groups: str) -> Tree:
    """Applies these groups, or all. The name is what the user calls the source."""
    patches = series.patches(*groups)
    if not patches:
        say("Warning: patches/series names no patch, so every kernel is stock")
        return parent

    def apply(files: Path) -> None:
        say(f"Applying {len(patches)} patches with git am")
        for command in "init -q --template=", "add -f .", "commit -q -m base":
            output("git", *command.split(), cwd=files, env=LABS_GIT)
        options = [word for group in groups for word in ("--group", group)]
        result = run("bash", series.root / "scripts/apply", *options, files, env=LABS_GIT)
        if result.returncode:
            raise Misfit(name, (result.stdout + result.stderr).replace(str(files), name))
        shutil.rmtree(files / ".git")

    candidates = series.with_variants(patches)
    return derive(cache, parent, candidates, apply, lambda: series.paths(candidates))


def with_patch(cache: Cache, parent: Tree, patch: Path) -> Tree:
    if not patch.is_file():
        raise LabError(f"the patch {patch} is missing")
    return derive(cache, parent, [patch], lambda files: logged(
        cache.log(patch.name), f"applying {patch.name}", "git", "apply", "--ignore-whitespace",
        patch, cwd=files, env={"GIT_CEILING_DIRECTORIES": files.parent}))


def derive(cache: Cache, parent: Tree, patches: Sequence[Path], apply: Callable[[Path], None],
           more_paths: Callable[[], list[str]] = list) -> Tree:
    before = digest_files(patches)

    def fill(entry: Path) -> None:
        tree = Tree(entry)
        output("cp", "-a", f"{parent.entry}/.", entry)
        touched = (match[1] for patch in patches for line in read_lines(patch)
                   if (match := PATCHED_PATH.match(line)))
        paths = sorted({"Makefile", *touched, *more_paths(), *parent.patched})
        output("rsync", "-lp", "--ignore-missing-args", "--files-from=-", f"{parent.source}/",
               tree.files, feed=text_of(sorted(set(paths) - set(parent.patched))))
        apply(tree.files)
        if digest_files(patches) != before:
            raise LabError("a patch changed while it was being applied; try again")
        versions = [f"{path}\tpatched {version_of(tree.files / path)}" for path in paths]
        write_lines(entry / "patched", paths)
        write_lines(entry / "manifest", sorted(parent.manifest + versions))

    return Tree(cache.built(f"tree-{digest(parent.entry, before)}", fill))


def version_of(file: Path) -> str:
    return digest(*read_lines(file)) if file.exists() else "gone"
