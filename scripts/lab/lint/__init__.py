# SPDX-License-Identifier: GPL-2.0
"""Static checks of the series and of the project's own files. parts.py lists them."""
