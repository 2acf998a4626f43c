# SPDX-License-Identifier: GPL-2.0
"""The Debian guest's disk: Debian's packages, the files of guest/, and one boot to finish it."""

import shutil
from pathlib import Path

from lab.build.source import Sources
from lab.debian import DEBIAN, loads
from lab.debian.machine import Machine
from lab.host import downloads, packages
from lab.host.cache import Cache, digest, digest_files
from lab.host.messages import say
from lab.host.process import logged, output
from lab.host.text import text_of
from lab.tables.records import Arch, Scenario

# mmdebstrap's variant, and the packages.
CONTENTS = {
    "x86": ("minbase", "systemd-sysv udev dbus libpam-systemd openssh-server cron sudo procps"
            " postgresql nginx php-fpm php-pgsql redis-server crun jq at dropbear make gcc"
            " libc6-dev"),
    # These are only unpacked, because dpkg would take many minutes under emulation.
    "arm64": ("extract", "base-files base-passwd bash coreutils dash findutils grep libc-bin mount"
              " sed util-linux systemd-sysv openssh-server cron postgresql"),
}


def root_archive(cache: Cache, arch: Arch) -> Path:
    """Returns a tar archive of the root file system."""
    variant, names = CONTENTS[arch.name]

    def fill(entry: Path) -> None:
        packages.need(cache, "mmdebstrap")
        mirrors = text_of(f"deb {uri} {suite} main" for uri, suite in downloads.mirrors("bookworm"))
        say(f"Fetching Debian 12 for {arch.name}")
        logged(cache.log(f"mmdebstrap-{arch.name}"), f"making the Debian guest for {arch.name}",
               "mmdebstrap", f"--variant={variant}", f"--architectures={arch.debian}",
               f"--include={names}", "--skip=check/qemu", "--dpkgopt=force-unsafe-io", "bookworm",
               entry / "root.tar", mirrors.rstrip())

    return cache.built(f"debian-packages-{arch.name}-{digest(variant, names)}", fill) / "root.tar"


def build_disk(sources: Sources, scenario: Scenario) -> Path:
    """Returns a directory with disk.img and the key for ssh.

    The first scenario to ask lends its kernel for the first boot.
    """
    cache, arch = sources.cache, scenario.board.arch.name
    archive = root_archive(cache, scenario.board.arch)

    def fill(entry: Path) -> None:
        packages.need(cache, "e2fsprogs", "fakeroot")
        say(f"Making the Debian disk for {arch}")
        output("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "guest", "-f", entry / "key")
        logged(cache.log(f"disk-{arch}"), "making the disk",
               "fakeroot", "sh", DEBIAN / "make-disk.sh", archive, entry)
        shutil.rmtree(entry / "root")

        machine = Machine(sources, scenario, cache.run_dir / f"first-boot-{arch}")
        for name in "disk.img", "key":
            (machine.directory / name).symlink_to(entry / name)
        with machine.running():
            machine.shell(f"sh /opt/lab/first-boot-{arch}.sh")
            loads.pgbench(machine, "postgresql", "--initialize")
            if arch == "x86":
                machine.shell("sh /opt/lab/make-bundle.sh")

    recipe = [Path(__file__), DEBIAN / "make-disk.sh", *sorted(DEBIAN.glob("guest/*"))]
    return cache.built(f"debian-disk-{arch}-{digest(archive, digest_files(recipe))}", fill)
