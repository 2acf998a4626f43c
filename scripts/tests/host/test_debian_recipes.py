# SPDX-License-Identifier: GPL-2.0
"""The recipes of ibpb-recipes.rst, and those of its last release, on Debian 12 with its own units.

The tests share one guest and run in order: each recipe stays in force while the next is followed.
They read the outcome from /proc, and not from ibpbctl.
"""
# groups: debian slow

import contextlib
import re
import shlex
import signal
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor

import pytest

from lab.debian import BOOTS, DEBIAN, loads
from lab.debian.guide import PAGE, Guide
from lab.debian.machine import LOOPBACK, ssh
from lab.debian.system import fresh_system
from lab.host import process

RELEASED = Guide(DEBIAN / "released-recipes.rst")
LAUNCHERS = "atd", "dropbear", "template", "su", "sudo", "container"
NGINX, PHP, DATABASE = STACK = "nginx", "php8.2-fpm", "postgresql@15-main"
BARRIERS = "cat /sys/devices/system/cpu/cpu0/ibpb_barriers"
# ExecCondition= runs before the unit's own ExecStartPre=, and notes the flags then in force.
WATCH = "[Service]\nExecCondition=/bin/cp /proc/self/status /run/%N.first"

Process = namedtuple("Process", "domain pid uids cgroup")


@pytest.fixture(scope="module")
def guest(lab):
    """At the end of each of its boots, a fault in the kernel's log is an error."""
    lab.catalog.scenarios.read([BOOTS])
    # A time-out must remove the disk too.
    signal.signal(signal.SIGTERM, process.interrupt)
    with fresh_system(lab, lab.catalog.scenario("x86-cgroup")) as machine:
        for unit in "ssh", NGINX:
            folder = f"/etc/systemd/system/{unit}.service.d"
            machine.shell(f"mkdir -p {folder} && echo {shlex.quote(WATCH)} >{folder}/watch.conf")
        machine.shell("cp /srv/db/config.json /srv/db/config.plain")
        yield machine


@pytest.fixture
def guide(lab):
    return Guide(lab.sources.patched.files / PAGE)


def fails(guest, command):
    """Returns the output of a command that must fail in the guest itself."""
    result = guest.attempt(*ssh(command))
    assert 0 < result.returncode < 124, result
    return result.stdout + result.stderr


def status_values(guest, field, pids):
    """The guest's shell expands pids. A process may end before it is read."""
    command = f"for pid in {pids}; do sed -n 's/^{field}:\t//p' /proc/$pid/status; done | sort -u"
    return set(guest.shell(command).splitlines())


def members(unit):
    return f"$(cat /sys/fs/cgroup$(systemctl show -P ControlGroup {unit})/cgroup.procs)"


def flags(guest, unit):
    return status_values(guest, "IBPB", members(unit))


def flags_of_nginx_workers(guest):
    return status_values(guest, "IBPB", "$(pgrep -u www-data -x nginx)")


def domains(guest, *units):
    """Each unit must be in exactly one."""
    found = set()
    for unit in units:
        [domain] = status_values(guest, "IBPB_Domain", members(unit))
        assert int(domain) > 0, unit
        found.add(domain)
    return found


def began_with(guest, unit, field="IBPB"):
    """Returns the field as it was before the unit's first command, such as nginx -t."""
    [value] = re.findall(f"^{field}:\t(.*)", guest.shell(f"cat /run/{unit}.first"), re.M)
    return value


def check_nginx_began_outside_the_stack(guest):
    assert began_with(guest, NGINX).startswith("enter")
    assert began_with(guest, NGINX, "IBPB_Domain") not in domains(guest, DATABASE)


def check_units_run_and_are_valid(guest):
    assert guest.shell("systemctl is-system-running || systemctl --failed") == "running"
    log = guest.shell("journalctl -b -o cat _PID=1")
    assert log and not re.findall("^/etc/systemd/system/.*", log, re.M)


def check_container_serves(guest):
    loads.wait_for_container(guest)
    loads.run_load(guest, "container", 16)


def barriers_per_page(guest):
    loads.run_load(guest, "php", 40)
    before = int(guest.shell(BARRIERS))
    loads.run_load(guest, "php", 100)
    return (int(guest.shell(BARRIERS)) - before) / 100


