/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_CMDLINE_H
#define SELFTESTS_IBPB_CMDLINE_H

#include <stdbool.h>

enum mode {
	MODE_SAFE,		/* the CPUs need no barrier */
	MODE_OFF,		/* they do, and get none that works */
	MODE_ALWAYS,
	MODE_COND,
	MODE_SECCOMP,
};

/* One valid value of ibpb=, and how the report shows it. */
struct ibpb_option {
	const char *value;
	enum mode mode;
	int directions;		/* what the standard prctl and seccomp ask for */
	const char *report;	/* what follows "; IBPB: " */
};

struct cmdline {
	const struct ibpb_option *ibpb;	/* NULL if absent or invalid */
	bool has_ibpb;			/* valid or not */
	bool v2_off;
	bool bhb_off;
	bool x86_user_seccomp;		/* spectre_v2_user=seccomp[,ibpb] */
};

void cmdline_read(struct cmdline *cmdline);
const struct ibpb_option *ibpb_option_for_report(const char *field);

#endif
