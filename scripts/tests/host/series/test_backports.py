# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""Models of vendors' trees, and of releases that Debian's archive lacks. None is compiled."""

import re

import pytest

from lab import ROOT
from lab.build.series import select
from lab.releases.archive import Archive, base_of
from lab.releases.survey import choose
from mock_series import Repo, isolate_git, run, succeeds

# A stable fix must be in every newer stable tree too. These two came out in one month.
OLDER, NEWER = "6.12.74", "6.18.15"
STMMAC = "drivers/net/ethernet/stmicro/stmmac"
# Vendors add their own lines at the ends of lists.
EDITS = [
    ("include/uapi/linux/prctl.h", "#endif /\\* _LINUX_PRCTL_H", r"#define PR_VENDOR 99\n\n\g<0>"),
    ("kernel/sys.c", "\tdefault:\n\t\t(trace|error = -EINVAL)", r"\tcase PR_VENDOR:\n\g<0>"),
    ("kernel/Makefile", r"obj-.*\+= module/", r"obj-y += vendor/\n\g<0>"),
    ("drivers/base/cpu.c", "#endif\n(?=\tNULL\n)", r"\g<0>\t&vendor_group,\n"),
    ("arch/arm64/Kconfig.debug", 'source "', r"config VENDOR\n\tbool\n\n\g<0>"),
    ("tools/Makefile", r"\n\n\.PHONY", r" vendor_clean\g<0>"),
    (f"{STMMAC}/Makefile", r"\$\(stmmac-y\)", r"vendor.o \g<0>"),
    (f"{STMMAC}/Kconfig", '(Platform bus support"\n)(\tdepends on STMMAC_ETH\n)?', r"\1"),
    (f"{STMMAC}/stmmac_main.c", '#include "hwif.h"\n', r'\g<0>#include "vendor.h"\n'),
    *((f"{STMMAC}/{name}.c", "\n};", r"\n\t.vendor = vendor,\g<0>")
      for name in ("norm_desc", "enh_desc", "dwmac4_descs", "dwxgmac2_descs")),
]
# A stable fix that 7.3.11 has, and that fits the older bases too.
TLB_FLUSH_FIX = "kernel/fork.c", "init_tlb_flush_pending", "mm_init_tlb_flush"
EDITS_OF_BASE = {"6.12": [TLB_FLUSH_FIX], "6.18": [
    TLB_FLUSH_FIX,
    # The workaround for the C1-Pro's erratum 4193714, as 6.18.25 has it.
    ("arch/arm64/kernel/entry-common.c", "#include <asm/irq_regs.h>",
     r"#include <asm/fpsimd.h>\n\g<0>"),
    ("arch/arm64/kernel/entry-common.c", r"prepare\(regs\);\n\tlocal_daif_mask\(\);",
     r"\g<0>\n\tsme_exit_to_user_mode();"),
]}


@pytest.fixture
def archive(lab, monkeypatch, tmp_path):
    isolate_git(monkeypatch, tmp_path)
    return Archive(lab.cache, lab.series)


def unpack(archive, release, work):
    archive.unpack(release, work / release)
    return Repo(work / release)


def hunks(diff):
    """Yields each as a patch of its own."""
    for file in re.split("^diff .*\n", re.sub("(?m)^Only in .*\n", "", diff), flags=re.M):
        header, *parts = re.split("^(?=@@ )", file, flags=re.M)
        yield from (header + part for part in parts)


@pytest.mark.parametrize("base", select().bases)
def test_plain_git_am_takes_the_changes_of_real_trees(archive, base, tmp_path):
    series = select(base)
    tree = unpack(archive, choose(archive, series, only_ends=True)[-1], tmp_path)
    for path, pattern, replacement in EDITS + EDITS_OF_BASE.get(base, []):
        file = tmp_path / tree / path
        text, count = re.subn(pattern, replacement, file.read_text())
        assert count, (path, pattern)
        file.write_text(text)
    tree.commit("The vendor's changes")
    tree.git("am", *series.patches())


def test_the_series_fits_after_the_later_fixes_of_the_older_base(archive, tmp_path):
    newest = choose(archive, select(base_of(OLDER)), only_ends=True)[-1]
    *_, tree = [unpack(archive, release, tmp_path) for release in (OLDER, newest, NEWER)]
    diff = run("diff", "-ru", "-x", ".git", "-x", "Makefile", OLDER, newest, cwd=tmp_path).stdout
    patch = "patch -p1 -F1 --forward --batch --no-backup-if-mismatch -r -".split()
    assert sum(run(*patch, feed=hunk, cwd=tree).returncode == 0 for hunk in hunks(diff)) >= 100
    tree.commit("The backports")
    succeeds(ROOT / "scripts/apply", tree)
