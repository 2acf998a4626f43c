# SPDX-License-Identifier: GPL-2.0
"""scripts/debs configures Debian's full configs. Building one would take hours."""
# groups: slow

import os

import pytest

from lab.build.rootfs import unpack_debs
from lab.debs import kernel, settings
from lab.host import packages
from lab.host.process import output
from lab.host.text import read_lines
from lab.lab import Lab
from lab.tables.records import ARCHES


@pytest.fixture(scope="module", autouse=True)
def pahole(lab, tmp_path_factory):
    """Installing it would change every kernel's config, and so void the compiler's cache."""
    root, host = tmp_path_factory.mktemp("pahole"), output("dpkg", "--print-architecture")
    [arch] = [arch for arch in ARCHES.values() if arch.debian == host]
    packages.need(lab.cache, "libdw1")
    unpack_debs(lab.cache, root, arch, "pahole", "libbpf1")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("PATH", f"{root}/usr/bin", os.pathsep)
        monkeypatch.setenv("LD_LIBRARY_PATH", f"{root}/usr/lib/{arch.cross.rstrip('-')}")
        yield


def configure(name, flavour):
    """Returns the config, and the options that the command reports as lost."""
    # Debian has the configs of the default base only.
    sources, arch = Lab().sources, ARCHES[name]
    # Debian takes this line out of these configs, but leaves it in those of its headers.
    start = settings.debians(sources, arch, flavour) | {
        settings.SIGNING_KEY: '"output/signing_key.pem"'}
    with kernel.configured(sources, arch, start, {}) as workspace:
        kept = kernel.config_of(workspace)
    assert kept["CONFIG_IBPB_POLICY"] == kept["CONFIG_MODULE_SIG_ALL"] == "y"
    assert kept[settings.SIGNING_KEY] == '"certs/signing_key.pem"'
    return kept, read_lines(sources.cache.log(f"lost-options-{name}"))


@pytest.mark.parametrize("name, flavour", [("x86", ""), ("x86", "cloud-amd64"), ("arm64", ""),
                                           ("arm", "")])
def test_it_gains_the_series_and_loses_nothing(name, flavour):
    assert configure(name, flavour)[1] == []


def test_the_rt_flavour_stays_real_time_and_reports_what_needs_the_rt_patches():
    """Debian builds that flavour with patches that its source package leaves out."""
    kept, lost = configure("x86", "rt-amd64")
    assert kept["CONFIG_PREEMPT_RT"] == "y"
    assert {"CONFIG_PREEMPT_LAZY", "CONFIG_DRM_I915"} <= set(lost)
