/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_CGROUP_H
#define SELFTESTS_IBPB_CGROUP_H

#include <stdbool.h>

#include "meter.h"
#include "peer.h"

/*
 * Cgroups and peers for one test. A cgroup is a descriptor of its directory, which
 * all peers inherit. The test itself stays in the cgroup where it was started.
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

/* These return a descriptor, or -1. */
int cgroup_make(int parent, const char *name);
int cgroup_mount_v1(const char *name);

/* These return 0 or -errno. */
int cgroup_write(int cgroup, const char *file, const char *text);
int cgroup_move(int cgroup, const char *file, const struct peer *peer);

/* The contents of cgroup.ibpb. The next call overwrites them. */
const char *cgroup_words(int cgroup);

/* What a valid write of @words must return on this machine. */
int result_of_writing(const char *words);

/* Writes @words to cgroup.ibpb, and logs the result unless it is that. */
bool set_words(int cgroup, const char *words);

/* As meter_sees_between(), where the policy decides the count. */
bool has_rate(struct sandbox *box, struct peer *first, struct peer *second, enum rate conditional);

#endif
