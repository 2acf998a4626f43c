/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_FLAGS_H
#define SELFTESTS_IBPB_FLAGS_H

#include <stdbool.h>

struct peer;

/* The flags in force for a task that would have @flags under ibpb=cond. */
int flags_in_force(int flags);

/* Checks PR_IBPB_GET and /proc/PID/status, for @peer or, if NULL, the caller. */
bool has_flags(struct peer *peer, int flags);

/* The line IBPB_Domain of /proc/PID/status, for @peer or the caller. It is 0 if missing. */
unsigned long long domain_number(struct peer *peer);

/* Whether that line puts two members of domains in the same one, or in two. */
bool have_one_number(struct peer *first, struct peer *second);
bool have_two_numbers(struct peer *first, struct peer *second);

/* Returns NULL, or the reason to skip a test of PR_IBPB. */
const char *pr_ibpb_missing(void);

#endif
