# SPDX-License-Identifier: GPL-2.0
"""The lab: builds Linux with the series, boots it in QEMU and checks what it does.

Each package may import those above it in this list, and none below:

    host      processes, the cache, Debian's packages
    tables    the INI files: boards, kernels, scenarios
    build     sources, kernels and what runs in the guest
    boot      one run of QEMU, and what it left
    verdict   a boot against its scenario's claims
    lab.py    all of that for one base
    bench, debian, debs, lint, releases, suite
    commands  one module for each command in scripts/
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAB = ROOT / "scripts/lab"
