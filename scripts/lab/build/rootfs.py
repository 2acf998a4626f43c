# SPDX-License-Identifier: GPL-2.0
"""The guest's root file system: a few of Debian's programs, and those of scripts/lab/guest/."""

import re
import shutil
from pathlib import Path

from lab import LAB, ROOT
from lab.build import toolchain
from lab.build.archive import cached_archive, install
from lab.host import downloads, packages
from lab.host.cache import Cache, digest, digest_files
from lab.host.messages import LabError, say
from lab.host.process import output, run
from lab.tables.records import Arch

GUEST = LAB / "guest"
CFLAGS = "-O2", "-Wall", "-D_GNU_SOURCE=", "-pthread"
PACKAGES = "busybox-static", "libc6", "libgcc-s1", "libsmartcols1", "rt-tests", "util-linux"
PROGRAMS = "busybox", "chrt", "hackbench", "lscpu"
LIBRARIES = r"ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|smartcols)\.so\.\d"


def unpack_debs(cache: Cache, directory: Path, arch: Arch, *names: str) -> None:
    # Debian 12's packages have files in /bin and /lib, which Debian 13's have in /usr.
    for folder in "bin", "lib", "lib64":
        (directory / "usr" / folder).mkdir(parents=True)
        (directory / folder).symlink_to(f"usr/{folder}")
    for deb in downloads.download(cache, directory, arch.debian, *names):
        output("bash", "-o", "pipefail", "-c",
               'dpkg-deb --fsys-tarfile "$0" | tar -x --keep-directory-symlink', deb, cwd=directory)


def debian_archive(cache: Cache, arch: Arch) -> Path:
    def fill(root: Path, debian: Path) -> None:
        unpack_debs(cache, debian, arch, *PACKAGES)
        triplet = output("dpkg-architecture", "-a", arch.debian, "-q", "DEB_HOST_MULTIARCH")
        for folder in "bin", "dev", "etc", f"lib/{triplet}", "proc", "root", "sys", "tmp":
            (root / folder).mkdir(parents=True)
        for program in PROGRAMS:
            shutil.copy(debian / "bin" / program, root / "bin")
        (root / "bin/sh").symlink_to("busybox")
        for library in (debian / "lib" / triplet).iterdir():
            if re.fullmatch(LIBRARIES, library.name):
                shutil.copy(library, root / "lib" / triplet)
        # The loader's official path, which differs by architecture.
        for loader in debian.glob("usr/lib*/ld-linux*"):
            (root / loader.parent.name).mkdir(exist_ok=True)
            shutil.copy(loader, root / loader.parent.name, follow_symlinks=False)

    inputs = digest(packages.debian_release(), PACKAGES, PROGRAMS, LIBRARIES)
    return cached_archive(cache, f"debian-{arch.name}-{inputs}", fill)


def guest_library(cache: Cache, arch: Arch) -> Path:
    sources = [*sorted(GUEST.glob("lib/*.c")), ROOT / "selftests/sched_switch/loads.c"]
    headers = [*sorted(GUEST.glob("lib/*.h")), ROOT / "selftests/ibpb/uapi.h",
               *sorted(ROOT.glob("selftests/sched_switch/*.h"))]

    def fill(entry: Path) -> None:
        output(f"{arch.cross}gcc", *CFLAGS, *arch.cflags, "-c", *sources, cwd=entry)
        output(f"{arch.cross}ar", "rcs", "guest.a", *sorted(entry.glob("*.o")), cwd=entry)

    inputs = digest(toolchain.compiler_version(arch), digest_files(sources + headers))
    return cache.built(f"guest-library-{arch.name}-{inputs}", fill) / "guest.a"


def compile_program(arch: Arch, files: list[Path], library: Path, program: Path) -> None:
    program.parent.mkdir(parents=True, exist_ok=True)
    result = run(f"{arch.cross}gcc", *CFLAGS, *arch.cflags, "-static", "-s", "-o", program,
                 *(file for file in files if file.suffix == ".c"), library, "-lm")
    if result.returncode:
        if not re.search(r":\d+:\d+: (fatal )?error:|undefined reference", result.stderr):
            raise LabError(f"building {program.name} failed", result.stderr)
        # Only the scenarios that run it need to fail.
        program.write_text(
            f'#!/bin/sh\necho "{program.name} does not compile for {arch.name}"\nexit 1\n')
        program.chmod(0o755)
    if result.stderr:
        say(result.stderr.rstrip())


def program_archives(cache: Cache, arch: Arch, folder: str = "bin") -> list[Path]:
    """Each program is guest/NAME.c or guest/NAME/*.c, and takes what it needs from guest/lib/."""
    def archive(name: str, files: list[Path]) -> Path:
        inputs = digest(folder, name, library.parent.name, digest_files(files))
        return cached_archive(cache, f"program-{arch.name}-{inputs}", lambda root, _:
                              compile_program(arch, files, library, root / folder / name))

    toolchain.need(cache, arch)
    library = guest_library(cache, arch)
    programs = {file.stem: [file] for file in sorted(GUEST.glob("*.c"))}
    for main in sorted(GUEST.glob("*/main.c")):
        programs[main.parent.name] = sorted(main.parent.glob("*.[ch]"))
    return [archive(name, files) for name, files in programs.items()]


def install_scripts(root: Path) -> None:
    install(GUEST / "init", root / "init")
    for script in GUEST.glob("*.sh"):
        install(script, root / "bin" / script.stem)
