/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_MODE_H
#define SELFTESTS_IBPB_MODE_H

#include <stdbool.h>

enum mode {
	MODE_UNNEEDED,		/* the CPUs need no barrier */
	MODE_OFF,		/* they need one, and it is disabled or does not work */
	MODE_ALWAYS,
	MODE_COND,
	MODE_SECCOMP,
	MODE_DOMAINS,
};

/* One valid value of ibpb=. */
struct ibpb_option {
	const char *value;	/* as in ibpb= and in the ibpb_mode file */
	enum mode mode;
	int directions;		/* the flags that the standard prctl and seccomp set */
	const char *report;	/* what follows "; IBPB: " in the spectre_v2 report */
};

/* Both return NULL if no option matches. */
const struct ibpb_option *ibpb_option_for_value(const char *value);
const struct ibpb_option *ibpb_option_for_report(const char *field);

bool is_conditional(enum mode mode);

#endif
