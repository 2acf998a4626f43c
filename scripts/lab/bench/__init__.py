# SPDX-License-Identifier: GPL-2.0
"""Compares stock and patched kernels, records the baselines, and writes them into the docs."""
