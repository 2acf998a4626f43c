/* SPDX-License-Identifier: GPL-2.0 */
/* Small files, CPUs and the cycle counter, for all the pseudo-NMI tests. */
#ifndef PSEUDO_NMI_COMMON_H
#define PSEUDO_NMI_COMMON_H

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define IRQ_MASKING	"/sys/devices/system/cpu/irq_masking"

static inline bool read_text(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY);
	ssize_t length;

	if (fd < 0)
		return false;

	length = read(fd, text, size - 1);
	close(fd);
	if (length < 0)
		return false;

	text[length] = '\0';
	return true;
}

/* Returns -1 if the file cannot be read. */
static inline long read_number(const char *path)
{
	char text[32];

	return read_text(path, text, sizeof(text)) ? atol(text) : -1;
}

static inline bool write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);
	ssize_t length;

	if (fd < 0)
		return false;

	length = write(fd, text, strlen(text));
	close(fd);

	return length == (ssize_t)strlen(text);
}

static inline bool write_number(const char *path, long number)
{
	char text[32];

	snprintf(text, sizeof(text), "%ld", number);
	return write_text(path, text);
}

static inline bool masks_by_pmr(void)
{
	char line[128];

	return read_text(IRQ_MASKING, line, sizeof(line)) && !strcmp(line, "pmr\n");
}

static inline long long now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* The lowest and the highest CPU that this process may use. */
static inline void find_cpus(int *first, int *last)
{
	cpu_set_t allowed;

	*first = -1;
	*last = -1;
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, &allowed))
			continue;
		if (*first < 0)
			*first = cpu;
		*last = cpu;
	}
}

static inline bool pin_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return !sched_setaffinity(0, sizeof(set), &set);
}

/* Makes the PMU interrupt @cpu every @period cycles, while @pid or (-1) anyone runs. */
static inline int sample_cycles(pid_t pid, int cpu, unsigned long period)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IP,
	};

	return syscall(SYS_perf_event_open, &attr, pid, cpu, -1, 0);
}

#endif /* PSEUDO_NMI_COMMON_H */
