# SPDX-License-Identifier: GPL-2.0
"""What the documents show of the baselines: the rows of each generated table, and the chart.

A cell is text in which number() marks the places of the recorded values. Its expressions are
those of a scenario's expect lines.
"""

import re
from collections.abc import Sequence

from lab.bench.rows import TAIL

Rows = Sequence[Sequence[str]]
NUMBER = re.compile(r"\{(?P<baseline>\S+) (?P<decimals>\d|%) (?P<expression>[^}]+)\}")
BASE = "6.12"
ARMS = "arm", "arm64"
CORES = "a9", "a72"
TRUST_BOOTS = "n1", "v2", "kpti-n1", "kpti-v2"
PMR, DAIF = ("pmr_reads", "pmr_writes"), ("daif_reads", "daif_writes")


def percent(value: float) -> str:
    """In whole percent, unless that would round up to 100."""
    return f"{value:z.0f}" if value < 99.5 else f"{value:.1f}"


def number(expression: str, decimals: int | str = 0, baseline: str = BASE) -> str:
    """With "%" for the decimals, percent() chooses them."""
    return f"{{{baseline} {decimals} {expression}}}"


def per_op(window: str, *keys: str, decimals: int = 0, baseline: str = BASE) -> str:
    total = " + ".join(f"{window}.{key}" for key in keys)
    return number(f"({total}) / {window}.ops", decimals, baseline)


def saved(load: str, ours: str = "barriers", theirs: str = "barriers") -> str:
    """A load named stack-LOAD is LOAD with the web stack in one domain."""
    always = f"x86-always:always-{load.removeprefix('stack-')}.{theirs}"
    return number(f"100 * (1 - x86-domains:domains-{load}.{ours} / {always})", "%", "services")


def service(label: str, load: str, has_saving: bool = True) -> list[str]:
    def barriers(window: str) -> str:
        return "{} ({} to {})".format(*(number(f"{window}.{key}", baseline="services")
                                        for key in ("barriers", "fewest", "most")))

    least, most = saved(load, "most", "fewest"), saved(load, "fewest", "most")
    return [label, "" if load.startswith("stack-") else barriers(f"x86-always:always-{load}"),
            barriers(f"x86-domains:domains-{load}"),
            f"{saved(load)}% ({least} to {most})" if has_saving else ""]


def model(label: str, stock: str, patched: str) -> list[str]:
    return [label, *(number(f"service-{core}-stock:{stock}.barriers") + " → "
                     + number(f"service-{core}:{patched}.barriers") for core in CORES)]


def hand_over(label: str, group: str, mode: str, key: str = "kernel_insns") -> list[str]:
    return [label, *(per_op(f"bench-{arch}{group}-stock:fifo", key) + " → "
                     + per_op(f"bench-{arch}{group}-{mode}:fifo", key) for arch in ARMS)]


def tail(arch: str, mode: str) -> str:
    return number(TAIL["instructions"].replace("pipe.", f"bench-{arch}-tail-{mode}:pipe."))


def spawn(label: str, load: str) -> list[str]:
    return [label, *(per_op(f"cgroup-spawn-{arch}-stock:{load}", "kernel_insns") + " → "
                     + per_op(f"cgroup-spawn-{arch}:{load}", "kernel_insns") for arch in ARMS)]


def policy(label: str, load: str, *functions: str) -> list[str]:
    """Before the first request the policy is two patched branches, which "nobody" runs too."""
    def added(boot: str) -> str:
        total = " + ".join(f"{boot}:{load}.fn.{name}" for name in ("__schedule", *functions))
        return number(f"({total}) / {boot}:{load}.ops"
                      f" - {boot}:nobody.fn.__schedule / {boot}:nobody.ops + 2")

    return [label, *(added(f"policy-cost-{core}-cond") for core in CORES)]


def calls(label: str, window: str, *boots: str) -> list[str]:
    return [label, *(per_op(f"trusted-cost-{boot}:{window}", "kernel_insns") for boot in boots)]


def trust_switch(label: str, window: str) -> list[str]:
    return [label, *(per_op(f"trusted-cost-{boot}:{window}", "fn.arch_ibpb_set_trust")
                     for boot in TRUST_BOOTS)]


