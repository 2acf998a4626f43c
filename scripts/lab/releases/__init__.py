# SPDX-License-Identifier: GPL-2.0
"""Tries the series on kernel.org's releases, and records which of them take it."""
