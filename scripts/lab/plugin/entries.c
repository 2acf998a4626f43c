// SPDX-License-Identifier: GPL-2.0
/* Count arm64's entries from user space, and the BHB loops that come before them. */
#include "judge.h"
#include "plugin.h"

enum { USER_ENTRIES, USER_INTERRUPTS, BHB_LOOPS, NR_TALLIES };

static const char * const keys[NR_TALLIES] = { "user_entries", "user_interrupts", "bhb_loops" };

static struct tally tallies[NR_TALLIES];
static bool has_looped[MAX_CPUS];

static void loop_runs(unsigned int cpu, void *data)
{
	__atomic_add_fetch(&tallies[BHB_LOOPS].now, 1, __ATOMIC_RELAXED);
	has_looped[cpu_running(cpu)] = true;
}

static void entry_runs(unsigned int given, void *is_interrupt)
{
	unsigned int cpu = cpu_running(given);

	__atomic_add_fetch(&tallies[USER_ENTRIES].now, 1, __ATOMIC_RELAXED);
	__atomic_add_fetch(&tallies[USER_INTERRUPTS].now, !!is_interrupt, __ATOMIC_RELAXED);
	if (judging)
		judge_entry(cpu, has_looped[cpu]);
	has_looped[cpu] = false;
}

static void switch_runs(unsigned int cpu, void *data)
{
	judge_switch(cpu_running(cpu));
}

/*
 * "mov x30, #k" as the first or second instruction of a vector for EL0. Under KPTI the
 * vectors run at an address that has no symbol, so go by their alignment.
 */
static bool starts_loop(const struct insn *insn)
{
	return (le32_at(insn->bytes) & 0xffe0001f) == 0xd280001e && (insn->pc & 0x47b) == 0x400;
}

void entries_instrument(const struct insn *insn)
{
	qemu_plugin_vcpu_udata_cb_t runs;
	bool is_interrupt = false;

	if (starts_loop(insn)) {
		runs = loop_runs;
	} else if (symbol_starts(insn->pc, "el0t_??_*") && !symbol_matches(insn->pc, "*_handler")) {
		runs = entry_runs;
		is_interrupt = symbol_matches(insn->pc, "*_irq");
	} else if (judging && symbol_starts(insn->pc, "cpu_switch_to")) {
		runs = switch_runs;
	} else {
		return;
	}
	qemu_plugin_register_vcpu_insn_exec_cb(insn->handle, runs, QEMU_PLUGIN_CB_R_REGS,
					       (void *)is_interrupt);
}

void entries_mark(void)
{
	tallies_mark(tallies, NR_TALLIES);
}

void entries_report(const char *scope, bool total)
{
	tallies_report(scope, total, keys, tallies, NR_TALLIES);
}
