# SPDX-License-Identifier: GPL-2.0
"""For every in-tree defconfig, the series changes the value of no option of stock's."""
# groups: maintainer slow

import pytest


@pytest.mark.parametrize("arch", ["arm", "arm64", "x86"])
def test_stocks_options_keep_their_values(lab, changed_values, arch):
    defconfigs = sorted(lab.sources.stock.source.glob(f"arch/{arch}/configs/*defconfig"))
    assert defconfigs
    assert [change for defconfig in defconfigs for change in changed_values(defconfig)] == []
