# SPDX-License-Identifier: GPL-2.0
"""A vendor's tree that exports a scheduler function takes the switch group, and keeps the export.

Android's 6.12 exports raw_spin_rq_unlock() and __balance_callbacks().
"""
# groups: switch ci

import difflib
import re

from lab.build.tree import with_patch, with_series
from objects import build_objects, config_of, symbols, unmet, variant

CORE = "kernel/sched/core.c"


def patch_that_exports(source, names):
    stock = vendors = (source / CORE).read_text()
    for name in names:
        vendors = re.sub(rf"(?ms)^(?:static )?(void {name}\(.*?^}})",
                         rf"\1\nEXPORT_SYMBOL_GPL({name});", vendors)
    return "".join(difflib.unified_diff(stock.splitlines(True), vendors.splitlines(True),
                                        f"a/{CORE}", f"b/{CORE}"))


def test_the_exports_survive(lab, tmp_path):
    # From 7.3 on, stock has raw_spin_rq_unlock() inline.
    names = ["__balance_callbacks"] + (["raw_spin_rq_unlock"] if lab.base == "6.12" else [])
    patch = tmp_path / "export.patch"
    patch.write_text(patch_that_exports(lab.sources.stock.source, names))
    tree = with_patch(lab.cache, lab.sources.stock, patch)
    tree = with_series(lab.cache, tree, lab.series, "the vendor's tree", "switch")
    kernel = variant(lab, "arm64", "MODULES=y")
    objects = build_objects(lab, kernel, "kernel/sched/core.o", tree=tree)
    assert unmet("SCHED_INLINE_SWITCH=y", config_of(objects)) == []
    found = symbols(kernel.arch, objects / "core.o")
    for name in names:
        assert f"T {name}" in found
        assert any(symbol.endswith(f" __export_symbol_{name}") for symbol in found)
