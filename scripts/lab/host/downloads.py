# SPDX-License-Identifier: GPL-2.0
"""Downloads from Debian's archive, with an apt that needs no root and changes no setting."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lab.host.cache import Cache
from lab.host.messages import LabError, say
from lab.host.packages import ELSEWHERE, debian_release
from lab.host.process import logged, output, run, run_to_log
from lab.host.text import write_lines

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
Mirror = tuple[str, str]  # The URI and the suite.


@dataclass(frozen=True)
class Apt:
    options: list[str]
    log: Path
    failure: str  # Why the package lists are incomplete, if they are.

    def get(self, directory: Path, what: str, *arguments: str) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        logged(self.log, f"downloading {what}", "apt-get", *self.options, *arguments, cwd=directory)

    def get_source(self, directory: Path, package: str) -> None:
        self.get(directory, package, "source", "--download-only", "--only-source", package)

    def source_versions(self, package: str) -> list[str]:
        """Returns the versions on offer, oldest first."""
        shown = run("apt-cache", *self.options, "showsrc", "--only-source", package).stdout
        return sorted(set(re.findall("^Version: (.*)", shown, re.M)), key=version_order)


def version_order(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)]


def mirrors(release: str = "") -> list[Mirror]:
    """Returns the machine's own mirrors, with the suites of that Debian release or of its own."""
    host = debian_release()
    targets = "apt-get", "indextargets", "Component: main", "--format"
    # Before apt's first update, only the name in its sources is known.
    lines = (output(*targets, "$(REPO_URI) $(CODENAME)", "Origin: Debian")
             or output(*targets, "$(REPO_URI) $(RELEASE)", "--no-release-info"))
    found = re.findall(rf"^(\S+) (?:{host}|stable|oldstable)(-updates|-security)?$", lines, re.M)
    if not found:
        raise LabError(f"apt's sources name no Debian mirror for this machine's release, '{host}'",
                       ELSEWHERE)
    return sorted({(uri, (release or host) + suffix) for uri, suffix in found})


def main_mirror() -> str:
    return min(mirrors(), key=lambda mirror: "-" in mirror[1])[0]


@contextlib.contextmanager
def private_apt(cache: Cache, name: str, kind: str, sources: Sequence[Mirror],
                *settings: str) -> Iterator[Apt]:
    """The kind is deb or deb-src. The name is that of the state, which stays in the cache."""
    state = cache.built(f"apt-{name}")
    options = ["-q"] + [f"-o{setting}" for setting in (
        f"Dir::Etc::SourceList={state}/sources.list", "Dir::Etc::SourceParts=-",
        f"Dir::State::Lists={state}/lists", "Dir::State::Status=/dev/null", f"Dir::Cache={state}",
        "Acquire::Languages=none", "Acquire::Retries=3",
        "Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false", *settings)]
    log = cache.log(f"download-{name}")
    with cache.lock(f"built/apt-{name}"):
        for folder in "lists", "archives":
            (state / folder / "partial").mkdir(parents=True, exist_ok=True)
        write_lines(state / "sources.list",
                    (f"{kind} [signed-by={KEYRING}] {uri} {suite} main" for uri, suite in sources))
        failure = ""
        # Debian retires suites, and the others may still have what the caller wants.
        if run_to_log(log, "apt-get", *options, "--error-on=any", "update"):
            failure = f"not all of Debian's package lists could be fetched. Log: {log}"
            say(f"Warning: {failure}")
        yield Apt(options, log, failure)


def download(cache: Cache, directory: Path, architecture: str, *packages: str) -> list[Path]:
    """Returns the .deb files of the host's release for any Debian architecture."""
    say(f"Downloading {' '.join(packages)} ({architecture})")
    with private_apt(cache, architecture, "deb", mirrors(), f"APT::Architecture={architecture}",
                     f"APT::Architectures={architecture}") as apt:
        apt.get(directory, " ".join(packages), "download", *packages)
    return sorted(directory.glob("*.deb"))


def download_source(cache: Cache, directory: Path, package: str) -> None:
    say(f"Downloading {package} (source)")
    # The security suite lists some sources whose files it does not have.
    sources = [mirror for mirror in mirrors() if not mirror[1].endswith("-security")]
    with private_apt(cache, "source", "deb-src", sources) as apt:
        apt.get_source(directory, package)


def download_upstream(cache: Cache, directory: Path, package: str, release: str,
                      suites: Sequence[str], advice: str = "") -> Path:
    """Returns the upstream tarball of the last source package of a release, such as 7.3."""
    say(f"Downloading {package} {release}")
    mirror = main_mirror()
    with private_apt(cache, suites[-1], "deb-src", [(mirror, suite) for suite in suites]) as apt:
        versions = [version for version in apt.source_versions(package)
                    if re.match(rf"([0-9]+:)?{re.escape(release)}[-.~+]", version)]
        where = " or ".join(suites)
        if not versions and apt.failure:
            raise LabError(f"cannot look for {package} {release}: {apt.failure}",
                           f"Either the mirror cannot be reached, or Debian has retired {where}.",
                           advice)
        if not versions:
            raise LabError(f"Debian no longer has {package} {release} in {where}", advice)
        apt.get_source(directory, f"{package}={versions[-1]}")
    return next(directory.glob(f"{package}_*.orig.tar.?z"))
