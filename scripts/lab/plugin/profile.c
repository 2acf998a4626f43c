// SPDX-License-Identifier: GPL-2.0
/*
 * profile=on: count each kernel instruction. QEMU 7.2's additions are not
 * atomic, so the counts are exact only with one CPU or with -icount.
 */
#include <errno.h>
#include <pthread.h>

#include "plugin.h"

#define BUCKETS 0x10000

bool profiling;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct site *buckets[BUCKETS];
static size_t nr_sites;
static FILE *address_out;

bool profile_address_output(const char *path)
{
	address_out = fopen(path, "w");
	return address_out || complain("cannot write %s: %s", path, strerror(errno));
}

/* The kernel patches its own text, so one address can hold several kinds in turn. */
static struct site *site_of(const struct insn *insn)
{
	struct site **bucket = &buckets[insn->pc % BUCKETS], *site;

	for (site = *bucket; site; site = site->next) {
		if (site->pc == insn->pc && site->kind == insn->kind)
			return site;
	}
	site = malloc(sizeof(*site));
	if (!site)
		abort();
	*site = (struct site){ .next = *bucket, .pc = insn->pc, .kind = insn->kind };
	*bucket = site;
	nr_sites++;
	return site;
}

void profile_instrument(const struct insn *insn)
{
	struct site *site;

	pthread_mutex_lock(&lock);
	site = site_of(insn);
	counter_attach(&site->counter, insn->handle);
	span_instrument(insn, site);
	pthread_mutex_unlock(&lock);
}

void profile_mark(void)
{
	pthread_mutex_lock(&lock);
	for (int i = 0; i < BUCKETS; i++) {
		for (struct site *site = buckets[i]; site; site = site->next)
			site->mark = counter_read(&site->counter);
	}
	pthread_mutex_unlock(&lock);
}

struct sample {
	const char *function;
	__u64 pc;
	__u64 runs;
};

static int by_function(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return strcmp(a->function, b->function) ?: (a->pc > b->pc) - (a->pc < b->pc);
}

static void report_functions(const char *scope, struct sample *samples, size_t count)
{
	char key[600];
	__u64 sum = 0;

	qsort(samples, count, sizeof(*samples), by_function);
	for (size_t i = 0; i < count; i++) {
		const struct sample *sample = &samples[i];

		if (address_out)
			fprintf(address_out, "%s 0x%llx %llu %s\n",
				scope, sample->pc, sample->runs, sample->function);
		sum += sample->runs;
		if (i + 1 < count && !strcmp(sample->function, sample[1].function))
			continue;
		snprintf(key, sizeof(key), "fn.%s", sample->function);
		report(scope, key, sum);
		sum = 0;
	}
	if (address_out)
		fflush(address_out);
}

void profile_report(const char *scope, bool total)
{
	__u64 by_kind[NR_INSN_KINDS] = { }, all = 0;
	struct sample *samples;
	size_t count = 0;

	pthread_mutex_lock(&lock);
	samples = calloc(nr_sites + 1, sizeof(*samples));
	if (!samples)
		abort();
	for (int i = 0; i < BUCKETS; i++) {
		for (const struct site *site = buckets[i]; site; site = site->next) {
			__u64 runs = counter_read(&site->counter) - (total ? 0 : site->mark);

			if (!runs)
				continue;
			samples[count++] = (struct sample){ symbol_at(site->pc), site->pc, runs };
			by_kind[site->kind] += runs;
			all += runs;
		}
	}
	pthread_mutex_unlock(&lock);

	report(scope, "kernel_insns", all);
	report(scope, "calls", by_kind[INSN_CALL] + by_kind[INSN_INDIRECT_CALL]);
	report(scope, "indirect_calls", by_kind[INSN_INDIRECT_CALL]);
	report(scope, "indirect_jumps", by_kind[INSN_INDIRECT_JUMP]);
	report(scope, "pmr_reads", by_kind[INSN_PMR_READ]);
	report(scope, "pmr_writes", by_kind[INSN_PMR_WRITE]);
	report(scope, "daif_reads", by_kind[INSN_DAIF_READ]);
	report(scope, "daif_writes", by_kind[INSN_DAIF_WRITE]);
	if (!total)
		report_functions(scope, samples, count);
	free(samples);
}
