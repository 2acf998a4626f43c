# SPDX-License-Identifier: GPL-2.0
"""A whole Debian 12 under systemd, for scripts/bench-services and the test of the recipes."""

from lab import LAB

DEBIAN = LAB / "debian"
BOOTS = DEBIAN / "boots.ini"
