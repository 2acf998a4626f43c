# SPDX-License-Identifier: GPL-2.0
"""Configures the kernel, and packages it with its own bindeb-pkg."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from lab.build import config, toolchain
from lab.build.config import Options
from lab.build.source import Sources
from lab.build.workspace import Workspace, open_workspace
from lab.debs import settings
from lab.host import packages
from lab.host.messages import LabError, say
from lab.host.process import output
from lab.host.text import read_lines, write_lines
from lab.tables.records import ARCHES, Arch

# GRUB starts the highest version. This sorts above Debian's own build of the same release,
# such as 6.12.9+deb13-amd64, which "-ibpb" would not.
SUFFIX = "+ibpb"
PACKAGES = "build-essential debhelper kmod libdw-dev lz4 lzop openssl zstd".split()
COMPAT = f"CROSS_COMPILE_COMPAT={ARCHES['arm'].cross}"


def build_packages(arch: Arch, options: Options) -> list[str]:
    """Kconfig would drop BTF without pahole, and arm64's 32-bit vDSO without its compiler."""
    needs_pahole = options.get("CONFIG_DEBUG_INFO_BTF") == "y" and not shutil.which("pahole")
    return [*PACKAGES, *toolchain.compilers(arch),
            *(toolchain.compilers(ARCHES["arm"]) if arch.name == "arm64" else []),
            *(["pahole"] if needs_pahole else [])]


def check(changes: Options, kept: Options) -> None:
    """Refuses at once what would otherwise show only after hours."""
    if dropped := config.dropped(changes, kept):
        raise LabError("Kconfig does not take these lines of the fragments", *dropped,
                       "Each is unknown to this kernel, or depends on other options.")
    if kept.get("CONFIG_IBPB_POLICY") != "y":
        raise LabError("this config leaves out CONFIG_IBPB_POLICY, so ibpb= would do nothing",
                       "Turn it on, and CONFIG_CPU_MITIGATIONS and the architecture's Spectre-v2"
                       " hardening, with --fragment.")
    if not re.fullmatch('"[a-z0-9.+-]*"', name := kept["CONFIG_LOCALVERSION"]):
        raise LabError(f"CONFIG_LOCALVERSION={name} cannot be part of a package's name",
                       "Use only small letters, digits and . + -")


def report_losses(options: Options, kept: Options, log: Path) -> None:
    """The config of another version of Linux has options that this one lacks."""
    if lost := [name for name, value in options.items()
                if value in ("y", "m") and kept.get(name, "n") == "n"]:
        write_lines(log, lost)
        say(f"Warning: {len(lost)} options of the config are off or unknown here; list: {log}")


@contextlib.contextmanager
def configured(sources: Sources, arch: Arch, start: Options,
               changes: Options) -> Iterator[Workspace]:
    """Locks a workspace, and writes its .config. New options get their defaults."""
    cache, tree = sources.cache, sources.patched
    if not tree.has("tools/ibpbctl/Makefile"):
        raise LabError("this source lacks the group ibpb, so it has neither ibpb= nor ibpbctl")
    options = settings.combine(start, changes, tree.has)
    packages.need(cache, *build_packages(arch, options))
    with open_workspace(cache, f"debs-{arch.name}", tree) as workspace:
        workspace.objects.mkdir(exist_ok=True)
        write_lines(workspace.objects / ".config", config.as_lines(options))
        workspace.make(cache.log("configure"), "configuring the kernel", arch, COMPAT,
                       "olddefconfig")
        kept = config_of(workspace)
        check(changes, kept)
        report_losses(options, kept, cache.log(f"lost-options-{arch.name}"))
        yield workspace


def config_of(workspace: Workspace) -> Options:
    return config.parse(read_lines(workspace.objects / ".config"))


def check_space(workspace: Workspace) -> None:
    """The cache may share its file system with a live server. The need is only an estimate."""
    kept = config_of(workspace)
    each = 5e6 if kept.get("CONFIG_DEBUG_INFO") == "y" else 1e6
    need = each * sum(value in ("y", "m") for value in kept.values())
    free = shutil.disk_usage(workspace.objects).free
    if free < need and not (workspace.objects / "vmlinux").exists():
        raise LabError(f"this config needs about {need / 1e9:.0f} GB in {workspace.cache.root},"
                       f" which has {free / 1e9:.0f} GB free",
                       "Set LAB_CACHE to another directory, or give a --fragment with"
                       " CONFIG_DEBUG_INFO_NONE=y.")


def package(workspace: Workspace, arch: Arch, version: str, directory: Path) -> None:
    """Writes the image's package, and the headers' if this is no cross-build and has modules."""
    log = workspace.cache.log(f"debs-{arch.name}")

    def progress() -> None:
        lines = read_lines(log)
        say(f"{sum(line.startswith('  CC ') for line in lines)} files compiled;"
            f" at {' '.join(lines[-1].split())[:60]}")

    # The headers' package holds programs, which would need the other architecture's libssl.
    is_cross = arch.debian != output("dpkg", "--print-architecture")
    profiles = ["nokerneldbg", *(["nokernelheaders"] if is_cross else [])]
    # sbsign cannot sign the default, Image.gz. Debian installs the plain one too.
    is_plain = arch.name == "arm64" and config_of(workspace).get("CONFIG_EFI_ZBOOT") != "y"
    say(f"Building the kernel; log: {log}")
    try:
        workspace.make(
            log, "building the kernel's package", arch, COMPAT, "bindeb-pkg",
            f"LOCALVERSION={SUFFIX}", f"KDEB_PKGVERSION={version}", f"KBUILD_DEBARCH={arch.debian}",
            "KDEB_SOURCENAME=linux-upstream", "KDEB_CHANGELOG_DIST=unstable",
            "DEB_BUILD_PROFILES=" + " ".join(f"pkg.linux-upstream.{name}" for name in profiles),
            # The lab's own kernels are all built by "lab" in 1970.
            "KBUILD_BUILD_TIMESTAMP=", "KBUILD_BUILD_USER=", "KBUILD_BUILD_HOST=",
            *(["KBUILD_IMAGE=arch/arm64/boot/Image"] if is_plain else []), progress=progress)
        # linux-libc-dev is left out, because it would replace Debian's.
        for kind in "image", "headers":
            for file in workspace.path.glob(f"linux-{kind}-*_{version}_*.deb"):
                shutil.move(file, directory)
        if not any(directory.glob("linux-image-*")):
            raise LabError("this tree's bindeb-pkg wrote no linux-image package", f"Log: {log}")
    finally:
        # Whoever has that key can sign modules that this kernel trusts.
        (workspace.objects / settings.GENERATED_KEY).unlink(missing_ok=True)
    for file in workspace.path.glob(f"linux-*_{version}_*"):
        file.unlink()
    toolchain.show_warnings(log)
