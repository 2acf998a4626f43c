// SPDX-License-Identifier: GPL-2.0
/* Counts the barriers between two tasks that take turns on one CPU. */
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "../kselftest.h"
#include "files.h"
#include "machine.h"
#include "meter.h"
#include "parts.h"
#include "peer.h"
#include "uapi.h"

#define ROUND_TRIPS	50	/* 100 context switches */
#define TOLERANCE	4
#define ATTEMPTS	20

unsigned long long meter_read(const struct meter *meter)
{
	char text[32] = "";

	if (pread(meter->fd, text, sizeof(text) - 1, 0) <= 0) {
		ksft_perror("read ibpb_barriers");
		exit(KSFT_FAIL);
	}
	return strtoull(text, NULL, 10);
}

static int measure(const struct meter *meter, struct peer *peer)
{
	unsigned long long before;

	/* Do not count a barrier that is due because of an earlier task. */
	peer_act(peer, NOTHING);

	before = meter_read(meter);
	for (int i = 0; i < ROUND_TRIPS; i++) {
		if (peer_act(peer, NOTHING))
			return -1;
	}
	return meter_read(meter) - before;
}

/* A longer run, in which the switches to and from the caller weigh less. */
static int measure_between(const struct meter *meter, struct peer *first, struct peer *second)
{
	unsigned long long before = meter_read(meter);

	if (peer_volley(first, second, 2 * ROUND_TRIPS))
		return -1;
	return (meter_read(meter) - before) / 2;
}

/* Between @peer and @other or, if that is NULL, the caller. */
static bool sees(const struct meter *meter, struct peer *peer, struct peer *other, enum rate rate)
{
	int want = rate, seen = 0;

	/* Other tasks can only add barriers, so too few fails at once. */
	for (int i = 0; i < ATTEMPTS; i++) {
		seen = other ? measure_between(meter, peer, other) : measure(meter, peer);
		if (seen < 0 || seen < want - TOLERANCE)
			break;
		if (seen <= want + TOLERANCE)
			return true;
	}

	ksft_print_msg("CPU%d: %d barriers in 100 switches, not %d\n", meter->cpu, seen, want);
	return false;
}

bool meter_sees(const struct meter *meter, struct peer *peer, enum rate rate)
{
	return sees(meter, peer, NULL, rate);
}

static enum rate rate_in_this_mode(const struct meter *meter, enum rate conditional)
{
	if (!meter->has_barrier)
		return NO_BARRIER;
	if (!is_conditional(machine.mode))
		return EVERY_SWITCH;
	if (conditional == INSIDE_A_DOMAIN)
		return NO_BARRIER;
	return machine.implied_flags ? EVERY_SWITCH : conditional;
}

bool meter_sees_cond(const struct meter *meter, struct peer *peer, enum rate conditional)
{
	return meter_sees(meter, peer, rate_in_this_mode(meter, conditional));
}

bool meter_sees_between(const struct meter *meter, struct peer *first, struct peer *second,
			enum rate conditional)
{
	return sees(meter, first, second, rate_in_this_mode(meter, conditional));
}

/* Measures it, for the few cases that user space cannot predict. */
static bool try_barrier(const struct meter *meter)
{
	struct peer peer;
	int seen;

	peer_fork(&peer);
	peer_act(&peer, SPEC_DISABLE);
	seen = measure(meter, &peer);
	peer_stop(&peer);
	return seen > TOLERANCE;
}

static bool has_barrier(const struct meter *meter)
{
	unsigned int facts;

	if (machine.arch == ARCH_X86)
		return machine.mode != MODE_UNNEEDED && machine.mode != MODE_OFF;

	facts = part_facts(meter->cpu);
	if (!(facts & PART_V2) || machine.mode == MODE_UNNEEDED)
		return false;

	/* Without IBE the barrier has no effect, and only "always" still issues it. */
	if (report_has("IBE clear") && machine.selected)
		return machine.selected->mode == MODE_ALWAYS;
	if (report_has("IBE clear"))
		return try_barrier(meter);
	if (machine.mode == MODE_OFF)
		return false;

	/* Such a part may be the unaffected one in a mixed system. */
	if (facts & (PART_UNLISTED | PART_CSV2))
		return try_barrier(meter);

	/* ARCH_WORKAROUND_3 on each kernel entry replaces the barrier. */
	if (machine.arch == ARCH_ARM64 && !(facts & PART_LOOP))
		return try_barrier(meter);

	return true;
}

int meter_best_cpu(void)
{
	int best = sched_getcpu();

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &machine.cpus) && !(part_facts(best) & PART_V2) &&
		    part_facts(cpu) & PART_V2)
			best = cpu;
	}
	return best;
}

const char *meter_open(struct meter *meter, int cpu)
{
	char path[64];
	cpu_set_t set;

	if (is_conditional(machine.mode) && machine.policy_in_use &&
	    act(IBPB_GET) & (CGROUP_BOTH_WAYS | PR_IBPB_CGROUP_DOMAIN) & ~machine.implied_flags)
		return "needs a cgroup that has no flags and no domain";

	snprintf(path, sizeof(path), COUNTER_FILE, cpu);
	meter->cpu = cpu;
	meter->fd = open(path, O_RDONLY | O_CLOEXEC);
	if (meter->fd < 0)
		return errno == ENOENT ? "needs a kernel with cpuN/ibpb_barriers" :
					 "needs root, to read cpuN/ibpb_barriers";

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set)) {
		ksft_perror("sched_setaffinity");
		exit(KSFT_FAIL);
	}

	/*
	 * A task that preempts its waker can be preempted back, which adds
	 * switches on a slow machine. musl's wrapper of this call always fails.
	 */
	if (syscall(__NR_sched_setscheduler, 0, SCHED_BATCH, &(struct sched_param){ 0 })) {
		ksft_perror("sched_setscheduler");
		exit(KSFT_FAIL);
	}

	/* Flags from the command line are not reported then, but act where they can. */
	if (machine.mode == MODE_OFF && machine.selected &&
	    is_conditional(machine.selected->mode) && try_barrier(meter))
		return "needs a barrier that works on every CPU, or no flags from boot";

	meter->has_barrier = has_barrier(meter);
	return NULL;
}

void meter_close(struct meter *meter)
{
	close(meter->fd);
}
