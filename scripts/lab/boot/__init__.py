# SPDX-License-Identifier: GPL-2.0
"""Runs a scenario in QEMU, and reads what it printed."""
