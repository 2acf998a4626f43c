# SPDX-License-Identifier: GPL-2.0
"""With other compilers and options, the switch tail makes no call, and stmmac's are direct."""
# groups: switch stmmac slow

import re
from dataclasses import replace

import pytest

import tail_calls
from lab.host.process import output
from objects import build_objects, config_of, unmet, variant

STMMAC = "drivers/net/ethernet/stmicro/stmmac"
NETWORK = "NETDEVICES=y ETHERNET=y ETHTOOL_NETLINK=y NET_VENDOR_STMICRO=y"
# The whole kernel uses these, so at -Os the series leaves them to the compiler.
# On x86, gcc folds __raw_spin_unlock and __raw_write_unlock into one, with both names.
PRIMITIVES = ("(__raw|do_raw|arch)_spin_unlock|__raw_write_unlock"
              "|dsb_sev|arch_local_irq_enable|mmdrop[a-z_]*"
              "|rq_lockp|sched_core_enabled|__preempt_count_dec_and_test|idle_rq|hrtimer_is_queued")

O2 = "CC_OPTIMIZE_FOR_PERFORMANCE=y STMMAC_ETH=y"
OS = "CC_OPTIMIZE_FOR_PERFORMANCE=n CC_OPTIMIZE_FOR_SIZE=y"
MODULE = "MODULES=y STMMAC_ETH=m"
PREEMPT = "PREEMPT_NONE=n PREEMPT_LAZY=n PREEMPT=y"


def relocations(arch, file):
    """Returns the type and the symbol of each."""
    listing = output(f"{arch.cross}readelf", "-rW", file)
    return re.findall(r" (R_\w+) +[0-9a-f]+ +(\S+)", listing)


@pytest.mark.parametrize("name, compiler, settings", [
    ("arm", "gcc", f"{OS} {MODULE} THUMB2_KERNEL=y"),
    ("arm", "clang", O2),
    ("arm", "clang", f"{OS} {PREEMPT}"),
    ("arm64", "gcc", f"{O2} {PREEMPT}"),
    ("arm64", "gcc", f"{OS} {MODULE} {PREEMPT}"),
    ("arm64", "clang", O2),
    ("arm64", "clang", OS),
    ("x86", "gcc", f"{OS} {MODULE} MITIGATION_RETPOLINE=y"),
    ("x86", "clang", f"{O2} MITIGATION_RETPOLINE=n MITIGATION_RETHUNK=n"),
    ("x86", "clang", f"{OS} {PREEMPT}"),
])
def test_calls(lab, name, compiler, settings):
    kernel = variant(lab, name, f"{NETWORK} {settings}", compiler)
    kernel = replace(kernel, configs=(*kernel.configs, "switch-hooks"))
    driver = [f"{STMMAC}/stmmac_main.o", f"{STMMAC}/norm_desc.o"] if "STMMAC" in settings else []
    objects = build_objects(lab, kernel, "kernel/sched/core.o", *driver)
    assert unmet(settings, config_of(objects)) == []

    allowed = f"{tail_calls.LOCKS}|{PRIMITIVES}" if OS in settings else tail_calls.LOCKS
    listing = tail_calls.disassemble(kernel.arch, objects / "core.o")
    assert tail_calls.faults(name, listing, allowed) == []
    if driver:
        # The driver calls nine functions for each of four tables, and those do not read the table.
        called = {symbol for kind, symbol in relocations(kernel.arch, objects / "stmmac_main.o")
                  if re.search("CALL|JUMP|PLT32", kind) and "desc_ops_" in symbol}
        assert len(called) == 9 * 4
        used = {symbol for _, symbol in relocations(kernel.arch, objects / "norm_desc.o")}
        assert "ndesc_ops" not in used
