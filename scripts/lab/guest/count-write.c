// SPDX-License-Identifier: GPL-2.0
/*
 * count-write [-w] NAME TASKS FILE TEXT: starts that many sleeping threads, and then
 * writes TEXT to FILE in window NAME, on CPU 0. "sleeps" counts how often the write
 * waited, and "ipis" the function calls that interrupted other CPUs meanwhile.
 *
 * With -w, a real-time thread on the same CPU sleeps again and again meanwhile. It cannot
 * wake while interrupts or preemption are off, so "delay", the most that it was late,
 * bounds the longest such stretch to within PERIOD. Times are in nanoseconds.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "lib/measure.h"

#define STACK_SIZE	1024
#define PERIOD		50000
#define BILLION		1000000000

static struct {
	bool on;
	long long wakeups;
	long long delay;
} watch;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (long long)time.tv_sec * BILLION + time.tv_nsec;
}

static void *watch_main(void *unused)
{
	const struct timespec period = { .tv_nsec = PERIOD };
	long long late;

	for (;;) {
		late = -now() - PERIOD;
		nanosleep(&period, NULL);
		late += now();
		if (!__atomic_load_n(&watch.on, __ATOMIC_RELAXED))
			continue;
		watch.wakeups++;
		if (late > watch.delay)
			watch.delay = late;
	}
	return NULL;
}

static void start_watch(void)
{
	const struct sched_param lowest = { .sched_priority = 1 };
	pthread_t thread;

	if (pthread_create(&thread, NULL, watch_main, NULL) ||
	    pthread_setschedparam(thread, SCHED_FIFO, &lowest))
		errx(1, "cannot start a real-time thread");
}

static int sleep_forever(void *sleepers)
{
	__atomic_add_fetch((long *)sleepers, 1, __ATOMIC_RELAXED);
	return syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
}

/* Without the C library, whose threads each have mappings of their own. */
static void start_sleepers(long count)
{
	const int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
	char *stacks = calloc(count, STACK_SIZE);
	static long sleepers;

	for (long i = 1; i <= count; i++) {
		if (!stacks || clone(sleep_forever, stacks + i * STACK_SIZE, flags, &sleepers) < 0)
			err(1, "cannot start thread %ld", i);
	}
	do {
		usleep(10000);
	} while (__atomic_load_n(&sleepers, __ATOMIC_RELAXED) < count);
}

static long count_sleeps(void)
{
	struct rusage usage;

	if (getrusage(RUSAGE_THREAD, &usage))
		err(1, "getrusage");
	return usage.ru_nvcsw;
}

static long count_ipis(void)
{
	FILE *file = fopen("/proc/interrupts", "r");
	char line[512], *next, *end;
	long sum = 0;

	while (file && fgets(line, sizeof(line), file)) {
		if (!strstr(line, "Function call interrupts"))
			continue;
		/* The first column is CPU 0's. */
		strtol(strchr(line, ':') + 1, &end, 10);
		do {
			next = end;
			sum += strtol(next, &end, 10);
		} while (end != next);
		fclose(file);
		return sum;
	}
	errx(1, "/proc/interrupts does not count function calls");
}

int main(int argc, char **argv)
{
	bool watches = argc > 1 && !strcmp(argv[1], "-w");
	struct measurement m;
	long tasks, sleeps, ipis;
	int fd;

	if (argc != 5 + watches)
		errx(2, "usage: count-write [-w] NAME TASKS FILE TEXT");
	argv += watches;
	tasks = parse_number(argv[2], 0, 1000000);
	fd = open(argv[3], O_WRONLY);
	if (fd < 0)
		err(1, "%s", argv[3]);
	if (move_to_cpu(0))
		err(1, "cannot run on CPU 0");

	measure_open(&m);
	start_sleepers(tasks);
	if (watches)
		start_watch();

	ipis = count_ipis();
	sleeps = count_sleeps();
	measure_begin(&m);
	__atomic_store_n(&watch.on, true, __ATOMIC_RELAXED);
	if (write(fd, argv[4], strlen(argv[4])) < 0)
		err(1, "cannot write \"%s\" to %s", argv[4], argv[3]);
	__atomic_store_n(&watch.on, false, __ATOMIC_RELAXED);
	measure_end(&m);
	sleeps = count_sleeps() - sleeps;
	ipis = count_ipis() - ipis;

	measure_print(&m, argv[1]);
	printf(" ops=%ld wakeups=%lld delay=%lld sleeps=%ld ipis=%ld\n",
	       tasks, watch.wakeups, watch.delay, sleeps, ipis);
	return 0;
}
