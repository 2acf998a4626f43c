# SPDX-License-Identifier: GPL-2.0
"""The search for calls in the switch tail, on small listings in the form of objdump's."""
# groups: switch

import pytest

from tail_calls import faults

NO_FAST_PATH = "no fast path to the return"
# Each listing continues the one in test_faults(), after the switch.
CASES = {
    "both sides of a branch are followed, and code that nothing reaches is not": ("arm64", """
         8: cbz x0, 14 <__schedule+0x14>
         c: ret
        10: bl 90 <behind_a_static_key>
        14: bl 80 <helper.isra.0>
        18: b c <__schedule+0xc>""", ["helper"]),
    "the lock and a slow path may be called": ("arm64", """
         8: bl 80 <_raw_spin_unlock>
         c: tbz w0, #1, 14 <__schedule+0x14>
        10: bl 90 <finish_dead_task>
        14: ret""", []),
    "a slow path on every way out is no slow path": ("arm64", """
         8: bl 90 <finish_dead_task>
         c: ret""", [NO_FAST_PATH]),
    "nothing runs after a trap or a smashed stack": ("arm64", """
         8: b.eq 14 <__schedule+0x14>
         c: brk #0x800
        10: bl 80 <helper>
        14: bl 90 <__stack_chk_fail>
        18: bl 80 <helper>""", [NO_FAST_PATH]),
    "a conditional return goes on, and a jump to a function is a call": ("arm", """
         8: popeq {r4, pc}
         c: blx r3
        10: b.w 80 <helper>""", ["(indirect)", "helper"]),
    "bls is a branch, and clang's label is no function": ("arm", """
         8: bls 10 <.Ltmp1>
         c: bx lr
00000010 <.Ltmp1>:
        10: blls 80 <helper>
00000014 <next_function>:
        14: bl 90 <other>""", ["helper"]),
    "relocations name the callees": ("x86", """
         8: jmp d <__schedule+0xd>
            9: R_X86_64_PC32 .altinstr_aux-0x4
         d: cs call 13 <__schedule+0x13>
            f: R_X86_64_PLT32 .text+0x3c
        13: jmp 18 <__schedule+0x18>
            14: R_X86_64_PLT32 __x86_return_thunk-0x4""", ["static_helper"]),
}


@pytest.mark.parametrize("arch, tail, expected", CASES.values(), ids=list(CASES))
def test_faults(arch, tail, expected):
    call = "call" if arch == "x86" else "bl"
    assert faults(arch, f"""
00000040 l     F .text  00000010 static_helper
00000000 <__schedule>:
         0: {call} 60 <before_the_switch>
         4: {call} 70 <__switch_to>{tail}""") == expected


def test_a_listing_without_the_switch_does_not_pass():
    assert faults("arm64", "00000000 <__schedule>:\n 0: ret") == ["no switch_to() in __schedule()"]
