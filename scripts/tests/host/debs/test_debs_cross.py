# SPDX-License-Identifier: GPL-2.0
"""scripts/debs cross-builds. These kernels are too small to boot."""
# groups: slow

import re

import pytest

from debs_builder import build_debs, names
from lab import ROOT
from lab.tables.records import ARCHES, Kernel
from mock_series import succeeds

# These two would bring the packages of headers and of debugging symbols.
UNWANTED = "MODULES", "DEBUG_INFO_DWARF_TOOLCHAIN_DEFAULT"
BOARDS = {"arm": (("MMU", "ARCH_MULTIPLATFORM", "ARCH_VEXPRESS", "HARDEN_BRANCH_PREDICTOR"),
                  "ARM", "vexpress-v2p-ca9.dtb"),
          "arm64": (("ARCH_VEXPRESS",), "AArch64", "juno.dtb")}


@pytest.mark.parametrize("name", BOARDS)
def test_both_packages_are_for_that_architecture(lab, name, tmp_path):
    arch, (options, machine, dtb) = ARCHES[name], BOARDS[name]
    kernel = Kernel("tiny", arch, configs=("series",),
                    option=tuple(f"CONFIG_{option}=y" for option in options + UNWANTED))
    directory, _ = build_debs(lab, kernel, tmp_path)
    release = lab.series.release_of(lab.sources.stock.source) + "+ibpb"
    assert names(directory) == ["ibpbctl", f"linux-image-{release}"]
    for file in directory.iterdir():
        assert succeeds("dpkg-deb", "-f", file, "Architecture") == f"{arch.debian}\n"
        succeeds("dpkg-deb", "-x", file, tmp_path / "root")
    assert f" {machine}\n" in succeeds("readelf", "-h", tmp_path / "root/usr/bin/ibpbctl")
    manual = tmp_path / "root/usr/share/doc/ibpbctl/Documentation"
    listed = re.findall(r"(?m)^\| `(\S+\.rst)` ", (ROOT / "docs/modes.md").read_text())
    assert listed and set(manual.rglob("*.rst")) == {manual / page for page in listed}
    assert "CONFIG_IBPB_POLICY=y" in (tmp_path / f"root/boot/config-{release}").read_text()
    image = (tmp_path / f"root/boot/vmlinuz-{release}").read_bytes()
    assert not image.startswith(b"\x1f\x8b"), "sbsign takes no gzip file"
    assert list(tmp_path.glob(f"root/usr/lib/linux-image-{release}/**/{dtb}"))
