# SPDX-License-Identifier: GPL-2.0
"""Debian packages of the patched kernel and of ibpbctl, for scripts/debs."""
