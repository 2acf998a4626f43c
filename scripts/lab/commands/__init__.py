# SPDX-License-Identifier: GPL-2.0
"""One module for each command in scripts/. Each has main(arguments), which returns a status."""
