/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_MACHINE_H
#define SELFTESTS_IBPB_MACHINE_H

#include <sched.h>
#include <stdbool.h>

#include "cmdline.h"
#include "mode.h"

enum arch { ARCH_ARM, ARCH_ARM64, ARCH_X86 };

/*
 * What the running kernel reports. report_test checks this against the CPU and
 * the command line; the other tests check the kernel's behaviour against it.
 */
struct machine {
	enum arch arch;		/* of the kernel, which may differ from the test's */
	struct cmdline cmdline;
	char report[512];	/* the spectre_v2 line without its newline */
	char ibpb_field[64];	/* what follows "; IBPB: " in that line, or "" */
	char ibpb_mode[32];	/* the sysfs file without its newline, or "" */
	const struct ibpb_option *selected;	/* its value; NULL if absent or "arch" */
	enum mode mode;		/* in effect for the barrier */
	enum mode prctl_mode;	/* of the standard prctl, which on x86 also controls STIBP */
	int directions;		/* the flags that the standard prctl and seccomp set */
	int implied_flags;	/* the PR_IBPB_CGROUP_* that the mode gives every task */
	bool has_policy;	/* the kernel has CONFIG_IBPB_POLICY */
	bool policy_in_use;	/* and uses it, which on x86 needs ibpb= */
	cpu_set_t cpus;		/* those that the test may run on */
};

/* Filled in before main() runs. */
extern struct machine machine;

bool report_has(const char *text);
bool report_begins(const char *text);

/*
 * Under ibpb=seccomp, a filter requests barriers even if some CPU has none that
 * works. The kernel then issues them where it can, but reports no protection.
 */
bool filters_get_unreported_barriers(void);

#endif
