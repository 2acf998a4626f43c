# SPDX-License-Identifier: GPL-2.0
"""What the tables describe. A field is a key of the INI files, which docs/testing.md explains."""

# The reader takes each key's form from the name of its field's type.
from __future__ import annotations

from dataclasses import dataclass

# Both may be repeated, and add up through "like".
Lines = tuple[str, ...]
Words = tuple[str, ...]


@dataclass(frozen=True)
class Arch:
    name: str
    cross: str
    debian: str
    packages: Words = ()
    emulator: str = ""
    image: str = ""
    dtbs: Words = ()
    cflags: Words = ()  # For the guest's programs.

    @property
    def linux(self) -> str:
        """The kernel's ARCH=."""
        return "arm" if self.name == "armel" else self.name


ARCHES = {arch.name: arch for arch in (
    Arch("arm", "arm-linux-gnueabihf-", "armhf", ("qemu-system-arm",), "qemu-system-arm", "zImage",
         ("arm/vexpress-v2p-ca9.dtb", "allwinner/sun4i-a10-cubieboard.dtb",
          "allwinner/sun8i-h3-orangepi-pc.dtb")),
    Arch("arm64", "aarch64-linux-gnu-", "arm64", ("qemu-system-arm", "arm-trusted-firmware-tools"),
         "qemu-system-aarch64", "Image"),
    Arch("x86", "x86_64-linux-gnu-", "amd64", ("qemu-system-x86",), "qemu-system-x86_64",
         "bzImage"),
    # Only for programs that must run without a VFP.
    Arch("armel", "arm-linux-gnueabi-", "armel", cflags=("-march=armv7-a",)),
    # Only for 32-bit programs on x86.
    Arch("i386", "i686-linux-gnu-", "i386"),
    # The series does not serve it, but the lint compiles for it.
    Arch("riscv", "riscv64-linux-gnu-", "riscv64"),
)}


@dataclass(frozen=True)
class Board:
    name: str
    arch: Arch
    cpu: str = ""
    qemu: Words = ()
    console: str = ""
    port: str = ""
    cmdline: Lines = ()
    smp: int = 0
    dtb: str = ""
    dtb_edit: Lines = ()
    firmware: str = ""


@dataclass(frozen=True)
class Kernel:
    name: str
    arch: Arch
    defconfig: str = ""
    configs: Words = ()
    option: Lines = ()
    fragment: Lines = ()
    stock: bool = False
    add: Words = ()
    make: Lines = ()
    mutant: str = ""
    objects: str = ""
    slow: bool = False
    quick: bool = False
    sparse: bool = False


@dataclass(frozen=True)
class Scenario:
    name: str
    board: Board
    kernel: Kernel
    groups: Words = ()
    cmdline: Lines = ()
    smp: int = 0
    timeout: int = 60
    icount: bool = False
    qemu: Words = ()
    dtb_edit: Lines = ()
    plugin: Words = ()
    userland: str = ""
    extras: Words = ()
    config: Words = ()
    run: Lines = ()
    kselftest: Words = ()
    skip: Words = ()
    fail: Words = ()
    control: str = ""
    kunit: Words = ()
    report: str = ""
    log: Lines = ()
    no_log: Lines = ()
    log_count: Lines = ()
    warn: Lines = ()
    expect: Lines = ()

    @property
    def cpus(self) -> int:
        return self.smp or self.board.smp or 1

    @property
    def has_plugin(self) -> bool:
        return self.plugin[-1:] != ("none",)