def transaction(label: str, key: str, decimals: int = 0) -> list[str]:
    cells = [" → ".join(per_op(f"arm64-{boot}:{prefix}{boot}-pgbench", key, decimals=decimals,
                               baseline="services") for prefix in ("un", ""))
             for boot in ("trusted", "trusted-kpti")]
    return [label, cells[0], "", cells[1], ""]


def masking(label: str, scenario: str, baseline: str = BASE) -> list[str]:
    cells = [label]
    for window, decimals in (f"{scenario}:syscall", 0), (f"{scenario}:pipe", 1):
        for register in PMR, DAIF:
            cells.append(" + ".join(per_op(window, key, decimals=decimals, baseline=baseline)
                                    for key in register))
        cells.append(per_op(window, "kernel_insns", baseline=baseline))
    return cells


def lazy(label: str, load: str) -> list[str]:
    def total(mode: str, *keys: str) -> str:
        return "(" + " + ".join(f"mask-loads-{mode}:{load}.{key}" for key in keys) + ")"

    def shares(decimals: int, *keys: str) -> str:
        return ", ".join(number(f"100 * {total(mode, *keys)} / {total('daif', *keys)}", decimals)
                         + "%" for mode in ("eager", "lazy"))

    return [label, shares(1, "kernel_insns"), shares(0, *PMR, *DAIF),
            " of ".join(number(total("lazy", key)) for key in ("pmr_reads", "spans"))]


def accesses(load: str, register: Sequence[str]) -> list[str]:
    return [per_op(f"{name}:{load}", *register) for name in ("pmr-count-stock", "pmr-count")]


def frames(key: str) -> list[str]:
    return [per_op(f"bench-arm-stmmac-{mode}:frames", key) for mode in ("stock", "default")]


