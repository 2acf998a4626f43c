/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_CMDLINE_H
#define SELFTESTS_IBPB_CMDLINE_H

#include <stdbool.h>

struct ibpb_option;

struct cmdline {
	const struct ibpb_option *ibpb;	/* NULL if absent or invalid */
	bool v2_off;			/* nospectre_v2 or mitigations=off */
	bool bhb_off;			/* nospectre_bhb or mitigations=off */
	bool nospectre_bhb;
	bool bhb_cond;			/* the last spectre_bhb= is cond */
	bool no_user_user;		/* in the last mitigations= */
	bool maxcpus;			/* some CPUs may come online after boot */
	bool x86_user_seccomp;		/* spectre_v2_user=seccomp[,ibpb] */
};

void cmdline_read(struct cmdline *cmdline);

#endif
