# SPDX-License-Identifier: GPL-2.0
"""The tables of architectures, boards, kernels and scenarios."""
