// SPDX-License-Identifier: GPL-2.0
/*
 * entries NAME [REQUESTS]: after REQUESTS, as pingpong takes them, enters the kernel
 * by system calls, page faults and interrupts, all in one window.
 */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#include "lib/measure.h"
#include "lib/requests.h"

#define ROUNDS		100
#define SPIN_NS		30000000	/* three ticks at HZ=100 */

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(int argc, char **argv)
{
	size_t page = getpagesize();
	struct measurement m;
	char *memory;

	if (argc != 2 && argc != 3)
		errx(2, "usage: entries NAME [REQUESTS]");
	make_requests(argv[2] ?: "none");
	memory = mmap(NULL, ROUNDS * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		err(1, "mmap");

	measure_open(&m);
	measure_begin(&m);
	for (int i = 0; i < ROUNDS; i++)
		memory[i * page] = syscall(SYS_gettid);
	for (long long end = now() + SPIN_NS; now() < end;) {
		/* Reading the clock may be a system call, and the tick must find user code. */
		for (int i = 0; i < 100000; i++)
			asm volatile("");
	}
	measure_end(&m);

	measure_print(&m, argv[1]);
	printf(" ops=%d\n", 2 * ROUNDS);
	return 0;
}