@contextlib.contextmanager
def users_jobs(guest):
    """Starts a job for two users through each launcher, and yields all the guest's processes."""
    guest.shell("/usr/lib/lab/launch-users || { cat /var/log/launch-users.log; false; }")
    jobs = 2 * len(LAUNCHERS)
    guest.wait_for("the users' jobs", f"[ $(pgrep -c -u alice,bob -x sleep) = {jobs} ]")
    lines = guest.shell("/usr/lib/lab/list-domains").splitlines()
    try:
        yield [Process(*line.split(" ", 3)) for line in lines]
    finally:
        guest.shell("pkill -u alice,bob -x sleep")
        guest.wait_for("the end of the users' jobs", "! pgrep -u alice,bob -x sleep")


def in_domains(processes):
    return [one for one in processes if one.domain not in ("", "0")]


def check_jobs_share_a_domain_with_their_child(guest, processes, launcher):
    domain_of = {one.pid: one.domain for one in in_domains(processes)}
    for user in "alice", "bob":
        pid = guest.shell(f"pgrep -u {user} -f -x '/bin/sh /usr/lib/lab/linger {launcher}'")
        assert pid in domain_of, (launcher, user)
        assert Counter(domain_of.values())[domain_of[pid]] >= 2, (launcher, user)


def sharing_with_another_user(processes):
    return [one for one in in_domains(processes)
            if any(other.domain == one.domain and other.uids != one.uids for other in processes)]


def test_without_a_recipe_the_check_fails(guest):
    fails(guest, "ibpbctl check nginx")


@pytest.mark.parametrize("unit, drop_in", [("ssh", "no-domain"), ("redis-server", "stack")])
def test_a_refused_drop_in_stops_no_service(guest, unit, drop_in):
    guest.shell(f"install -D -m 644 -t /run/systemd/system/{unit}.service.d"
                f" /usr/src/ibpbctl/systemd/{drop_in}.conf")
    guest.shell(f"systemctl daemon-reload && systemctl restart {unit}")
    assert "not set" in guest.shell(f"journalctl -u {unit}")


def test_a_whole_machine(guest, guide):
    guide.follow(guest, "A whole machine")
    assert began_with(guest, "ssh").startswith("enter leave")
    assert guest.shell("sudo id -u", "admin") == "0"
    # They drop root, so each is alone.
    assert flags_of_nginx_workers(guest) == {"enter leave"}
    assert barriers_per_page(guest) >= 2


def test_no_launcher_puts_two_users_in_one_domain(guest):
    loads.start_container(guest)
    loads.wait_for_container(guest)
    with users_jobs(guest) as processes:
        for launcher in LAUNCHERS:
            check_jobs_share_a_domain_with_their_child(guest, processes, launcher)
    assert len(in_domains(processes)) > len(processes) / 2
    assert sharing_with_another_user(processes) == []


def test_the_control_with_child_domains_does_and_the_status_warns(guest):
    guest.shell("ibpbctl set system.slice child-domains")
    with users_jobs(guest) as processes:
        status = guest.shell("ibpbctl status 2>&1")
    guest.shell("ibpbctl set system.slice none && crun delete --force db")
    for cgroup in "atd.service", "dropbear.service", "job@bob.service":
        assert cgroup in {one.cgroup for one in sharing_with_another_user(processes)}
    assert "several users" in status


def test_several_services_in_one_domain(guest, guide):
    guide.follow(guest, "Several services in one domain")
    assert len(domains(guest, *STACK)) == 1
    assert barriers_per_page(guest) < 1
    guest.shell(f"systemctl restart {PHP}")
    assert len(domains(guest, *STACK)) == 1


def test_a_shielded_daemon_leaves_the_stack(guest, guide):
    guide.follow(guest, "One daemon that holds secrets")
    assert len(domains(guest, NGINX, DATABASE)) == 2
    check_nginx_began_outside_the_stack(guest)
    assert len(domains(guest, PHP, DATABASE)) == 1


def test_no_domain_wins_over_the_stack(guest, guide):
    guide.follow(guest, "Several people under one user ID")
    assert flags(guest, PHP) == {"enter leave"}


def test_a_container(guest, guide):
    guide.follow(guest, "A container")
    check_container_serves(guest)


def test_persistent_words_survive_a_restart(guest, guide):
    guide.follow(guest, "Machines with SMT")
    guest.shell(f"systemctl restart {PHP} {DATABASE}")
    assert flags(guest, PHP) == {"enter leave"}
    assert flags(guest, DATABASE) == {"enter leave domain stibp"}
    check_units_run_and_are_valid(guest)


