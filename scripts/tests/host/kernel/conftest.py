# SPDX-License-Identifier: GPL-2.0
"""The Kconfig of the patched tree and of the stock one, each locked for one file of tests."""

import functools

import pytest

import kconfig


@pytest.fixture(scope="module")
def patched_kconfig(lab):
    with kconfig.open_kconfig(lab, "kconfig-patched", lab.sources.patched) as patched:
        yield patched


@pytest.fixture(scope="module")
def changed_values(lab, patched_kconfig):
    """Takes the path of a defconfig."""
    with kconfig.open_kconfig(lab, "kconfig-stock", lab.sources.stock) as stock:
        yield functools.partial(kconfig.changed_values, stock, patched_kconfig,
                                kconfig.options_of(lab.series))
