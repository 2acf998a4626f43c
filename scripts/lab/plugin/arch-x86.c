// SPDX-License-Identifier: GPL-2.0
/* x86-64 kernels. */
#include "plugin.h"

static const struct barrier_site sites[] = {
	{ "arch_ibpb_barrier*",		INSN_WRMSR,	SWITCH_BARRIER },
	/* On 6.12, kernel entry, VM exit and the BPF JIT may call this too. */
	{ "entry_ibpb",			INSN_WRMSR,	RSB_BARRIER, "arch_ibpb_barrier_full" },
	/* Stock's two sites, and the functions that they may be inlined into. */
	{ "cond_mitigation*",		INSN_WRMSR,	SWITCH_BARRIER },
	{ "switch_mm_irqs_off*",	INSN_WRMSR,	SWITCH_BARRIER },
	{ "ib_prctl_set*",		INSN_WRMSR,	SWITCH_BARRIER },
	{ "arch_prctl_spec_ctrl_set*",	INSN_WRMSR,	SWITCH_BARRIER },
	/* From 6.18 on, all of them call this. No board turns its other callers on. */
	{ "write_ibpb",			INSN_WRMSR,	SWITCH_BARRIER },
	{ "update_spec_ctrl_cond",	INSN_WRMSR,	SPEC_CTRL_WRITE },
	{ }
};

static bool in_kernel(__u64 pc)
{
	return pc >> 63;
}

/* REX, the CS that pads a call to a thunk, and NOTRACK. */
static bool is_prefix(__u8 byte)
{
	return (byte & 0xf0) == 0x40 || byte == 0x2e || byte == 0x3e;
}

static bool is_retpoline(__u64 pc)
{
	return symbol_matches(pc, "__x86_indirect_*thunk_*");
}

static bool is_return_thunk(__u64 pc)
{
	return symbol_matches(pc, "*_return_thunk") || symbol_matches(pc, "srso_*");
}

/* A branch through a thunk counts as what it stands for, and only once. */
static enum insn_kind decode_relative(struct insn *insn, bool call)
{
	__u32 offset = le32_at(insn->bytes + insn->size - 4);

	insn->target = insn->pc + insn->size + sign_extend(offset, 32);

	if (is_retpoline(insn->pc) || is_return_thunk(insn->pc))
		return INSN_OTHER;
	if (is_retpoline(insn->target))
		return call ? INSN_INDIRECT_CALL : INSN_INDIRECT_JUMP;
	return call ? INSN_CALL : INSN_OTHER;
}

static void decode(struct insn *insn)
{
	const __u8 *op = insn->bytes, *end = op + insn->size;

	while (op < end && is_prefix(*op))
		op++;
	if (end - op < 2)
		return;

	if ((op[0] == 0xe8 || op[0] == 0xe9) && end - op == 5)
		insn->kind = decode_relative(insn, op[0] == 0xe8);
	else if (op[0] == 0xff && (op[1] >> 3 & 7) == 2)
		insn->kind = INSN_INDIRECT_CALL;
	else if (op[0] == 0xff && (op[1] >> 3 & 7) == 4 && !is_retpoline(insn->pc))
		insn->kind = INSN_INDIRECT_JUMP;
	else if (op[0] == 0x0f && op[1] == 0x30)
		insn->kind = INSN_WRMSR;
}

const struct arch arch_x86 = { "x86", in_kernel, decode, sites };
