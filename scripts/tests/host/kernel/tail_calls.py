# SPDX-License-Identifier: GPL-2.0
"""Follows every branch of __schedule() from the end of switch_to() to its return.

Code behind a static key that is off has no branch to it, and is not visited.
"""

import re
from dataclasses import dataclass

from lab.host.process import output

# Out of line by configuration: CONFIG_UNINLINE_SPIN_UNLOCK.
LOCKS = "_raw_spin_unlock"
# Each is behind a test that fails on an ordinary switch.
SLOW_PATHS = (
    "run_balance_callbacks|finish_dead_task|__mmdrop|__kmap_local_sched_in"
    "|__tick_nohz_task_switch|__warn_printk|warn_slowpath_fmt|__stack_chk_fail"
    # On 7.3. The inlined unlock tests for a preemption, which the scheduler has disabled.
    "|__balance_callbacks|__SCT__WARN_trap|preempt_schedule(_common|_thunk)?"
    # 7.3's hrtick: only a switch that has to arm or cancel a timer.
    "|ktime_get|hrtick_cond_restart|hrtimer_(start_range_ns|cancel)|__hrtimer_rearm_deferred")

CONDITION = "(eq|ne|cs|cc|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"
WIDTH = r"(\.[nw])?"
# The first pattern that matches the start of an instruction gives its kind.
KINDS = {
    "arm": {
        "jump": f"b{WIDTH} ",
        "branch": f"(b{CONDITION}|cbn?z){WIDTH} ",
        "conditional return": rf"(pop|ldm)\S*{CONDITION}{WIDTH} .*pc}}|bx{CONDITION} lr",
        "return": "(pop|ldm).*pc}|bx lr",
        "call": rf"blx?{CONDITION}?{WIDTH} |bx|tb[bh]|\S+ pc,",
        "trap": r"udf|\.word|\.short|\.inst"},
    "arm64": {
        "jump": "b ", "branch": r"b\.|[ct]bn?z ", "call": "(bl|blr|br) ", "return": "ret",
        "trap": "brk "},
    "x86": {
        "call": r"call|jmp.*\*", "jump": "jmp", "branch": "j", "return": "ret", "trap": "ud2|int3"},
}


@dataclass
class Instruction:
    address: str
    kind: str
    target: str
    callee: str


def disassemble(arch, file):
    """The file is vmlinux or kernel/sched/core.o."""
    objdump = f"{arch.cross}objdump"
    part = "--section=.sched.text" if file.suffix == ".o" else "--disassemble=__schedule"
    # Apart, because --section would also leave out the symbols of the other sections.
    symbols = output(objdump, "-t", file)
    # Without -z, the relocations of a literal pool of zeros would follow the instruction before it.
    return symbols + output(objdump, "-drz", "--no-show-raw-insn", part, file)


def decode(arch, address, text):
    text = re.sub("^(cs|notrack) ", "", " ".join(text.split()))
    kind = next((kind for kind, pattern in KINDS[arch].items() if re.match(pattern, text)), "plain")
    operand = re.search("([0-9a-f]+) <([^+>]+)", text)
    target, callee = operand.groups() if operand else ("", "(indirect)")
    return Instruction(address, kind, target, "__schedule" if callee.startswith(".L") else callee)


def relocated(arch, text, functions):
    """A relocation names a static function by its section and offset."""
    symbol, addend = re.fullmatch("([^-+]*)(.*)", text).groups()
    offset = int(addend or "0", 16) + (4 if arch == "x86" else 0)
    return functions.get((symbol, offset), text) if symbol.startswith(".") else symbol


def read_schedule(arch, listing):
    code, functions, inside = [], {}, False
    for line in listing.splitlines():
        if match := re.fullmatch(r"([0-9a-f]+) .* F (\.\S+)\s.* (\S+)", line):
            functions[match[2], int(match[1], 16)] = match[3]
        # clang leaves some local labels in the symbol table.
        elif match := re.fullmatch(r"[0-9a-f]+ <(?!\.L)(.*)>:", line):
            inside = match[1] == "__schedule"
        elif inside and (match := re.match(r"\s*[0-9a-f]+: R_\w+\s+(\S+)", line)):
            code[-1].callee = relocated(arch, match[1], functions)
        elif inside and (match := re.match(r"\s*([0-9a-f]+):\s(.*)", line)):
            code.append(decode(arch, *match.groups()))
    return code


def faults(arch, listing, allowed=LOCKS, slow_paths=SLOW_PATHS):
    """Returns the callees that match neither pattern, and says if every way out is a slow one."""
    code = read_schedule(arch, listing)
    index_of = {instruction.address: index for index, instruction in enumerate(code)}
    pending = [(index + 1, False) for index, instruction in enumerate(code)
               if instruction.kind == "call" and re.fullmatch("__switch_to(_asm)?",
                                                              instruction.callee)]
    if not pending:
        return ["no switch_to() in __schedule()"]

    seen, forbidden, has_fast_path = set(), set(), False
    while pending:
        index, is_slow = place = pending.pop()
        if index == len(code) or place in seen:
            continue
        seen.add(place)
        kind = code[index].kind
        callee = re.sub(r"\.(isra|constprop|part)\..*", "", code[index].callee)
        if callee.startswith(".altinstr_aux"):
            kind = "plain"  # static_cpu_has(): this jump is patched away at boot.
        elif "return" in kind or callee.endswith("__x86_return_thunk"):
            has_fast_path |= not is_slow
        elif kind in ("jump", "branch") and callee == "__schedule":
            pending.append((index_of[code[index].target], is_slow))
        elif kind in ("jump", "branch", "call") and callee != "__schedule":
            if re.fullmatch(slow_paths, callee):
                is_slow |= kind != "branch"  # The way on is that of a branch not taken.
            elif not re.fullmatch(allowed, callee):
                forbidden.add(callee)
            has_fast_path |= kind == "jump" and not is_slow
        never_returns = kind == "call" and callee == "__stack_chk_fail"
        if kind not in ("jump", "return", "trap") and not never_returns:
            pending.append((index + 1, is_slow))
    return sorted(forbidden) + ([] if has_fast_path else ["no fast path to the return"])
