# SPDX-License-Identifier: GPL-2.0
"""Builds scripts/lab/plugin/ for the installed QEMU."""

import shutil
from pathlib import Path

from lab import LAB
from lab.build import toolchain
from lab.host import downloads, packages
from lab.host.cache import Cache, digest, digest_files
from lab.host.process import logged, output


def header_directory(cache: Cache) -> Path:
    """Debian ships the header of the plugin API only in QEMU's source."""
    installed = output("dpkg-query", "-W", "-f", "${source:Upstream-Version}", "qemu-system-common")
    version = "{}.{}".format(*downloads.version_order(installed))

    def fill(entry: Path) -> None:
        suite = packages.debian_release()
        tarball = downloads.download_upstream(cache, entry / "work", "qemu", version,
                                              [suite, f"{suite}-backports"])
        output("tar", "-xf", tarball, "-C", entry, "--no-same-owner", "--occurrence", "--wildcards",
               "--transform", "s,.*/,,", "*/include/qemu/qemu-plugin.h")
        shutil.rmtree(entry / "work")

    return cache.built(f"qemu-header-{digest(version)}", fill)


def include_options(cache: Cache) -> list[str]:
    header = header_directory(cache)
    directories = [str(header)]
    if b"<glib.h>" in (header / "qemu-plugin.h").read_bytes():
        packages.need(cache, "libglib2.0-dev")
        options = output("pkgconf", "--cflags-only-I", "glib-2.0").split()
        directories += [option.removeprefix("-I") for option in options]
    return [word for directory in directories for word in ("-isystem", directory)]


def build_plugin(cache: Cache) -> Path:
    """Returns the shared object."""
    def fill(entry: Path) -> None:
        log = cache.log("plugin")
        logged(log, "building the QEMU plugin", "gcc", "-O2", "-g", "-Wall", "-shared", "-fPIC",
               "-fvisibility=hidden", *include_options(cache), "-o", entry / "plugin.so",
               *sorted(LAB.glob("plugin/*.c")))
        toolchain.show_warnings(log)

    def build() -> Path:
        files = [*sorted(LAB.glob("plugin/*.[ch]")), LAB / "guest/lib/announcement.h"]
        inputs = digest(header_directory(cache).name, digest_files(files))
        return cache.built(f"plugin-{inputs}", fill) / "plugin.so"

    return cache.once("plugin", build)