# In docs/*.md, each follows a line "<!-- generated table: NAME -->".
MARKDOWN: dict[str, Rows] = {
    "services": [
        ["Load", "Barriers under `always`", "Under `domains`", "Saved"],
        service("A whole machine", "machine"),
        service("The same, with the web stack in one domain", "stack-machine"),
        service("One user's 40 shell pipelines, and a `tar` into `gzip`", "pipelines"),
        service("Another's `make -j4` of 12 small files", "build"),
        service("PostgreSQL, 400 of pgbench's default transactions", "pgbench"),
        service("The same, in a crun container", "container"),
        service("PostgreSQL, 2,000 `SELECT`s", "select"),
        service("nginx, php-fpm and PostgreSQL, 600 pages", "php"),
        service("The same, logging to journald", "journal"),
        service("The 600 pages, with the web stack in one domain", "stack-php"),
        service("nginx, 4,000 static pages", "static", has_saving=False),
        service("Redis, 10,000 requests", "redis", has_saving=False),
        service("Five idle seconds", "idle", has_saving=False)],
    "stock-services": [
        ["", "Stock x86", "Stock x86, `spectre_v2_user=on`", "Stock arm64", "arm64, `always`"],
        ["Barriers per pgbench transaction",
         *(per_op(f"{boot}-pgbench", "barriers", baseline="services") for boot in (
             "x86-stock:stock", "x86-stock-full:stock-full", "arm64-stock:stock",
             "arm64-always:always"))]],
    "models": [
        ["Barriers, stock → `ibpb=cond`", *ARMS],
        model("Service, N = 20, as in sysbench's read-write test", "sysbench", "sysbench"),
        model("Service, N = 7, as in pgbench", "pgbench", "pgbench"),
        model("Service, N = 1", "single", "single"),
        model("Call, sandboxes with both flags", "call", "call"),
        model("Call, sandboxes with only the leave flag", "call", "confined")],
    "policy": [
        ["Instructions that `ibpb=cond` adds to a context switch", *ARMS],
        policy("Between two tasks without flags, once another has them", "bystanders"),
        policy("Between protected tasks of one domain", "together"),
        policy("Between protected processes, without the barrier itself", "both", "ibpb_issue")],
    "instructions": [
        ["Kernel instructions, stock → patched", *ARMS],
        hand_over("Hand-over, no option", "", "default"),
        hand_over("Hand-over, `ibpb=cond`, no task requests protection", "", "cond"),
        hand_over("The same, but a third task requests it", "-bystander", "cond"),
        hand_over("The same, but both request it", "-asked", "cond"),
        ["Switch tail, from the return of `switch_to()` to that of `__schedule()`",
         *(f"{tail(arch, 'stock')} → {tail(arch, 'default')}" for arch in ARMS)],
        spawn("Fork and exit, `ibpb=cond`", "fork"),
        spawn("Fork, exec and exit, `ibpb=cond`", "exec")],
    "cgroup-write": [
        ["", "For 1,000 sleeping threads", "For 10,000",
         "Longest wait of a real-time thread on that CPU, for 10,000"],
        ["Instructions for one write, on arm64",
         *(number(f"cgroup-write-10000:{name}")
           for name in ("few.kernel_insns", "many.kernel_insns", "watched.delay"))]],
    "trusted": [
        ["Kernel instructions", "Neoverse N1", "V2", "N1 with KPTI", "V2 with KPTI"],
        calls("Null system call, outsider", "outsider", *TRUST_BOOTS),
        calls("The same, member", "syscall", *TRUST_BOOTS),
        calls("The same, under `nospectre_bhb`", "syscall", *["nospectre"] * 2,
              *["kpti-nospectre"] * 2),
        trust_switch("Choosing the vectors, between two outsiders", "outsiders"),
        trust_switch("The same, between a member and an outsider", "mixed"),
        transaction("A pgbench transaction, ordinary → trusted", "kernel_insns"),
        transaction("BHB loops in that transaction", "bhb_loops", 1)],
    "pseudo-nmi": [
        ["Reads + writes", "Null system call: PMR", "DAIF", "Instructions",
         "Hand-over: PMR", "DAIF", "Instructions"],
        masking("Stock", "pmr-count-stock"),
        masking("Patched", "pmr-count"),
        masking("Patched, no exit check", "pmr-count-skip-check"),
        masking("Patched, lazy", "lazy-count"),
        masking("Stock, pseudo-NMIs off", "pmr-count-off-stock"),
        masking("Patched, pseudo-NMIs off", "pmr-count-off"),
        masking("Patched, Linux 7.3", "pmr-count", "7.3")],
    "lazy": [
        ["Against no pseudo-NMIs", "Instructions: eager, lazy", "PMR and DAIF accesses",
         "Interrupts deferred"],
        lazy("hackbench", "hackbench"), lazy("Page faults", "faults"), lazy("Signals", "signals"),
        lazy("Fork and exec", "exec"), lazy("A pipe under a 50 kHz timer", "timers"),
        lazy("Sleeps of 20 us", "naps"), lazy("A flood of UDP packets", "packets")],
    "stmmac": [
        ["Per frame sent and received", "Stock", "Patched"],
        ["Indirect calls", *frames("indirect_calls")],
        ["Kernel instructions", *frames("kernel_insns")]],
}

# In plain text, each follows an indented title line that starts with these words.
HEADLINE_TITLE = "Barriers that ibpb=domains saves"
HEADLINE: Rows = [
    ["PostgreSQL under pgbench", saved("pgbench") + "%"],
    ["Shell pipelines", saved("pipelines") + "%"],
    ["A small build", saved("build") + "%"],
    ["A whole machine", saved("machine") + "%"],
    ["The same, with its web stack in one domain", saved("stack-machine") + "%"]]
COUNTS_TITLE = "Stock   Patched"
COUNTS: Rows = [
    ["Barriers in a model browser using PR_IBPB, arm",
     number("service-a9-stock:call.barriers"), number("service-a9:confined.barriers")],
    ["Instructions after switch_to() on arm64", tail("arm64", "stock"), tail("arm64", "default")],
    ["PMR accesses per null system call", *accesses("syscall", PMR)],
    ["PMR accesses per pipe write, read and switch", *accesses("pipe", PMR)],
    ["DAIF accesses for the same", *accesses("pipe", DAIF)],
    ["stmmac, indirect calls per frame sent and received", *frames("indirect_calls")]]

# The load that docs/performance.svg shows of each comparison.
CHARTED = {"arm-cond": "pipe", "arm64-cond": "pipe", "arm-stmmac-default": "frames",
           "arm-tail-default": "tail", "arm64-tail-default": "tail"}
