# SPDX-License-Identifier: GPL-2.0
"""The README's commands for a server, in a Debian 12 that boots Debian's kernel through GRUB.

The tests share one guest, and run in order.
"""
# groups: debian slow

import re
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from debs_builder import build_debs, names
from lab import ROOT
from lab.debian import BOOTS
from lab.debian.machine import ssh
from lab.debian.system import fresh_system
from lab.host import downloads, process
from mock_series import succeeds

UNITS = "ibpb.service ibpb-shielded.service"
# The same release as the default base's source, so that only the suffix puts ours first.
DEBIANS = "grub-pc", "initramfs-tools", "linux-image-6.12-cloud-amd64"


@pytest.fixture(scope="module")
def release(lab):
    return lab.series.release_of(lab.sources.stock.source) + "+ibpb"


@pytest.fixture(scope="module")
def built(lab, tmp_path_factory):
    kernel = lab.catalog.kernel("x86-debian-stock")
    kernel = replace(kernel, stock=False, configs=(*kernel.configs, "debian-package"))
    return build_debs(lab, kernel, tmp_path_factory.mktemp("debs"))


def send(guest, files, directory, user):
    for file in files:
        with file.open("rb") as data:
            guest.output(*ssh(f"mkdir -p {directory} && cat >{directory}/{file.name}", user),
                         stdin=data)


def add_grub(lab, guest, work):
    """The guest has no network, so the host fetches what apt would."""
    (work / "status").write_text(guest.shell("cat /var/lib/dpkg/status") + "\n")
    (work / "partial").mkdir()
    with downloads.private_apt(lab.cache, "guest", "deb", downloads.mirrors("bookworm"),
                               "APT::Architecture=amd64", "APT::Architectures=amd64",
                               f"Dir::State::Status={work}/status",
                               f"Dir::Cache::Archives={work}") as apt:
        apt.get(work, "GRUB", "install", "-y", "--download-only", "--no-install-recommends",
                *DEBIANS)
    send(guest, [*work.glob("*.deb"), Path(__file__).with_name("add-grub.sh")], "/var/tmp", "root")
    guest.shell("sh /var/tmp/add-grub.sh")


@pytest.fixture(scope="module")
def guest(lab, built, tmp_path_factory):
    """At the end of each of its boots, a fault in the kernel's log is an error."""
    lab.catalog.scenarios.read([BOOTS])
    scenario = replace(lab.catalog.scenario("x86-cgroup"), name="x86-grub", plugin=("none",))
    # A time-out must remove the disk too.
    signal.signal(signal.SIGTERM, process.interrupt)
    with fresh_system(lab, scenario) as machine:
        add_grub(lab, machine, tmp_path_factory.mktemp("grub"))
        send(machine, built[0].iterdir(), "debs", "admin")
        yield machine


def follow(guest, first):
    """Runs the README's block that starts with these words, and returns what it printed."""
    [block] = re.findall(rf"\n\n(    {first}.*?)\n\n", (ROOT / "README").read_text(), re.S)
    printed = ""
    for command in re.split(r"(?<!\|)\n", block):
        if command.strip() == "sudo reboot":
            guest.reboot_from_disk()
        elif not command.strip().startswith("scripts/debs"):
            printed += guest.shell(f"exec 2>&1; {command}", "admin") + "\n"
    return printed


def test_the_packages_and_what_the_command_says(lab, built, release):
    directory, printed = built
    assert names(directory) == ["ibpbctl", f"linux-headers-{release}", f"linux-image-{release}"]
    assert "Leaving out Debian's CONFIG_MODULE_SIG_KEY" in printed and "Secure Boot" in printed
    workspace = lab.cache.root / "work" / lab.sources.stock.source.name / "debs-x86"
    assert [file.name for file in workspace.glob("*/certs/signing_key.*")] == ["signing_key.x509"]


def test_the_headers_build_a_module(built, release, tmp_path):
    succeeds("dpkg-deb", "-x", *built[0].glob("linux-headers-*"), tmp_path)
    (tmp_path / "Kbuild").write_text("obj-m := mine.o\n")
    (tmp_path / "mine.c").write_text('#include <linux/module.h>\nMODULE_LICENSE("GPL");\n')
    succeeds("make", "-C", tmp_path / f"usr/src/linux-headers-{release}", f"M={tmp_path}")
    assert f"vermagic={release} ".encode() in (tmp_path / "mine.ko").read_bytes()


def test_grub_boots_it_with_domains(guest, release):
    assert re.search(r"^Mode:? +domains", follow(guest, "scripts/debs"), re.M)
    assert guest.shell("cat /proc/cmdline").startswith(f"BOOT_IMAGE=/boot/vmlinuz-{release} ")
    assert guest.shell("cat /sys/devices/system/cpu/ibpb_mode") == "domains"
    assert guest.shell("systemctl is-system-running || systemctl --failed") == "running"
    assert int(guest.shell("sed -n 's/^IBPB_Domain://p' /proc/$(cat /run/nginx.pid)/status")) > 0
    # An unsigned module would have been refused, and one from elsewhere would taint.
    assert guest.shell("cat /sys/module/virtio_net/initstate /sys/module/virtio_net/taint"
                       ).split() == ["live"]


def test_ibpbctl_is_whole_and_no_unit_is_enabled(guest):
    assert guest.shell("dpkg --verify ibpbctl") == ""
    assert ".TH IBPBCTL" in guest.shell("zcat /usr/share/man/man1/ibpbctl.1.gz", "alice")
    # An image's first boot applies the presets.
    for step in "true", "systemctl preset ibpb.service":
        assert guest.shell(f"{step} && systemctl show -P UnitFileState {UNITS}").split() == [
            "disabled", "static"]
    assert guest.shell(f"systemctl show -P ActiveState {UNITS}").split() == ["inactive"] * 2


def test_an_upgrade_leaves_a_shielded_daemon_running(guest):
    guest.shell("install -D -m 644 -t /etc/systemd/system/nginx.service.d"
                " /usr/share/ibpbctl/systemd/shielded.conf"
                " && systemctl daemon-reload && systemctl restart nginx")
    state = "systemctl show -p ActiveState,InvocationID nginx ibpb-shielded"
    before = guest.shell(state)
    assert before.count("ActiveState=active") == 2
    guest.shell("sudo dpkg -i debs/ibpbctl_*.deb", "admin")
    assert guest.shell(state) == before
    guest.shell("ibpbctl check --domain nginx")


def test_grub_prefers_a_later_release_from_debian(guest, release):
    later = f"/boot/vmlinuz-{release.rpartition('.')[0]}.999+deb12-amd64"
    menu = guest.shell(f"cp /vmlinuz {later} && grub-mkconfig && rm {later}")
    assert re.findall(r"^\tlinux\t(\S+)", menu, re.M)[0] == later


def test_going_back(guest):
    guest.shell("systemctl enable ibpb.service")
    printed = follow(guest, "sudo rm ")
    assert "may not start:\n/etc/systemd/system/nginx.service.d/shielded.conf" in (
        printed.replace("\r", ""))
    assert re.fullmatch(r"BOOT_IMAGE=\S+deb12-cloud-amd64 ((?!ibpb).)*",
                        guest.shell("cat /proc/cmdline"))
    assert guest.shell("find /boot /etc /usr /var/lib/dpkg -name '*ibpb*'") == ""
