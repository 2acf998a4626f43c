# SPDX-License-Identifier: GPL-2.0
"""Packages what "make -C tools ibpbctl_install" installs, and the series' manual."""

import re
import tempfile
from pathlib import Path

from lab import LAB
from lab.build import tools
from lab.build.archive import install
from lab.build.workspace import Workspace
from lab.host.downloads import version_order
from lab.host.messages import say
from lab.host.process import output
from lab.tables.records import Arch

FILES = LAB / "debs/control"
MANUAL = ("admin-guide/hw-vuln/ibpb-recipes", "admin-guide/hw-vuln/ibpb",
          "admin-guide/hw-vuln/ibpb-cgroup", "admin-guide/hw-vuln/spectre-arm",
          "userspace-api/ibpb", "arch/arm64/pseudo-nmi")


def package(workspace: Workspace, arch: Arch, version: str, directory: Path) -> None:
    say("Building ibpbctl")
    flags = {name: output("dpkg-buildflags", "--get", name, env={"DEB_HOST_ARCH": arch.debian})
             for name in ("CPPFLAGS", "CFLAGS", "LDFLAGS")}
    with tempfile.TemporaryDirectory(dir=workspace.cache.run_dir) as objects:
        root = Path(objects, "root")
        tools.make(workspace.cache, arch, "ibpbctl", workspace.path / "tools", f"O={objects}",
                   *map("=".join, flags.items()), f"DESTDIR={root}", "ibpbctl_install")
        output(f"{arch.cross}strip", root / "usr/bin/ibpbctl")
        output("gzip", "-9n", root / "usr/share/man/man1/ibpbctl.1")
        install(FILES / "copyright", root / "usr/share/doc/ibpbctl/copyright", 0o644)
        for page in filter(workspace.tree.has, (f"Documentation/{name}.rst" for name in MANUAL)):
            install(workspace.path / page, root / "usr/share/doc/ibpbctl" / page, 0o644)
        files = sorted(file.relative_to(root) for file in root.rglob("*") if file.is_file())
        for script in "postinst", "postrm":
            install(FILES / script, root / "DEBIAN" / script)
        # dpkg-shlibdeps knows only the libraries of installed architectures.
        symbols = output("readelf", "--version-info", root / "usr/bin/ibpbctl")
        (root / "DEBIAN/control").write_text((FILES / "control").read_text().format(
            version=version, architecture=arch.debian,
            glibc=max(re.findall("GLIBC_([0-9.]+)", symbols), key=version_order)))
        (root / "DEBIAN/md5sums").write_text(output("md5sum", *files, cwd=root) + "\n")
        output("chmod", "-R", "u=rwX,go=rX,g-s", root)
        output("dpkg-deb", "--root-owner-group", "--build", root, directory)
