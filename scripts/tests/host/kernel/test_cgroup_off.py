# SPDX-License-Identifier: GPL-2.0
"""With CONFIG_CGROUPS=n, the policy has no code for cgroups."""
# groups: cgroup slow

import re

from lab.tables.records import ARCHES
from objects import build_objects, config_of, symbols, unmet, variant, vmlinux

FILES = "built-in.a", "core.o", "domain.o", "events.o", "prctl.o"


def symbols_for_cgroups(*files):
    return [symbol for symbol in symbols(ARCHES["arm64"], *files)
            if re.search("cgroup|ibpb_words|vm_bind_mm", symbol)]


def test_with_cgroups_the_policy_has_such_symbols(lab):
    assert any("ibpb" in symbol for symbol in symbols_for_cgroups(vmlinux(lab, "arm64")))


def test_without_them_it_defines_and_calls_none(lab):
    objects = build_objects(lab, variant(lab, "arm64", "CGROUPS=n"),
                            *(f"kernel/ibpb/{file}" for file in FILES))
    assert unmet("CGROUPS=n IBPB_POLICY=y", config_of(objects)) == []
    assert symbols_for_cgroups(*objects.glob("*.o")) == []
    # The archive is thin, so it names the objects but does not hold them.
    archive = (objects / "built-in.a").read_bytes()
    assert b"events.o" in archive and b"cgroup" not in archive
