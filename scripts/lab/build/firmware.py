# SPDX-License-Identifier: GPL-2.0
"""Builds Trusted Firmware-A. QEMU's own PSCI lacks ARCH_WORKAROUND_1, which is arm64's barrier."""

import shutil
from pathlib import Path

from lab.build import toolchain
from lab.host import downloads, packages
from lab.host.cache import Cache, digest
from lab.host.messages import say
from lab.host.process import CPUS, logged
from lab.tables.records import ARCHES

KERNEL_ADDRESS = 0x60000000
INITRD_ADDRESS = 0x68000000
FIP_OFFSET = 256 * 1024


def build_firmware(cache: Cache) -> Path:
    """Returns the flash image."""
    settings = [f"CROSS_COMPILE={ARCHES['arm64'].cross}", "PLAT=qemu", "BUILD_STRING=lab",
                "QEMU_USE_GIC_DRIVER=QEMU_GICV3", "ARM_LINUX_KERNEL_AS_BL33=1",
                f"PRELOADED_BL33_BASE={KERNEL_ADDRESS:#x}"]
    # Later releases give this themselves, and link through gcc, which rejects it in this form.
    if packages.debian_release() == "bookworm":
        settings.append("LDFLAGS=--no-warn-rwx-segments")

    def fill(entry: Path) -> None:
        work, log, what = entry / "work", cache.log("firmware"), "building Trusted Firmware-A"
        built = work / "source/build/qemu/release"
        toolchain.need(cache, ARCHES["arm64"])
        downloads.download_source(cache, work, "arm-trusted-firmware")
        say("Building Trusted Firmware-A")
        logged(log, what, "dpkg-source", "-x", *work.glob("*.dsc"), work / "source")
        logged(log, what, "make", "-C", work / "source", f"-j{CPUS}", *settings, "all")
        logged(log, what, "fiptool", "create", "--tb-fw", "bl2.bin", "--soc-fw", "bl31.bin",
               "fip.bin", cwd=built)
        (entry / "flash.bin").write_bytes((built / "bl1.bin").read_bytes().ljust(FIP_OFFSET, b"\0")
                                          + (built / "fip.bin").read_bytes())
        shutil.rmtree(work)

    return cache.built(f"firmware-{digest(*settings)}", fill) / "flash.bin"
