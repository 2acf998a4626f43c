// SPDX-License-Identifier: GPL-2.0
/* Count the barrier instructions that ran. No other instruction is slowed. */
#include "judge.h"
#include "plugin.h"

static const char * const keys[NR_BARRIER_ROLES] = {
	[SWITCH_BARRIER]	= "barriers",
	[RSB_BARRIER]		= "rsb_barriers",
	[ERRATUM_FLUSH]		= "erratum_flushes",
	[BHB_BARRIER]		= "bhb_barriers",
	[FAULT_BARRIER]		= "fault_barriers",
	[ASID_FLUSH]		= "asid_flushes",
	[SPEC_CTRL_WRITE]	= "spec_ctrl_writes",
	[GUEST_EXIT_BARRIER]	= "guest_exit_barriers",
};

static struct tally tallies[NR_BARRIER_ROLES];

/* The site that each CPU is on its way to, from the caller that counts. */
static const struct barrier_site *called[MAX_CPUS];

static void caller_runs(unsigned int cpu, void *site)
{
	called[cpu_running(cpu)] = site;
}

static void barrier_runs(unsigned int given, void *data)
{
	unsigned int cpu = cpu_running(given);
	const struct barrier_site *site = data;
	enum barrier_role role = site->role;

	if (site->caller) {
		if (called[cpu] != site)
			return;
		called[cpu] = NULL;
	}
	if (role == RSB_BARRIER) {
		__atomic_add_fetch(&tallies[role].now, 1, __ATOMIC_RELAXED);
		role = SWITCH_BARRIER;
	}
	__atomic_add_fetch(&tallies[role].now, 1, __ATOMIC_RELAXED);
	if (judging && (role == SWITCH_BARRIER || role == GUEST_EXIT_BARRIER))
		judge_barrier(cpu);
}

void barriers_instrument(const struct insn *insn, const struct arch *arch)
{
	for (const struct barrier_site *site = arch->sites; site->function; site++) {
		qemu_plugin_vcpu_udata_cb_t runs;

		if (site->kind == insn->kind && symbol_matches(insn->pc, site->function))
			runs = barrier_runs;
		else if (site->caller && insn->target && symbol_matches(insn->pc, site->caller) &&
			 symbol_matches(insn->target, site->function))
			runs = caller_runs;
		else
			continue;
		qemu_plugin_register_vcpu_insn_exec_cb(insn->handle, runs, QEMU_PLUGIN_CB_R_REGS,
						       (void *)site);
		return;
	}
}

void barriers_instrument_guest_exit(const struct insn *insn)
{
	static const struct barrier_site site = { .role = GUEST_EXIT_BARRIER };

	qemu_plugin_register_vcpu_insn_exec_cb(insn->handle, barrier_runs, QEMU_PLUGIN_CB_R_REGS,
					       (void *)&site);
}

void barriers_mark(void)
{
	tallies_mark(tallies, NR_BARRIER_ROLES);
}

void barriers_report(const char *scope, bool total)
{
	tallies_report(scope, total, keys, tallies, NR_BARRIER_ROLES);
}
