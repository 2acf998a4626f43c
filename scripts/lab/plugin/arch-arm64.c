// SPDX-License-Identifier: GPL-2.0
/* arm64 kernels. Firmware runs at low addresses, and so is never counted. */
#include "plugin.h"

static const struct barrier_site sites[] = {
	{ "call_*_arch_workaround_1",	INSN_FIRMWARE_CALL,	SWITCH_BARRIER },
	{ "check_and_switch_context",	INSN_TLB_FLUSH,		ASID_FLUSH },
	{ }
};

static const struct {
	__u32 mask;
	__u32 value;
	enum insn_kind kind;
} encodings[] = {
	{ 0xfc000000, 0x94000000, INSN_CALL },		/* bl */
	{ 0xfffffc1f, 0xd63f0000, INSN_INDIRECT_CALL },	/* blr */
	{ 0xfffffc1f, 0xd61f0000, INSN_INDIRECT_JUMP },	/* br */
	{ 0xffffffe0, 0xd5384600, INSN_PMR_READ },	/* mrs ICC_PMR_EL1 */
	{ 0xffffffe0, 0xd5184600, INSN_PMR_WRITE },	/* msr ICC_PMR_EL1 */
	{ 0xffffffe0, 0xd53b4220, INSN_DAIF_READ },	/* mrs DAIF */
	{ 0xffffffe0, 0xd51b4220, INSN_DAIF_WRITE },	/* msr DAIF */
	{ 0xfffff0df, 0xd50340df, INSN_DAIF_WRITE },	/* msr DAIFSet, msr DAIFClr */
	{ 0xfffffffe, 0xd4000002, INSN_FIRMWARE_CALL },	/* hvc #0, smc #0 */
	{ 0xffffffff, 0xd508871f, INSN_TLB_FLUSH },	/* tlbi vmalle1 */
	{ }
};

static bool in_kernel(__u64 pc)
{
	return pc >> 63;
}

static void decode(struct insn *insn)
{
	__u32 word = le32_at(insn->bytes);

	for (int i = 0; encodings[i].mask; i++) {
		if ((word & encodings[i].mask) == encodings[i].value)
			insn->kind = encodings[i].kind;
	}
	if (insn->kind == INSN_CALL)
		insn->target = insn->pc + sign_extend(word, 26) * 4;
}

/* The nVHE hypervisor's vectors for a guest run at low addresses. */
static bool is_guest_exit_barrier(const struct insn *previous, const struct insn *insn)
{
	return le32_at(previous->bytes) == 0x320183e0 &&	/* mov w0, #ARCH_WORKAROUND_1 */
	       le32_at(insn->bytes) == 0xd4000003;		/* smc #0 */
}

const struct arch arch_arm64 = { "arm64", in_kernel, decode, sites, is_guest_exit_barrier };
