# SPDX-License-Identifier: GPL-2.0
"""scripts/debs: writes Debian packages of the patched kernel and of ibpbctl."""

import os
import shutil
import tempfile
import time
from pathlib import Path

from lab.build import config
from lab.build.source import Sources
from lab.commands.options import Parser, open_lab, path
from lab.debs import ibpbctl, kernel, settings
from lab.host.downloads import version_order
from lab.host.messages import LabError, say
from lab.host.process import run

DESCRIPTION = """\
Fills DIR, which must be new or empty, with Debian packages of the patched kernel
and of ibpbctl, and installs neither. The source is Debian's, and the config the
running kernel's. Another architecture's config gives a cross-build.
The README says how to install them, and docs/installing.md what they hold."""
UNSIGNED = "Secure Boot refuses this kernel until you sign it: see docs/installing.md."


def check_directory(directory: Path) -> None:
    """Older packages there would be installed along with the new ones."""
    if os.path.lexists(directory) and not (directory.is_dir() and not any(directory.iterdir())):
        raise LabError(f"{directory} exists, and is not an empty directory", "Name a new one.")
    writable = directory if directory.exists() else directory.parent
    if not writable.is_dir() or not os.access(writable, os.W_OK | os.X_OK):
        raise LabError(f"cannot write to {directory}", "Its parent must exist and be writable.")


def warn_if_outdated(sources: Sources, release: str) -> None:
    if version_order(os.uname().release)[:3] > version_order(release):
        say(f"Warning: this machine runs {os.uname().release}, which GRUB prefers to {release}")
    package = f"linux-source-{sources.series.base}"
    plan = "" if sources.given else run("apt-get", "--simulate", "install", package).stdout
    if f"\nInst {package} [" in plan:
        say(f"Warning: apt has a newer {package}; to get its fixes, stop and upgrade it")


def main(arguments: list[str]) -> int:
    parser = Parser("debs", DESCRIPTION)
    parser.add_argument("directory", metavar="DIR", type=path)
    parser.add_argument("--config", metavar="FILE", type=path,
                        help="a whole config, which may end in .gz or .xz, or a defconfig")
    parser.add_argument("--arch", choices=list(settings.TARGETS),
                        help="without --config, take Debian's config for this architecture")
    parser.add_argument("--fragment", metavar="FILE", type=path, action="append", default=[],
                        help="options to change in the config; may be repeated")
    parser.add_source()
    options = parser.parse_args(arguments)
    check_directory(options.directory)
    changes = config.parse(line for file in options.fragment for line in config.read_fragment(file))
    sources = open_lab(options).sources
    sources.check()
    arch, start = settings.choose(sources, options.config, options.arch)

    with kernel.configured(sources, arch, start, changes) as workspace:
        kernel.check_space(workspace)
        release = sources.series.release_of(workspace.path)
        say(f"Packaging Linux {release} for {arch.debian}. {UNSIGNED}")
        warn_if_outdated(sources, release)
        # To dpkg, each build is an upgrade.
        version = f"{release}-{time.strftime('%Y%m%d%H%M%S', time.gmtime())}"
        built = Path(tempfile.mkdtemp(dir=sources.cache.run_dir))
        ibpbctl.package(workspace, arch, version, built)
        kernel.package(workspace, arch, version, built)
    try:
        options.directory.mkdir(exist_ok=True)
        for file in sorted(built.iterdir()):
            print("Wrote", shutil.move(file, options.directory))
    except OSError as error:
        raise LabError(f"cannot write to {options.directory}: {error}",
                       f"The other packages are in {built}.") from None
    print(UNSIGNED)
    return 0
