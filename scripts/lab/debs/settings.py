# SPDX-License-Identifier: GPL-2.0
"""The config to start from: the user's, the running kernel's or Debian's, less Debian's keys."""

import gzip
import lzma
import os
import re
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from lab.build import config
from lab.build.config import Options
from lab.build.rootfs import unpack_debs
from lab.build.source import Sources
from lab.host.downloads import version_order
from lab.host.messages import LabError, say
from lab.tables.records import ARCHES, Arch

# The option that tells each architecture, and Debian's usual flavour of it.
TARGETS = {"x86": ("CONFIG_X86_64", "amd64"), "arm64": ("CONFIG_ARM64", "arm64"),
           "arm": ("CONFIG_ARM", "armmp")}
RUNNING = Path(f"/boot/config-{os.uname().release}"), Path("/proc/config.gz")
DECOMPRESS: dict[str, Callable[[bytes], bytes]] = {".gz": gzip.decompress, ".xz": lzma.decompress}
SIGNING_KEY, GENERATED_KEY = "CONFIG_MODULE_SIG_KEY", "certs/signing_key.pem"
KEY_FILES = (SIGNING_KEY, "CONFIG_SYSTEM_TRUSTED_KEYS", "CONFIG_SYSTEM_REVOCATION_KEYS",
             "CONFIG_SYSTEM_BLACKLIST_HASH_LIST")


def read(file: Path) -> Options:
    if file.suffix in DECOMPRESS and file.is_file():
        try:
            lines = os.fsdecode(DECOMPRESS[file.suffix](file.read_bytes())).splitlines()
        except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error) as error:
            raise LabError(f"cannot unpack '{file}': {error}") from None
    else:
        lines = config.read_fragment(file)
    if not (options := config.parse(lines)):
        raise LabError(f"{file} sets no option")
    return options


def running() -> Path:
    for file in RUNNING:
        if file.exists():
            return file
    raise LabError(f"the running kernel's config is not in {' or '.join(map(str, RUNNING))}",
                   "Give --config FILE, or --arch ARCH for Debian's.")


def older_flavour(system: os.uname_result, base: str) -> tuple[Arch, str] | None:
    """Tells a kernel of Debian's that is older than the base, as Debian 12's 6.1 is.

    Its config would lose each option that has been renamed or split since.
    """
    if "Debian" in system.version and version_order(system.release)[:2] < version_order(base):
        for name, (_, usual) in TARGETS.items():
            if match := re.search(rf"-((?:rt-|cloud-)?{usual}(?:-lpae)?)$", system.release):
                return ARCHES[name], match[1]
    return None


def debians(sources: Sources, arch: Arch, flavour: str = "") -> Options:
    """Debian 12 and 13 have the configs of the default base only."""
    package = f"linux-config-{sources.series.bases[0]}"
    flavour = flavour or TARGETS[arch.name][1]
    say(f"Using Debian's config {flavour} of {package}")
    name = flavour.replace("-", "_", 1) if flavour.startswith("rt-") else f"none_{flavour}"
    with tempfile.TemporaryDirectory(dir=sources.cache.run_dir) as scratch:
        unpack_debs(sources.cache, Path(scratch), arch, package)
        return read(Path(scratch, "usr/src", package, f"config.{arch.debian}_{name}.xz"))


def arch_of(file: Path, options: Options, given: str | None) -> Arch:
    """Only a defconfig, which names no compiler, does not tell its architecture."""
    found = [name for name, (option, _) in TARGETS.items() if options.get(option) == "y"]
    if not found and "CONFIG_CC_VERSION_TEXT" in options:
        raise LabError(f"{file} is not for 64-bit x86, arm64 or arm")
    if found and given and found != [given]:
        raise LabError(f"{file} is for {found[0]}, not for {given}")
    if not (name := given or "".join(found[:1])):
        raise LabError(f"{file} is not a whole config: it names no architecture",
                       "For a defconfig, add --arch. To change a few options, use --fragment.")
    return ARCHES[name]


def choose(sources: Sources, file: Path | None, name: str | None) -> tuple[Arch, Options]:
    """Takes the command's --config and --arch."""
    if not file and name:
        return ARCHES[name], debians(sources, ARCHES[name])
    if not file and (older := older_flavour(os.uname(), sources.series.bases[0])):
        return older[0], debians(sources, *older)
    file = file or running()
    options = read(file)
    arch = arch_of(file, options, name)
    say(f"Using {file}, for {arch.name}")
    return arch, options


def check_key(name: str, file: str, in_source: Callable[[str], bool]) -> None:
    """kbuild would fail only after it has compiled everything."""
    if file in ("", GENERATED_KEY) or file.startswith("pkcs11:"):
        return
    if re.search("[^A-Za-z0-9_./+@-]", file):
        raise LabError(f"kbuild cannot take the path '{file}', which {name} names",
                       "Use only letters, digits and _ . / + @ -")
    # modules_install does not look for the signing key in the source.
    if not (os.path.isfile(file) and os.access(file, os.R_OK) if os.path.isabs(file)
            else name != SIGNING_KEY and in_source(file)):
        default = GENERATED_KEY if name == SIGNING_KEY else ""
        raise LabError(f"cannot read '{file}', which {name} names",
                       f'With --fragment, set it to the absolute path of a file, or "{default}".')


def combine(start: Options, changes: Options, in_source: Callable[[str], bool]) -> Options:
    """Debian names its keys by paths in its own build. The user's keys must exist."""
    start = dict(start)
    for name in KEY_FILES:
        file = start.get(name, "").strip('"')
        if file.startswith(("debian/", "output/")) and not in_source(file):
            say(f"Leaving out Debian's {name}, {file}")
            start[name] = '""'
    if start.get(SIGNING_KEY) == '""':
        start |= {SIGNING_KEY: f'"{GENERATED_KEY}"', "CONFIG_MODULE_SIG_ALL": "y"}
    # Of the mitigations that were renamed after 6.1, only this one is off by default.
    if "CONFIG_SLS" in start:
        start["CONFIG_MITIGATION_SLS"] = start.pop("CONFIG_SLS")
    options = config.parse(config.as_lines(start) + config.as_lines(changes))
    # Debian's source hashes each signed module with it, and else refuses them all in silence.
    if options.get("CONFIG_MODULE_SIG") == "y":
        options["CONFIG_CRYPTO_SHA256"] = "y"
    for name in KEY_FILES:
        check_key(name, options.get(name, "").strip('"'), in_source)
    return options
