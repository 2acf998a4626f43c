# SPDX-License-Identifier: GPL-2.0
"""Compares a boot with what its scenario claims."""
