# SPDX-License-Identifier: GPL-2.0
"""No way of configuring takes away a protection that stock has, and an opt-out holds."""
# groups: ci

import pytest

from objects import lines, unmet

ARMV7 = "MMU=y ARCH_MULTIPLATFORM=y ARCH_MULTI_V7=y ARCH_VIRT=y"
HARDENED = "HARDEN_BRANCH_PREDICTOR=y HARDEN_BRANCH_HISTORY=y"
UNPROTECTED = "HARDEN_BRANCH_PREDICTOR=n HARDEN_BRANCH_HISTORY=n IBPB_POLICY=n"
# The architecture, the way of configuring, the settings given and those that must result.
CASES = {
    "allnoconfig keeps the hardening that a fragment names":
        ("arm", "allnoconfig", f"{ARMV7} {HARDENED}", f"{HARDENED} CPU_MITIGATIONS=y"),
    "with EXPERT, that hardening wins over CPU_MITIGATIONS=n":
        ("arm", "allnoconfig", f"{ARMV7} {HARDENED} EXPERT=y", HARDENED),
    "the new prompt leaves the BPF verifier its mitigations":
        ("arm", "allnoconfig", f"{ARMV7} EXPERT=y", "CPU_MITIGATIONS_BUILT_IN=y"),
    "without EXPERT, CPU_MITIGATIONS=n is no opt-out":
        ("arm", "olddefconfig", f"{ARMV7} CPU_MITIGATIONS=n", f"{HARDENED} IBPB_POLICY=y"),
    "with EXPERT, it is an opt-out that leaves no policy code":
        ("arm", "olddefconfig", f"{ARMV7} EXPERT=y CPU_MITIGATIONS=n", UNPROTECTED),
    "savedefconfig keeps that opt-out":
        ("arm", "savedefconfig", f"{ARMV7} EXPERT=y CPU_MITIGATIONS=n", UNPROTECTED),
    "x86 has no policy code without CPU_MITIGATIONS":
        ("x86", "olddefconfig", "CPU_MITIGATIONS=n", "IBPB_POLICY=n"),
    "automatic domains can be the default":
        ("arm64", "savedefconfig", "CGROUPS=y IBPB_DEFAULT_DOMAINS=y", "IBPB_DEFAULT_DOMAINS=y"),
    "without cgroups, that answer gives every switch its barrier":
        ("arm64", "olddefconfig", "CGROUPS=n IBPB_DEFAULT_DOMAINS=y",
         "IBPB_DEFAULT_ALWAYS=y IBPB_DEFAULT_DOMAINS=n"),
    "a real-time kernel patches the context switch at boot":
        ("arm64", "olddefconfig", "EXPERT=y PREEMPT_RT=y IBPB_TRACK_FROM_BOOT=n",
         "PREEMPT_RT=y IBPB_TRACK_FROM_BOOT=y"),
}


@pytest.mark.parametrize("arch, way, given, wanted", CASES.values(), ids=list(CASES))
def test_settings(patched_kconfig, arch, way, given, wanted):
    assert unmet(wanted, patched_kconfig.make(arch, way, lines(given))) == []


# kconfig-defconfigs has all the others.
@pytest.mark.parametrize("defconfig", [
    "arm/configs/imx_v6_v7_defconfig", "arm64/configs/defconfig", "x86/configs/x86_64_defconfig"])
def test_stocks_options_keep_their_values(lab, changed_values, defconfig):
    assert changed_values(lab.sources.stock.source / "arch" / defconfig) == []
