/* SPDX-License-Identifier: GPL-2.0 */
/* What PR_IBPB is to answer on this machine. */
#ifndef SELFTESTS_IBPB_FLAGS_H
#define SELFTESTS_IBPB_FLAGS_H

#include "../kselftest.h"
#include "files.h"
#include "machine.h"
#include "peer.h"

/* The flags in force for a task that would have @flags under ibpb=cond. */
static inline int flags_in_force(int flags)
{
	if (is_conditional(machine.mode))
		return flags;
	return machine.mode == MODE_ALWAYS ? BOTH_WAYS : 0;
}

/* Checks both GET and the status line, of @peer or else of the caller. */
static inline bool has_flags(struct peer *peer, int flags)
{
	static const char * const names[] = {
		"none", "enter", "leave", "enter leave",
		"domain", "enter domain", "leave domain", "enter leave domain",
	};
	int want = flags_in_force(flags);
	int seen = peer ? peer_act(peer, IBPB_GET) : act(IBPB_GET);
	const char *status = status_field(peer ? peer->tid : getpid(), "IBPB");

	if (seen == want && !strcmp(status, names[want]))
		return true;

	ksft_print_msg("flags are %d \"%s\", not %d \"%s\"\n", seen, status, want, names[want]);
	return false;
}

/* Returns NULL, or the reason to skip a test of PR_IBPB. */
static inline const char *pr_ibpb_missing(void)
{
	if (!machine.has_pr_ibpb)
		return "needs a kernel with CONFIG_IBPB_POLICY";
	if (!machine.has_policy)
		return "needs ibpb= on x86";
	if (is_conditional(machine.mode) && act(IBPB_GET))
		return "needs a parent that has no flags and no domain";
	return NULL;
}

#endif
