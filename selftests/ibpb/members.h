/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_MEMBERS_H
#define SELFTESTS_IBPB_MEMBERS_H

#include "sandbox.h"

/* All peers below are in this sandbox, in cgroups that have both flags. */
extern struct sandbox box;

bool is_in(struct peer *peer);
/* In no cgroup's domain, whatever it has requested for itself. */
bool is_out(struct peer *peer);

/* These also count the barriers between the two. */
bool together(struct peer *first, struct peer *second);
bool in_two_domains(struct peer *first, struct peer *second);
/* @peer is out, and shares no identity with @other. */
bool alone(struct peer *peer, struct peer *other);

struct peer *fork_from(struct peer *parent);
struct peer *thread_of(struct peer *peer);
bool execs(struct peer *peer);
bool move(struct peer *peer, int cgroup);

/* Whether a seccomp filter counts as the program's own request. */
bool filter_is_a_request(void);

#endif
