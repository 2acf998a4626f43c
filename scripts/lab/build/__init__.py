# SPDX-License-Identifier: GPL-2.0
"""Turns the series and a Linux source into kernels and guest programs."""
