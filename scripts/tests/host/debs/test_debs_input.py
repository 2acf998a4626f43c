# SPDX-License-Identifier: GPL-2.0
"""What scripts/debs makes of a config, and what it refuses before it downloads or builds."""

import gzip
import lzma
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from lab.build import config
from lab.commands import debs
from lab.debs import ibpbctl, kernel, settings
from lab.host.messages import LabError
from lab.tables.records import ARCHES
from mock_series import succeeds

WHOLE = '# Linux\n\nCONFIG_CC_VERSION_TEXT="gcc"\nCONFIG_ARM64=y\n# CONFIG_ARM is not set\n'
FILES = {"whole": WHOLE.encode(), "whole.gz": gzip.compress(WHOLE.encode()),
         "whole.xz": lzma.compress(WHOLE.encode()), "crlf": WHOLE.replace("\n", "\r\n").encode(),
         "cut.gz": gzip.compress(WHOLE.encode())[:30], "plain.xz": WHOLE.encode(), "empty": b"",
         "fragment": b"CONFIG_KVM=y\n", "typo": b"\nKVM=y\n", "binary": b"MZ\xea\x07\0\xc0",
         "riscv": WHOLE.replace("ARM64", "RISCV").encode()}


def system(release, vendor="Debian"):
    return os.uname_result(("Linux", "server", release, f"#1 SMP {vendor}", ""))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(os, "uname", lambda: system("6.12.9+deb13-amd64"))
    monkeypatch.setattr(settings, "RUNNING", (Path("boot"), Path("proc.gz")))
    for name, content in FILES.items():
        Path(name).write_bytes(content)
    os.symlink("nowhere", "link")


@pytest.mark.parametrize("arguments, message", [
    ([], "required: DIR"),
    ([""], "needs a path"),
    (["."], "not an empty directory"),
    (["whole"], "not an empty directory"),
    (["link"], "not an empty directory"),
    (["no/out"], "parent must exist"),
    (["out"], "not in boot or proc.gz\n  Give --config"),
    (["out", "--arch", "riscv"], "choose from .*arm64"),
    (["out", "--config", "none.xz"], "cannot read 'none.xz'"),
    (["out", "--config", "."], "must be a regular file"),
    (["out", "--config", "cut.gz"], "cannot unpack 'cut.gz'"),
    (["out", "--config", "plain.xz"], "cannot unpack 'plain.xz'"),
    (["out", "--config", "binary"], "is not text"),
    (["out", "--config", "empty"], "sets no option"),
    (["out", "--config", "fragment"], "not a whole config.*\n.*--fragment"),
    (["out", "--config", "riscv", "--arch", "arm"], "not for 64-bit x86, arm64 or arm"),
    (["out", "--config", "whole", "--arch", "arm"], "is for arm64, not for arm"),
    (["out", "--fragment", "typo"], "typo:2: not a config line"),
    (["out", "--tree", "none"], "cannot read 'none'"),
])
def test_refusals(arguments, message):
    with pytest.raises(LabError, match=message):
        debs.main(arguments)
    assert not os.path.exists("cache") and not os.path.exists("out")


@pytest.mark.parametrize("name", ["whole", "whole.gz", "whole.xz", "crlf"])
def test_a_config_tells_its_architecture(name):
    options = settings.read(Path(name))
    assert options == config.parse(WHOLE.splitlines())
    assert settings.arch_of(Path(name), options, None).name == "arm64"


def test_a_defconfig_takes_the_given_architecture():
    assert settings.arch_of(Path("fragment"), {"CONFIG_KVM": "y"}, "arm").name == "arm"


def test_the_running_config_is_the_first_that_exists():
    for name in "proc.gz", "boot":
        Path(name).touch()
        assert settings.running() == Path(name)


@pytest.mark.parametrize("release, vendor, expected", [
    ("6.1.0-40-amd64", "Debian", (ARCHES["x86"], "amd64")),
    ("6.1.0-40-cloud-arm64", "Debian", (ARCHES["arm64"], "cloud-arm64")),
    ("6.1.0-40-armmp-lpae", "Debian", (ARCHES["arm"], "armmp-lpae")),
    ("6.12.9+deb13-amd64", "Debian", None),
    ("6.1.0-rpi7-rpi-v8", "Debian", None),
    ("6.1.9-mine-amd64", "", None),
])
def test_debians_older_kernel_gives_only_its_flavour(release, vendor, expected):
    assert settings.older_flavour(system(release, vendor), "6.12") == expected


def test_a_later_running_kernel_gets_a_warning(capsys):
    sources = SimpleNamespace(given=Path("tree"), series=SimpleNamespace(base="6.12"))
    for release in "6.12.8", "6.12.9", "6.12.10":
        debs.warn_if_outdated(sources, release)
        assert ("GRUB prefers" in capsys.readouterr().err) == (release == "6.12.8")


def combined(start, changes=""):
    options = settings.combine(config.parse(start.splitlines()), config.parse(changes.splitlines()),
                               "certs/vendor.pem".__eq__)
    return config.as_lines(options)


