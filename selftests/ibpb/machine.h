/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_MACHINE_H
#define SELFTESTS_IBPB_MACHINE_H

#include <sched.h>
#include <stdbool.h>

#include "cmdline.h"

enum arch { ARCH_ARM, ARCH_ARM64, ARCH_X86 };

/*
 * What the running kernel says that it does. report_test checks this against
 * the CPU and the command line; the other tests hold the kernel to it.
 */
struct machine {
	enum arch arch;		/* the kernel's, which need not be ours */
	struct cmdline cmdline;
	char report[512];	/* the spectre_v2 line, without its newline */
	char ibpb_field[64];	/* what follows "; IBPB: " in it, or "" */
	enum mode mode;		/* of the barrier */
	enum mode prctl_mode;	/* of the standard prctl; x86's also steers STIBP */
	int directions;		/* what the standard prctl and seccomp ask for */
	bool has_pr_ibpb;	/* the kernel knows the prctl */
	bool has_policy;	/* and the policy is in charge, so that it works */
	cpu_set_t cpus;		/* those that we may run on */
};

/* Filled in before main() runs. */
extern struct machine machine;

bool report_has(const char *text);

static inline bool is_conditional(enum mode mode)
{
	return mode == MODE_COND || mode == MODE_SECCOMP;
}

#endif
