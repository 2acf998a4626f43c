/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_PEER_H
#define SELFTESTS_IBPB_PEER_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

#include "action.h"

/*
 * A process or thread that performs actions on request, through two pipes.
 * While both sides are on one CPU, a request is exactly two context switches.
 */
struct peer {
	pid_t tid;
	bool is_thread;
	pthread_t thread;
	int requests[2];
	int replies[2];
};

/* These exit the test if they fail. */
void peer_fork(struct peer *peer);
void peer_thread(struct peer *peer);
void peer_stop(struct peer *peer);

/* Returns what act() returned in the peer, or -EPIPE if the peer is gone. */
int peer_act(struct peer *peer, enum action action);

enum spawn {
	BY_FORK,
	BY_VFORK,
	BY_THREAD,
	BY_FORK_INTO_USER_NS,
	BY_VFORK_INTO_USER_NS,
	BY_POSIX_SPAWN,		/* of the parent's program, which must be exec_peer */
};

#define SAME_CGROUP	(-1)

/*
 * Peers can start peers, and talk to each other. They inherit the pipes for that,
 * so prepare all of them before the first is spawned. They run until killed.
 */
void peer_prepare(struct peer *peer);

/*
 * Has @parent, or the caller if that is NULL, start @child. A process is cloned
 * into @cgroup, an inherited descriptor. After BY_VFORK, @parent does not answer
 * until @child has executed a program. Returns 0 or -errno.
 */
int peer_spawn(struct peer *parent, struct peer *child, enum spawn how, int cgroup);

/* Has @first make @requests requests to @second. Returns 0 or -errno. */
int peer_volley(struct peer *first, struct peer *second, int requests);

/* Ends one thread of a spawned peer, and does not wait for it. */
void peer_exit_thread(struct peer *peer);

/* Opens the program exec_peer, which serves requests after an exec. */
int peer_open_program(void);
/* Returns an unlinked copy of @program that SOMEBODY owns, or -1. */
int peer_copy_program(int program, mode_t mode);
/* @program must have been open when the peer was forked. Returns 0 or -errno. */
int peer_exec(struct peer *peer, int program);
void peer_serve(int requests, int replies);

#endif
