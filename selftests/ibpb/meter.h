/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_METER_H
#define SELFTESTS_IBPB_METER_H

#include <stdbool.h>

struct peer;

/* Barriers per 100 context switches. */
enum rate {
	NO_BARRIER = 0,
	EVERY_OTHER_SWITCH = 50,
	EVERY_SWITCH = 100,
	/* As a rate under ibpb=cond: no barrier, and not for a lack of flags. */
	INSIDE_A_DOMAIN = -1,
};

/* Reads one CPU's ibpb_barriers. It keeps working after the test drops root. */
struct meter {
	int cpu;
	int fd;
	bool has_barrier;	/* this CPU is expected to issue barriers */
};

/* The CPU to measure: an affected one, if there is any. */
int meter_best_cpu(void);

/*
 * Also pins the caller, and so the peers that it starts later, to @cpu.
 * Returns NULL, or the reason to skip the test.
 */
const char *meter_open(struct meter *meter, int cpu);
void meter_close(struct meter *meter);
unsigned long long meter_read(const struct meter *meter);

/* Switches between the caller and @peer, and logs the count unless it is @rate. */
bool meter_sees(const struct meter *meter, struct peer *peer, enum rate rate);

/*
 * The same for a peer that is another process. @conditional is the rate under
 * ibpb=cond, from which the rate in the current mode follows.
 */
bool meter_sees_cond(const struct meter *meter, struct peer *peer, enum rate conditional);

/* The same between two peers from peer_spawn(). */
bool meter_sees_between(const struct meter *meter, struct peer *first, struct peer *second,
			enum rate conditional);

#endif
