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

/* Opens the program exec_peer, which serves requests after an exec. */
int peer_open_program(void);
/* @program must have been open when the peer was forked. Returns 0 or -errno. */
int peer_exec(struct peer *peer, int program);
void peer_serve(int requests, int replies);

#endif
