// SPDX-License-Identifier: GPL-2.0
/*
 * Aim a timer IRQ, and then a PMU interrupt, at each point of the paths that
 * change the IRQ mask. Each must be handled exactly once, without help from later
 * kernel code. Only an NMI may be handled inside a critical section.
 *
 * The delay grows by SWEEP_STEP nanoseconds or cycles (default 8) until the
 * interrupt lands behind the path. In an emulator whose clock counts
 * instructions, that hits every one of them. On hardware it is a sample.
 */

#include <fcntl.h>
#include <linux/types.h>
#include <sys/mman.h>
#include <time.h>

#include "../kselftest_harness.h"
#include "cpus.h"
#include "files.h"

#define SWEEP_FILE	"/sys/kernel/debug/irq_masking_sweep"
#define LOST_NS		100000000
#define MAX_PLACES	65536
/* So many trials in a row must land behind the path, since a tick can delay one. */
#define TRIALS_BEHIND	64
#define MAX_REPEATS	3

/* These three are from arch/arm64/kernel/irq_masking_sweep.c. */
enum source { SOURCE_TIMER, SOURCE_PMU };
enum path { PATH_DISABLE, PATH_SAVE, PATH_FAULT, PATH_HANDLER, PATH_IDLE, PATH_USER };

struct trial {
	__u32 source, path;
	__u64 delay, armed, passed, fired, pc;
	__u32 count, inside, nmi, lost;
};

static __u64 clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static __u32 times_handled(struct trial *trial)
{
	return __atomic_load_n(&trial->count, __ATOMIC_ACQUIRE);
}

/* Waits in user space, since a system call could make up for a fault in the path. */
static bool run_trial(int fd, struct trial *trial)
{
	if (write(fd, "", 1) != 1)
		return false;

	if (trial->path == PATH_USER) {
		trial->passed = clock_ns(CLOCK_MONOTONIC);
		while (!times_handled(trial) && clock_ns(CLOCK_MONOTONIC) - trial->passed < LOST_NS)
			;
		trial->lost = !times_handled(trial);
	}

	return true;
}

/* Returns how many different addresses it has been given. */
static int count_place(__u64 pc)
{
	static __u64 seen[MAX_PLACES];
	static int count;
	size_t slot = pc / 4 % MAX_PLACES;

	while (seen[slot] && seen[slot] != pc)
		slot = (slot + 1) % MAX_PLACES;

	if (pc && !seen[slot] && count < MAX_PLACES - 1) {
		seen[slot] = pc;
		count++;
	}

	return count;
}

FIXTURE(sweep) {
	struct trial *trial;
	int fd;
};

FIXTURE_VARIANT(sweep) {
	const char *name;
	enum source source;
	enum path path;
};

FIXTURE_VARIANT_ADD(sweep, timer_disable) { "timer_disable", SOURCE_TIMER, PATH_DISABLE };
FIXTURE_VARIANT_ADD(sweep, timer_save) { "timer_save", SOURCE_TIMER, PATH_SAVE };
FIXTURE_VARIANT_ADD(sweep, timer_fault) { "timer_fault", SOURCE_TIMER, PATH_FAULT };
FIXTURE_VARIANT_ADD(sweep, timer_handler) { "timer_handler", SOURCE_TIMER, PATH_HANDLER };
FIXTURE_VARIANT_ADD(sweep, timer_idle) { "timer_idle", SOURCE_TIMER, PATH_IDLE };
FIXTURE_VARIANT_ADD(sweep, timer_user) { "timer_user", SOURCE_TIMER, PATH_USER };
FIXTURE_VARIANT_ADD(sweep, pmu_disable) { "pmu_disable", SOURCE_PMU, PATH_DISABLE };
FIXTURE_VARIANT_ADD(sweep, pmu_save) { "pmu_save", SOURCE_PMU, PATH_SAVE };
FIXTURE_VARIANT_ADD(sweep, pmu_fault) { "pmu_fault", SOURCE_PMU, PATH_FAULT };
FIXTURE_VARIANT_ADD(sweep, pmu_handler) { "pmu_handler", SOURCE_PMU, PATH_HANDLER };
FIXTURE_VARIANT_ADD(sweep, pmu_idle) { "pmu_idle", SOURCE_PMU, PATH_IDLE };
FIXTURE_VARIANT_ADD(sweep, pmu_user) { "pmu_user", SOURCE_PMU, PATH_USER };

FIXTURE_SETUP(sweep)
{
	int first_cpu, last_cpu, cycles;

	if (geteuid())
		SKIP(return, "needs root");

	if (access(SWEEP_FILE, F_OK) &&
	    (system("modprobe -q irq_masking_sweep") || access(SWEEP_FILE, F_OK)))
		SKIP(return, "needs CONFIG_ARM64_IRQ_MASKING_SWEEP and a mounted debugfs");

	if (variant->source == SOURCE_PMU) {
		cycles = sample_cycles(0, -1, 1 << 30);
		if (cycles < 0)
			SKIP(return, "needs a PMU that can interrupt");
		close(cycles);
	}

	find_cpus(&first_cpu, &last_cpu);
	ASSERT_TRUE(pin_to(last_cpu));

	self->fd = open(SWEEP_FILE, O_RDWR);
	ASSERT_LE(0, self->fd);
	self->trial = mmap(NULL, sizeof(*self->trial), PROT_READ | PROT_WRITE, MAP_SHARED,
			   self->fd, 0);
	ASSERT_TRUE(self->trial != MAP_FAILED);
}

FIXTURE_TEARDOWN(sweep)
{
	munmap(self->trial, sizeof(*self->trial));
	close(self->fd);
}

TEST_F_TIMEOUT(sweep, loses_nothing, 120)
{
	int step = atoi(getenv("SWEEP_STEP") ?: "8");
	int trials = 0, inside = 0, places = 0, behind = 0, repeats = 0;
	__s64 latency = 0, latest = 0;
	bool is_nmi = variant->source == SOURCE_PMU && masks_by_pmr();
	struct trial *trial = self->trial;

	ASSERT_LT(0, step);
	*trial = (struct trial){ variant->source, variant->path, step };

	while (behind < TRIALS_BEHIND) {
		__u64 tick = clock_ns(CLOCK_MONOTONIC_COARSE);
		__s64 took;

		ASSERT_TRUE(run_trial(self->fd, trial));
		ASSERT_FALSE(trial->lost)
			TH_LOG("lost with a delay of %llu", trial->delay);
		ASSERT_EQ(1, times_handled(trial));
		/* An IRQ that gets in is taken for an NMI, so go by the source. */
		ASSERT_FALSE((trial->inside || trial->nmi) && !is_nmi)
			TH_LOG("an IRQ got in at %#llx", trial->pc);

		trials++;
		inside += trial->inside;
		places = count_place(trial->pc);

		/* A tick shifts the path under the interrupt, and would leave a gap. */
		if (clock_ns(CLOCK_MONOTONIC_COARSE) != tick && repeats++ < MAX_REPEATS)
			continue;
		repeats = 0;

		/* The first interrupt is due at once, so it shows how long one takes. */
		took = trial->fired - trial->armed;
		latency = latency ?: took;
		if (took - (__s64)trial->delay > latest)
			latest = took - trial->delay;

		behind = (__s64)(trial->fired - trial->passed) > latency ? behind + 1 : 0;
		trial->delay += step;
	}

	/* For the PMU, "latest" means something only if a cycle is a nanosecond. */
	TH_LOG("%s: trials=%d places=%d inside=%d latency=%lld latest=%lld",
	       variant->name, trials, places, inside, latency, latest);
}

TEST_HARNESS_MAIN