def test_undoing_a_policy(guest, guide):
    guide.follow(guest, "Undoing a policy")
    assert guest.shell("find /sys/fs/cgroup/system.slice -path '*.service/cgroup.ibpb'"
                       " -exec cat {} + | sort -u") == "none"
    of_php = status_values(guest, "IBPB_Domain", members(PHP))
    assert of_php and of_php.isdisjoint(domains(guest, DATABASE))
    assert flags_of_nginx_workers(guest) == {"enter leave"}


def test_no_domain_on_the_root_ends_the_automatic_domains(guest):
    guest.shell("ibpbctl set / no-domain")
    assert flags(guest, DATABASE) == {"enter leave"}


def test_domains_for_services_only(guest, guide):
    guide.follow(guest, "Domains for services only")
    assert guest.shell("grep IBPB: /proc/self/status", "admin") == "IBPB:\tenter leave"
    guest.shell("cp /srv/db/config.plain /srv/db/config.json")
    loads.start_container(guest)
    with users_jobs(guest) as processes:
        check_jobs_share_a_domain_with_their_child(guest, processes, "atd")
    assert sharing_with_another_user(processes) == []


def test_released_every_service_on_its_own(guest):
    # The released commands get the files of today, but only those that they copy themselves.
    guest.shell("systemctl disable ibpb.service && rm /usr/lib/systemd/system/ibpb*.service")
    RELEASED.follow(guest, "Every service on its own")
    check_units_run_and_are_valid(guest)
    assert began_with(guest, NGINX).startswith("enter leave")
    for unit in "ssh", "cron", "serial-getty@ttyS0":
        assert flags(guest, unit) == {"enter leave"}, unit
    assert "postgresql" in fails(guest, "ibpbctl check postgresql")


def test_released_redis_starts_in_a_domain_though_it_may_run_no_program(guest):
    assert guest.shell("systemctl show -P NoExecPaths redis-server") == "/"
    port = str(guest.ports["redis"])
    assert guest.output("redis-cli", "-h", LOOPBACK, "-p", port, "ping") == "PONG"
    assert flags(guest, "redis-server") == {"enter leave domain"}


def test_released_finding_what_to_group(guest):
    [top] = RELEASED.commands("Finding what to group")
    with ThreadPoolExecutor() as pool:
        load = pool.submit(loads.run_load, guest, "php", 300)
        pairs = guest.shell(top).splitlines()
        load.result()
    assert any(PHP in pair and DATABASE in pair for pair in pairs), pairs


def test_released_stack_is_one_domain_from_boot(guest):
    RELEASED.follow(guest, "Several services in one domain")
    RELEASED.follow(guest, "Machines with SMT")
    # Its spectre_v2_user=on must leave the mode alone.
    assert guest.shell("cat /sys/devices/system/cpu/ibpb_mode") == "cond"
    assert len(domains(guest, *STACK)) == 1


def test_released_shielded_daemon_alone_is_protected(guest):
    guest.shell("systemctl disable ibpb.service")
    RELEASED.follow(guest, "One daemon that holds secrets")
    assert flags(guest, NGINX) == {"enter domain"}
    check_nginx_began_outside_the_stack(guest)
    assert flags(guest, "redis-server") == {"none"}
    assert began_with(guest, "ssh") == "none"


def test_released_shielded_daemon_is_protected_by_its_slice(guest):
    guest.shell("rm /etc/systemd/system/*/stack.conf && systemctl daemon-reload"
                " && systemctl restart nginx")
    assert began_with(guest, NGINX).startswith("enter")
    assert flags_of_nginx_workers(guest) == {"enter domain"}


def test_released_container_is_protected_by_its_own_configuration(guest):
    RELEASED.follow(guest, "A container")
    check_container_serves(guest)
    pids = "$(cat /sys/fs/cgroup/containers/db/cgroup.procs)"
    assert status_values(guest, "IBPB", pids) == {"enter leave domain"}


def test_a_closed_appliance_has_no_barrier_and_starts_no_shielded_daemon(guest, guide):
    guide.follow(guest, "A closed appliance")
    assert guest.shell(BARRIERS) == "0"
    assert "inactive" in fails(guest, "systemctl is-active nginx")
    assert "no protection" in guest.shell("journalctl -b -u ibpb-shielded")
