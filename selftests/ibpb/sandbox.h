/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_SANDBOX_H
#define SELFTESTS_IBPB_SANDBOX_H

#include <stdbool.h>

#include "meter.h"
#include "peer.h"

/*
 * Cgroups and peers for one test. All peers inherit the cgroups' descriptors.
 * The test itself stays in the cgroup where it was started.
 */
struct sandbox {
	int root;
	int base;		/* a child of the root, with no-domain */
	int top;		/* its child */
	int a, b;		/* children of @top */
	int a1, a2;		/* children of @a */
	char name[32];		/* of @base */
	int program;		/* exec_peer */
	struct meter meter;
	struct peer peers[8];
	unsigned int nr_peers;
};

/* Returns NULL, or the reason to skip the test. */
const char *sandbox_open(struct sandbox *box);
/* Kills the peers and removes the cgroups. */
bool sandbox_close(struct sandbox *box);

/* As peer_spawn(), but exits the test if that fails. */
struct peer *spawn(struct sandbox *box, struct peer *parent, enum spawn how, int cgroup);
/* A peer that has executed a program in @cgroup, as a service does. */
struct peer *start(struct sandbox *box, int cgroup);

/* As meter_sees_between(), where the policy decides the count. */
bool has_rate(struct sandbox *box, struct peer *first, struct peer *second, enum rate conditional);

#endif
