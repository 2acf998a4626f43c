# SPDX-License-Identifier: GPL-2.0
"""The cache.

An entry is a directory that is named after a hash of its inputs. It is made under a lock and
renamed into place, so it is either whole or absent. LAB_CACHE may name a directory that holds
other things too, so the lab marks each entry, and neither uses nor removes anything else.
"""

import contextlib
import fcntl
import hashlib
import itertools
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lab import ROOT
from lab.host.jobs import Once
from lab.host.messages import LabError, say
from lab.host.process import check_not_interrupted
from lab.host.text import read_lines, text_of, write_lines

MARK = ".made-by-ibpb-lab"
PARTIAL = ".partial-"
KEEP_SECONDS = 14 * 24 * 3600
EXPIRING = "built", "runs", "sources", "work"


def digest(*inputs: object) -> str:
    return hashlib.sha256(os.fsencode(text_of(inputs))).hexdigest()[:16]


def digest_files(files: Iterable[Path]) -> str:
    """Covers the contents and the base names, so it is the same in every checkout."""
    return digest(*((file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in files))


def default_location() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("LAB_CACHE") or caches / "ibpb-lab")


def mark(directory: Path, name: str) -> None:
    """The mark holds the name, so that a copy which a user keeps under another is not ours."""
    (directory / MARK).unlink(missing_ok=True)  # It may be a hard link to another entry's.
    write_lines(directory / MARK, [name])


def is_ours(directory: Path) -> bool:
    if directory.is_symlink() or not (directory / MARK).is_file():
        return False
    return PARTIAL in directory.name or read_lines(directory / MARK) == [directory.name]


def remove(directory: Path) -> None:
    """Renames it first, so that an interruption leaves no half of an entry in place."""
    if is_ours(directory):
        shutil.rmtree(directory.rename(f"{directory}{PARTIAL}{os.getpid()}"), ignore_errors=True)


class Cache:
    def __init__(self, location: Path | None = None) -> None:
        self.root = (location or default_location()).resolve()
        self.once = Once()

    def open(self) -> Path:
        """Makes the folders and removes what has expired. Until then, nothing is written."""
        return self.once("open", self._open)

    @property
    def run_dir(self) -> Path:
        """The directory for this command's logs."""
        return self.open()

    def _open(self) -> Path:
        if re.search("[^A-Za-z0-9_./+@-]", str(self.root)):
            raise LabError(f"kbuild cannot build in '{self.root}'",
                           "Set LAB_CACHE to a path of letters, digits and _ . / + @ - only.")
        if self.root.is_relative_to(ROOT):
            raise LabError(f"the cache, {self.root}, must lie outside the checkout")
        try:
            for folder in *EXPIRING, "locks":
                (self.root / folder).mkdir(parents=True, exist_ok=True)
            now = time.strftime("%Y%m%d-%H%M%S.")
            run_dir = Path(tempfile.mkdtemp(prefix=now, dir=self.root / "runs"))
        except OSError as error:
            raise LabError(f"cannot write to the cache, {self.root}: {error.strerror}",
                           "Set LAB_CACHE to another directory.") from None
        mark(run_dir, run_dir.name)
        for entry in [entry for folder in EXPIRING for entry in (self.root / folder).iterdir()]:
            with contextlib.suppress(OSError):
                if time.time() - entry.stat().st_mtime > KEEP_SECONDS:
                    remove(entry)
        return run_dir

    def log(self, name: str) -> Path:
        return self.run_dir / f"{name.replace('/', '-')}.log"

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[int]:
        """Excludes other threads and other commands. Yields the descriptor that holds the lock."""
        self.open()
        with (self.root / "locks" / name.replace("/", "_")).open("a") as file:
            # It polls, because a signal cannot end a thread's wait inside flock().
            for attempt in itertools.count():
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if attempt == 100:
                    say(f"Waiting for another job that uses {name}")
                check_not_interrupted()
                time.sleep(0.05)
            yield file.fileno()

    def built(self, name: str, fill: Callable[[Path], object] = lambda _: None) -> Path:
        return self.entry(f"built/{name}", fill)

    def entry(self, name: str, fill: Callable[[Path], object] = lambda _: None) -> Path:
        """Returns the entry. If it does not exist yet, fill() is given a new directory for it."""
        self.open()
        if not (self.root / name).exists():
            with self.lock(name):
                return self.locked_entry(name, fill)
        return self.locked_entry(name, fill)

    def locked_entry(self, name: str, fill: Callable[[Path], object] = lambda _: None) -> Path:
        """As entry(), for a caller that holds the lock of that name."""
        path = self.root / name
        if not path.exists():
            for leftover in path.parent.glob(f"{path.name}{PARTIAL}*"):
                remove(leftover)
            new = Path(f"{path}{PARTIAL}{os.getpid()}")
            new.mkdir()
            mark(new, new.name)
            fill(new)
            mark(new, path.name)
            new.rename(path)
        elif not is_ours(path):
            raise LabError(f"{path} is in the way: the lab did not make it",
                           "Move it away, or set LAB_CACHE to another directory.")
        os.utime(path)
        return path
