# SPDX-License-Identifier: GPL-2.0
"""Runs other programs, and stops them all on a signal."""

import contextlib
import os
import re
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lab.host.messages import LabError, Stopped
from lab.host.text import read_lines

Word = str | Path
Environment = Mapping[str, Word] | None

CPUS = len(os.sched_getaffinity(0))
# A calling make or git, or a developer's shell, must not steer our builds and tests.
STEERING = re.compile("CDPATH|MAKEFLAGS|MFLAGS|MAKELEVEL|ARCH|CROSS_COMPILE|LLVM|KCFLAGS|CC|CFLAGS"
                      "|LDFLAGS|KBUILD_(?!SIGN_PIN).*|KCONFIG_.*|PYTEST_ADDOPTS|PYTEST_PLUGINS"
                      "|GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|DIFF_OPTS)")
interrupted = threading.Event()


def clean_environment() -> None:
    for name in list(filter(STEERING.fullmatch, os.environ)):
        del os.environ[name]
    os.environ["LC_ALL"] = "C"
    # Our children work in other directories.
    for name in filter(os.environ.get, ["TMPDIR", "LAB_CACHE", "LAB_TARBALLS"]):
        os.environ[name] = os.path.abspath(os.environ[name])


def check_not_interrupted() -> None:
    """After a signal the jobs stop, but the main thread may still run programs to clean up."""
    if interrupted.is_set() and threading.current_thread() is not threading.main_thread():
        raise Stopped


def start(*command: Word, env: Environment = None, **options: Any) -> "subprocess.Popen[bytes]":
    """As Popen, but env adds to the environment."""
    check_not_interrupted()
    options.setdefault("stdin", subprocess.DEVNULL)
    added = {name: str(value) for name, value in (env or {}).items()}
    return subprocess.Popen(command, text=False, env=os.environ | added, **options)


def check_not_stopped(status: int) -> None:
    if status in (-signal.SIGINT, 128 + signal.SIGINT) or (status and interrupted.is_set()):
        raise Stopped


def run(*command: Word, cwd: Path | None = None, env: Environment = None,
        feed: str = "") -> "subprocess.CompletedProcess[str]":
    """Returns the status and the output of a command that may fail."""
    child = start(*command, cwd=cwd, env=env,
                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    out, errors = child.communicate(os.fsencode(feed))
    check_not_stopped(child.returncode)
    return subprocess.CompletedProcess(
        command, child.returncode, os.fsdecode(out), os.fsdecode(errors))


def output(*command: Word, cwd: Path | None = None, env: Environment = None, feed: str = "") -> str:
    """Returns the output of a command that must succeed, without its last line feed."""
    result = run(*command, cwd=cwd, env=env, feed=feed)
    if result.returncode:
        raise LabError(f"{command[0]} failed with status {result.returncode}", result.stderr)
    return result.stdout.removesuffix("\n")


def run_to_log(log: Path, *command: Word, cwd: Path | None = None, env: Environment = None,
               pass_fds: Sequence[int] = (), progress: Callable[[], None] = lambda: None) -> int:
    """Appends the command's output to the log, and calls progress every half minute."""
    with log.open("ab") as file:
        child = start(*command, cwd=cwd, env=env, pass_fds=pass_fds, stdout=file, stderr=file)
    while child.returncode is None:
        try:
            child.wait(30)
        except subprocess.TimeoutExpired:
            progress()
    check_not_stopped(child.returncode)
    return child.returncode


def logged(log: Path, what: str, *command: Word, cwd: Path | None = None,
           env: Environment = None) -> None:
    """Runs a command that must succeed, and shows its errors only if it does not."""
    if run_to_log(log, *command, cwd=cwd, env=env):
        raise failure(what, log)


def failure(what: str, log: Path) -> LabError:
    lines = read_lines(log)
    errors = [line for line in lines if re.search(r"\b[Ee]rror\b|undefined|^E: ", line)]
    return LabError(f"{what} failed", *(errors[:10] or lines[-10:]), f"Log: {log}")


def descendants() -> list[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_bytes().rpartition(b")")[2].split()[1])
    found = [os.getpid()]
    for ancestor in found:
        found += [pid for pid, parent in parents.items() if parent == ancestor]
    return found[1:]


def interrupt(_number: int, _frame: object) -> None:
    """The handler of every signal that ends a command."""
    interrupted.set()
    for pid in descendants():
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGTERM)
    raise KeyboardInterrupt
