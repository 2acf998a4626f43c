/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_CGROUP_H
#define SELFTESTS_IBPB_CGROUP_H

#include <stdbool.h>

#include "peer.h"

/* A cgroup is a descriptor of its directory. */

/* These return a descriptor, or -1. */
int cgroup_open_root(void);
int cgroup_make(int parent, const char *name);
int cgroup_mount_v1(const char *name);

/* Also removes the cgroups below it. */
bool cgroup_remove(int parent, const char *name);

/* These return 0 or -errno. */
int cgroup_write(int cgroup, const char *file, const char *text);
int cgroup_move(int cgroup, const char *file, const struct peer *peer);

/* The contents of cgroup.ibpb. The next call overwrites them. */
const char *cgroup_words(int cgroup);

/* What a valid write of @words must return on this machine. */
int result_of_writing(const char *words);

/* Writes @words to cgroup.ibpb, and logs the result unless it is that. */
bool set_words(int cgroup, const char *words);

#endif
