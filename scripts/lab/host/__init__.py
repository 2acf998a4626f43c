# SPDX-License-Identifier: GPL-2.0
"""The machine that the lab runs on: processes, the cache and packages."""
