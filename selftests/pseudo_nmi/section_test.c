// SPDX-License-Identifier: GPL-2.0
/*
 * What reaches a CPU that has IRQs masked. With priority masking, NMIs must and
 * ordinary IRQs must not. Without it, the same cases are the negative control:
 * nothing may.
 */

#include <linux/perf_event.h>
#include <sys/mman.h>

#include "../kselftest_harness.h"
#include "cpus.h"
#include "files.h"
#include "log.h"
#include "module.h"

#define SAMPLE_PERIOD	1000000
#define RING_PAGES	16
#define ATTEMPTS	10

struct range {
	unsigned long long start;
	unsigned long long end;
};

struct sample {
	struct perf_event_header header;
	__u64 ip;
};

/* A function ends where the next symbol starts; a module's are not sorted. */
static bool find_function(const char *function, struct range *range)
{
	FILE *symbols = fopen("/proc/kallsyms", "r");
	unsigned long long address;
	char line[1024], name[512];

	range->start = 0;
	range->end = -1ULL;
	if (!symbols)
		return false;

	while (!range->start && fgets(line, sizeof(line), symbols)) {
		if (sscanf(line, "%llx %*c %511[^. \t\n]", &address, name) == 2 &&
		    !strcmp(name, function))
			range->start = address;
	}

	rewind(symbols);
	while (fgets(line, sizeof(line), symbols)) {
		address = strtoull(line, NULL, 16);
		if (address > range->start && address < range->end)
			range->end = address;
	}

	fclose(symbols);
	return range->start;
}

/* Nothing consumes records, so the ring fills up and never wraps. */
static int count_records(struct perf_event_mmap_page *ring, __u32 type, struct range range)
{
	char *records = (char *)ring + ring->data_offset;
	__u64 head = ring->data_head;
	int count = 0;

	/* Some 32-bit CPUs have no 64-bit load-acquire. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);

	for (__u64 offset = 0; offset < head;) {
		struct sample *sample = (struct sample *)(records + offset);

		if (sample->header.type == type &&
		    (type != PERF_RECORD_SAMPLE ||
		     (sample->ip >= range.start && sample->ip < range.end)))
			count++;
		offset += sample->header.size;
	}

	return count;
}

FIXTURE(section) {
	int first_cpu;
	int last_cpu;
};

FIXTURE_SETUP(section)
{
	const char *obstacle = module_obstacle();

	if (obstacle)
		SKIP(return, "%s", obstacle);

	find_cpus(&self->first_cpu, &self->last_cpu);
	ASSERT_TRUE(pin_to(self->first_cpu));
}

FIXTURE_TEARDOWN(section)
{
}

TEST_F(section, keeps_irqs_out)
{
	/* Each NMI rewrites the mask on its way in and out. The PMU is optional. */
	sample_cycles(0, self->first_cpu, SAMPLE_PERIOD);

	ASSERT_TRUE(section_run(200));

	EXPECT_EQ(0, read_number(MODULE_DIR "irqs_inside"));
	EXPECT_EQ(2, read_number(MODULE_DIR "irqs_after"));
}

TEST_F(section, backtrace)
{
	bool nmis = masks_by_pmr();
	char heading[64];
	pid_t spinner;
	int log;

	if (self->first_cpu == self->last_cpu)
		SKIP(return, "needs two CPUs");
	if (access("/proc/sysrq-trigger", W_OK))
		SKIP(return, "needs CONFIG_MAGIC_SYSRQ");

	log = log_open();
	ASSERT_LE(0, log);

	/* Without NMIs, the request waits until the section ends. */
	spinner = section_start(self->last_cpu, nmis ? 8000 : 2000);
	ASSERT_LT(0, spinner);
	EXPECT_TRUE(write_text("/proc/sysrq-trigger", "l"));
	ASSERT_TRUE(section_stop(spinner));

	snprintf(heading, sizeof(heading), "NMI backtrace for cpu %d", self->last_cpu);
	ASSERT_TRUE(log_find(log, heading));
	EXPECT_EQ(nmis, log_find(log, SECTION_FUNCTION));
}

TEST_F(section, pmu_samples)
{
	const struct range anywhere = { 0, -1ULL };
	struct perf_event_mmap_page *ring;
	int event, inside, total, attempts = ATTEMPTS;
	struct range section;
	bool throttled;

	if (!find_function(SECTION_FUNCTION, &section))
		SKIP(return, "needs addresses in /proc/kallsyms");

	/* Where NMIs are slow, perf allows as little as one sample per tick. */
	event = sample_cycles(0, self->first_cpu, 20 * SAMPLE_PERIOD);
	if (event < 0)
		SKIP(return, "needs a PMU that can sample cycles: %s", strerror(errno));

	ring = mmap(NULL, (1 + RING_PAGES) * getpagesize(), PROT_READ | PROT_WRITE,
		    MAP_SHARED, event, 0);
	ASSERT_FALSE(ring == MAP_FAILED);

	/* A throttled event waits for the next tick, which the section keeps out. */
	do {
		ASSERT_TRUE(section_run(500));
		inside = count_records(ring, PERF_RECORD_SAMPLE, section);
		throttled = count_records(ring, PERF_RECORD_THROTTLE, anywhere);
	} while (masks_by_pmr() && throttled && !inside && --attempts);

	total = count_records(ring, PERF_RECORD_SAMPLE, anywhere);
	TH_LOG("%d of %d samples inside the section", inside, total);

	ASSERT_LT(0, total);
	EXPECT_EQ(masks_by_pmr(), inside > 0);

	if (!throttled)
		EXPECT_EQ(masks_by_pmr(), inside > total / 2);
}

TEST_HARNESS_MAIN
