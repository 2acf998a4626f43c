/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_METER_H
#define SELFTESTS_IBPB_METER_H

#include <stdbool.h>

#include "peer.h"

/* Barriers in a hundred switches. */
enum rate { NO_SWITCH = 0, EVERY_OTHER_SWITCH = 50, EVERY_SWITCH = 100 };

/* Reads one CPU's ibpb_barriers, and goes on working without root. */
struct meter {
	int cpu;
	int fd;
	bool has_barrier;	/* this CPU is to issue barriers at all */
};

/* The CPU that is best to measure: an affected one, if there is any. */
int meter_best_cpu(void);

/*
 * Also pins the caller, and so the peers that it starts later, to @cpu.
 * Returns NULL, or the reason to skip the test.
 */
const char *meter_open(struct meter *meter, int cpu);
void meter_close(struct meter *meter);
unsigned long long meter_read(const struct meter *meter);

/* The rate between two processes that would have @conditional under ibpb=cond. */
enum rate meter_rate_for(const struct meter *meter, enum rate conditional);

/* Switches between the caller and @peer; says what it saw if that is not @rate. */
bool meter_sees(const struct meter *meter, struct peer *peer, enum rate rate);

/* The two together, for a peer that is another process. */
bool meter_sees_cond(const struct meter *meter, struct peer *peer, enum rate conditional);

#endif