@pytest.mark.parametrize("key", ["output/signing_key.pem", ""])
def test_debians_keys_give_way_to_a_generated_one(key, capsys):
    assert combined(f'# CONFIG_MODULE_SIG_ALL is not set\nCONFIG_MODULE_SIG_KEY="{key}"\n'
                    'CONFIG_SYSTEM_TRUSTED_KEYS="debian/certs/debian-uefi-certs.pem"') == [
        "CONFIG_MODULE_SIG_ALL=y", 'CONFIG_MODULE_SIG_KEY="certs/signing_key.pem"',
        'CONFIG_SYSTEM_TRUSTED_KEYS=""']
    assert "Leaving out Debian's CONFIG_SYSTEM_TRUSTED_KEYS" in capsys.readouterr().err


@pytest.mark.parametrize("key", [os.path.realpath("/bin/true"), "pkcs11:token=mine"])
def test_the_users_key_stays_and_signs(key):
    lines = ['CONFIG_SYSTEM_TRUSTED_KEYS="certs/vendor.pem"', f'CONFIG_MODULE_SIG_KEY="{key}"']
    assert combined("\n".join(lines)) == lines
    assert combined('CONFIG_MODULE_SIG_KEY="output/key.pem"', lines[1]) == [
        "CONFIG_MODULE_SIG_ALL=y", lines[1]]


@pytest.mark.parametrize("name, file", [
    ("SYSTEM_REVOCATION_KEYS", "keys/revoked.pem"), ("SYSTEM_TRUSTED_KEYS", "/no/key.pem"),
    ("MODULE_SIG_KEY", "certs/vendor.pem"), ("MODULE_SIG_KEY", "/etc"), ("MODULE_SIG_KEY", "/a b")])
def test_a_key_that_kbuild_cannot_use_is_an_error(name, file):
    with pytest.raises(LabError, match=f"'{file}', which CONFIG_{name} names"):
        combined(f'CONFIG_{name}="{file}"')


def test_a_renamed_mitigation_stays_on():
    assert combined("CONFIG_SLS=y") == ["CONFIG_MITIGATION_SLS=y"]


def test_signed_modules_bring_sha256():
    assert "CONFIG_CRYPTO_SHA256=y" in combined("CONFIG_CRYPTO_SHA256=m", "CONFIG_MODULE_SIG=y")


def test_btf_brings_pahole(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert "pahole" in kernel.build_packages(ARCHES["x86"], {"CONFIG_DEBUG_INFO_BTF": "y"})
    assert "pahole" not in kernel.build_packages(ARCHES["x86"], {})


def test_a_fragment_comes_last_so_that_it_decides_a_choice():
    assert combined("# CONFIG_B is not set\nCONFIG_A=y", "CONFIG_B=y") == [
        "CONFIG_A=y", "CONFIG_B=y"]


@pytest.mark.parametrize("changes, kept, message", [
    ({}, {"CONFIG_IBPB_POLICY": "n"}, "ibpb= would do nothing"),
    ({}, {"CONFIG_LOCALVERSION": '"-My_Board"'}, "cannot be part of a package's name"),
    ({"CONFIG_IBPB_DEFAULT_COND": "y"}, {}, "fragments\n  CONFIG_IBPB_DEFAULT_COND=y"),
])
def test_what_kconfig_made_of_it_is_checked(changes, kept, message):
    good = {"CONFIG_IBPB_POLICY": "y", "CONFIG_LOCALVERSION": '"-v8"'}
    kernel.check({}, good)
    with pytest.raises(LabError, match=message):
        kernel.check(changes, good | kept)


def test_lost_options_are_listed(capsys):
    kernel.report_losses({"A": "y", "B": "m", "C": "m", "D": "n"}, {"C": "y"}, Path("log"))
    assert Path("log").read_text() == "A\nB\n" and "2 options" in capsys.readouterr().err


@pytest.fixture
def workspace(tmp_path):
    """Its make generates a key, compiles two files and writes no package."""
    def make(log, *_, progress):
        Path("certs").mkdir()
        Path(settings.GENERATED_KEY).touch()
        log.write_text("  CC      init/main.o\n  CC [M]  fs/xfs/xfs_log.o\n")
        progress()

    return SimpleNamespace(path=tmp_path, objects=tmp_path, make=make,
                           cache=SimpleNamespace(root=tmp_path, log=Path))


def test_a_build_shows_progress_and_a_failed_one_leaves_no_key(workspace, tmp_path, capsys):
    with pytest.raises(LabError, match="no linux-image package"):
        kernel.package(workspace, ARCHES["x86"], "1-1", tmp_path)
    assert "2 files compiled; at CC [M] fs/xfs/xfs_log.o" in capsys.readouterr().err
    assert os.listdir("certs") == []


def test_debug_information_needs_more_space(workspace, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10e9))
    drivers = "".join(f"CONFIG_D{number}=m\n" for number in range(7000))
    Path(".config").write_text(drivers)
    kernel.check_space(workspace)
    Path(".config").write_text(f"{drivers}CONFIG_DEBUG_INFO=y\n")
    with pytest.raises(LabError, match="about 35 GB .* 10 GB free\n.*LAB_CACHE"):
        kernel.check_space(workspace)


@pytest.mark.parametrize("has_own_copy", [False, True])
def test_a_purge_disables_only_the_packages_unit(tmp_path, has_own_copy):
    units = tmp_path / "etc/systemd/system"
    link = units / "sysinit.target.wants/ibpb.service"
    link.parent.mkdir(parents=True)
    link.symlink_to("../ibpb.service")
    if has_own_copy:
        (units / "ibpb.service").touch()
    succeeds("sh", ibpbctl.FILES / "postrm", "purge", DPKG_ROOT=tmp_path)
    assert link.is_symlink() == has_own_copy
