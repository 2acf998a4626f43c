# SPDX-License-Identifier: GPL-2.0
"""The loads on a running Debian guest: eight clients on the host, or a user's job."""

import re
import time

from lab.debian import postgresql
from lab.debian.machine import LOOPBACK, Machine, time_limit
from lab.host.jobs import side_by_side
from lab.host.messages import LabError

PACKAGES = "apache2-utils", "libpq5", "redis-tools"
CLIENTS = 8
# The requests in one run of each load.
LENGTHS = {"machine": 1, "pipelines": 40, "build": 12, "pgbench": 400, "select": 2000,
           "container": 400, "php": 600, "journal": 600, "static": 4000, "redis": 10000, "idle": 1}
# The load "machine" runs these at once.
WHOLE_MACHINE = {"pgbench": 200, "container": 96, "php": 300, "build": 12, "pipelines": 40}
IDLE_SECONDS = 5


def pgbench(machine: Machine, service: str, *options: str) -> None:
    package = postgresql.unpack(machine.cache)
    # The caller's PG* variables must not steer it elsewhere.
    machine.output("env", "-i", package.root / package.programs / "pgbench", "-h", LOOPBACK,
                   f"-p{machine.ports[service]}", "-U", "bench", *options, "bench")


def transactions(machine: Machine, service: str, requests: int, *options: str) -> None:
    pgbench(machine, service, "--no-vacuum", f"-c{CLIENTS}", f"-t{requests // CLIENTS}", *options)


def pages(machine: Machine, path: str, requests: int) -> None:
    report = machine.output("ab", "-q", "-k", f"-s{time_limit()}", f"-c{CLIENTS}", f"-n{requests}",
                            f"http://{LOOPBACK}:{machine.ports['nginx']}{path}")
    # ab succeeds whatever the answers were.
    if failures := re.findall("^(?:Non-2xx|Failed requests: *[1-9]).*", report, re.M):
        raise LabError(f"nginx did not serve {path}", *failures, f"Log: {machine.log}")


def run_load(machine: Machine, load: str, requests: int) -> None:
    match load:
        case "machine":
            side_by_side(len(WHOLE_MACHINE), lambda part: run_load(machine, *part),
                         WHOLE_MACHINE.items())
        case "pipelines":
            machine.shell(f"/usr/lib/lab/pipelines {requests}", "alice")
        case "build":
            machine.shell(f"/usr/lib/lab/build {requests}", "bob")
        case "pgbench":
            transactions(machine, "postgresql", requests)
        case "select":
            transactions(machine, "postgresql", requests, "--select-only")
        case "container":
            transactions(machine, "container", requests)
        case "php":
            pages(machine, "/account", requests)
        case "journal":
            pages(machine, "/account-journal", requests)
        case "static":
            pages(machine, "/", requests)
        case "redis":
            machine.output("redis-benchmark", "-q", "-h", LOOPBACK, "-c", str(CLIENTS), "-t",
                           "set,get", "-p", str(machine.ports["redis"]), "-n", str(requests // 2))
        case "idle":
            time.sleep(IDLE_SECONDS)
        case _:
            raise LabError(f"unknown load '{load}'")


def start_container(machine: Machine) -> None:
    machine.shell("crun run --detach --bundle /srv/db db >/var/log/db.log 2>&1")


def wait_for_container(machine: Machine) -> None:
    """crun returns before the database in it takes connections."""
    machine.wait_for("the container", "grep 'ready to accept' /var/log/db.log")
